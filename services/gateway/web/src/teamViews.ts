import type { TeamInfo } from "@moot/client";
import { consultingView } from "./consulting/view";
import type { TeamView } from "./thread/teamView";

const VIEWS = [consultingView];

export function viewOf(team: TeamInfo | undefined): TeamView | undefined {
  return VIEWS.find((view) => team?.actions?.some((action) => action.name === view.action));
}
