/** The gateway that served this page. */
export const GATEWAY_URL = new URL(".", location.href).href;
