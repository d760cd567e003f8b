import { type Identity, Moot, MootError, type Site, type TeamInfo } from "@moot/client";
import { GATEWAY_URL } from "../gateway";
import { applyBrandColor } from "../ui/theme";
import { hostToken } from "./host";
import { useTab, useVisitor } from "./visitor";

export interface Visit {
  site: Site;
  teams: TeamInfo[];
}

export const moot = new Moot({ url: GATEWAY_URL });

const given = hostToken(switchToken);

export async function beginVisit(): Promise<Visit> {
  const site = await moot.site();
  if (site.color) applyBrandColor(site.color);
  moot.http.token = await given;
  return { site, teams: moot.token ? await moot.teams() : await teamsAsVisitor() };
}

async function teamsAsVisitor(): Promise<TeamInfo[]> {
  const { token, renewAt = Infinity } = useVisitor.getState();
  if (token) {
    moot.http.token = token;
    try {
      const teams = await moot.teams();
      // The old token still works, so a renewal that fails can wait for the next visit.
      if (renewAt < Date.now()) await signIn().catch(() => undefined);
      return teams;
    } catch (error) {
      if (!(error instanceof MootError && error.status === 401)) throw error;
    }
    moot.http.token = undefined;
    useVisitor.setState({ token: undefined, accepted: undefined });
    useTab.setState({ conversationId: undefined });
  }
  await signIn();
  return moot.teams();
}

async function signIn(): Promise<void> {
  const { token, expiresAt } = await moot.signIn();
  useVisitor.setState({ token, renewAt: expiresAt ? (Date.now() + Date.parse(expiresAt)) / 2 : undefined });
}

/** A fresh token for the same user changes nothing on the page. Anybody else must not see what is on it. */
async function switchToken(token?: string): Promise<void> {
  const userOf = (token?: string) =>
    token &&
    new Moot({ url: GATEWAY_URL, token }).request<Identity>("GET", "/v1/me").then(
      ({ userId }) => userId,
      () => undefined,
    );
  const [before, after] = await Promise.all([userOf(moot.token), userOf(token)]);
  if (after && before === after) moot.http.token = token;
  else {
    if (before || !after) useTab.setState({ conversationId: undefined });
    location.reload();
  }
}
