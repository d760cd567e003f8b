import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses, so that a proxy may serve the gateway under a path.
  base: "./",
  plugins: [react()],
  build: {
    outDir: "../moot_gateway/page",
    emptyOutDir: true,
    reportCompressedSize: false,
    rolldownOptions: {
      input: { chat: "index.html", console: "console.html", embed: "src/embed.ts" },
      output: { entryFileNames: ({ name }) => (name === "embed" ? "embed.js" : "assets/[name]-[hash].js") },
    },
  },
  server: { proxy: { "/v1": "http://127.0.0.1:8000" } },
});
