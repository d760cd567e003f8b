import { defineWords } from "../text/words";

/** The words that several of the console's screens use. */
export const useCommonWords = defineWords(
  {
    loading: "Loading…",
    newer: "Newer",
    older: "Older",
    team: "Team",
    client: "Client",
    conversation: "Conversation",
    readOnly: "An auditor may only read.",
    roles: { staff: "staff", admin: "admin", auditor: "auditor", service: "service" } as Record<string, string>,
  },
  {
    loading: "加载中…",
    newer: "较新",
    older: "较早",
    team: "团队",
    client: "客户",
    conversation: "对话",
    readOnly: "审计员只能查看。",
    roles: { staff: "员工", admin: "管理员", auditor: "审计员", service: "服务" },
  },
  {
    loading: "載入中…",
    newer: "較新",
    older: "較早",
    team: "團隊",
    client: "客戶",
    conversation: "對話",
    readOnly: "審計員只能查看。",
    roles: { staff: "職員", admin: "管理員", auditor: "審計員", service: "服務" },
  },
);
