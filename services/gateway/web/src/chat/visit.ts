import { type Identity, Moot, MootError, type Site, type TeamInfo } from "@moot/client";
import { GATEWAY_URL } from "../gateway";
import { clearDrafts, keepDraftsOf } from "../thread/drafts";
import { applyBrandColor } from "../ui/theme";
import { EMBEDDED, hostToken } from "./host";
import { useVisitor } from "./visitor";

export interface Visit {
  site: Site;
  userId: string;
  teams: TeamInfo[];
}

export const moot = new Moot({ url: GATEWAY_URL });

const given = hostToken(switchToken);
let userId: string | undefined;

export async function beginVisit(): Promise<Visit> {
  const site = await moot.site();
  if (site.color) applyBrandColor(site.color);
  moot.http.token = await given;
  userId = moot.token ? await userOf(moot) : await returnOrSignIn();
  // A site may give its user's token only some time after each page has loaded.
  keepDraftsOf(userId, EMBEDDED && !(await given));
  return { site, userId, teams: await moot.teams() };
}

async function userOf(client: Moot): Promise<string> {
  return (await client.http.request<Identity>("GET", "/v1/me")).userId;
}

async function returnOrSignIn(): Promise<string> {
  const { token, renewAt = Infinity } = useVisitor.getState();
  if (token) {
    moot.http.token = token;
    try {
      const known = await userOf(moot);
      // The old token still works, so a renewal that fails can wait for the next visit.
      if (renewAt < Date.now()) await signIn().catch(() => undefined);
      return known;
    } catch (error) {
      if (!(error instanceof MootError && error.status === 401)) throw error;
    }
    moot.http.token = undefined;
  }
  return signIn();
}

async function signIn(): Promise<string> {
  const { token, userId, expiresAt } = await moot.signIn();
  useVisitor.setState({ token, renewAt: expiresAt ? (Date.now() + Date.parse(expiresAt)) / 2 : undefined });
  return userId;
}

/** A fresh token for the same user changes nothing on the page. Anybody else must not see what is on it. */
async function switchToken(token?: string): Promise<void> {
  if (!token && (await given)) clearDrafts();
  const next = token && (await userOf(new Moot({ url: GATEWAY_URL, token })).catch(() => undefined));
  if (next && next === userId) moot.http.token = token;
  else location.reload();
}
