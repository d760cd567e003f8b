import { defineWords } from "../text/words";

export const useListWords = defineWords(
  {
    newReply: "New reply",
    replied: "A member of staff has replied.",
    read: "Read it",
    delete: "Delete conversation",
    deleteHint: (title: string) =>
      `“${title}” will be deleted, with its files and what we remembered from it. This cannot be undone. We keep any contact details that you left, and payment records.`,
    confirmDelete: "Yes, delete it",
  },
  {
    newReply: "新回复",
    replied: "人工顾问已回复你。",
    read: "查看",
    delete: "删除对话",
    deleteHint: (title) =>
      `“${title}”将被删除，其中的文件和我们从中记住的信息也一并删除，且无法恢复。你留下的联系方式和付款记录会保留。`,
    confirmDelete: "确认删除",
  },
  {
    newReply: "新回覆",
    replied: "真人顧問已回覆你。",
    read: "查看",
    delete: "刪除對話",
    deleteHint: (title) =>
      `「${title}」將會刪除，當中的檔案和我們從中記住的資料也一併刪除，且無法復原。你留下的聯絡方式和付款紀錄會保留。`,
    confirmDelete: "確認刪除",
  },
);
