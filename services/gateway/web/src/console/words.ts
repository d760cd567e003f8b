import { defineWords } from "../text/words";

/** The words that several of the console's screens use. */
export const useCommonWords = defineWords(
  { loading: "Loading…", newer: "Newer", older: "Older", team: "Team", client: "Client", conversation: "Conversation" },
  { loading: "加载中…", newer: "较新", older: "较早", team: "团队", client: "客户", conversation: "对话" },
  { loading: "載入中…", newer: "較新", older: "較早", team: "團隊", client: "客戶", conversation: "對話" },
);
