import { defineWords } from "./words";

const en = {
  // By the gateway's code.
  file: {
    empty_file: (name: string) => `“${name}” is empty. Please choose it again.`,
    too_large: (name: string) =>
      `“${name}” is too large. A picture can be up to 7.5 MB and 8,000 pixels a side, and a PDF up to 10 MB and 40 pages.`,
    unsupported_file: (name: string) =>
      `“${name}” is not a kind of file that we can read. Please save a picture as JPEG or PNG, and a document as PDF.`,
    damaged_file: (name: string) => `“${name}” cannot be opened. Please save it again, or take a new photo.`,
    encrypted_file: (name: string) => `“${name}” is protected. Please print it to a new PDF, or send a photo of it.`,
    lost_file: (name: string) => `Your browser did not keep “${name}”. Please attach it again.`,
  },
  fileFailed: (name: string) => `“${name}” could not be uploaded.`,
  paymentOpen:
    "This conversation has a payment link that is still open. You can delete it once that is paid or has expired.",
  tooLong: "This is too much at once. Please send it in parts.",
  signedOut: "Your session has ended. Please reload the page.",
  notAllowed: "This cannot be done here.",
  outdated: "This is no longer available. Please reload the page.",
  notAccepted: "This could not be accepted. Please check what you entered.",
  ourFault: "Something went wrong on our side. Please try again in a moment.",

  field: (title: string, fault: string) => `${title}: ${fault}`,
  needed: "this is needed.",
  check: "please check this answer.",
  number: "enter a number.",
  wholeNumber: "enter a whole number.",
  atLeast: (limit: number) => `enter ${limit} or more.`,
  atMost: (limit: number) => `enter ${limit} or less.`,
  tooShort: (limit: number) => `enter at least ${limit} characters.`,
  tooMany: (limit: number) => `enter at most ${limit} characters.`,
  email: "enter an email address, such as name@example.com.",
  incomplete: "this is not complete.",
  notJson: "this is not valid JSON.",
};

export type ProblemWords = typeof en;

export const useProblemWords = defineWords(
  en,
  {
    file: {
      empty_file: (name) => `“${name}”是空文件，请重新选择。`,
      too_large: (name) => `“${name}”太大。图片最大 7.5 MB、每边 8000 像素；PDF 最大 10 MB、40 页。`,
      unsupported_file: (name) => `无法读取“${name}”这种格式。图片请另存为 JPEG 或 PNG，文档请另存为 PDF。`,
      damaged_file: (name) => `“${name}”无法打开，请重新保存或重新拍照。`,
      encrypted_file: (name) => `“${name}”已加密，请打印成新的 PDF，或拍照发送。`,
      lost_file: (name) => `浏览器未能保留“${name}”，请重新添加。`,
    },
    fileFailed: (name) => `“${name}”上传失败。`,
    paymentOpen: "此对话中还有未过期的付款链接，付款或链接过期后才能删除。",
    tooLong: "内容太多，请分几次发送。",
    signedOut: "登录已失效，请刷新页面。",
    notAllowed: "这里无法进行此操作。",
    outdated: "此项已失效，请刷新页面。",
    notAccepted: "未能提交，请检查所填内容。",
    ourFault: "系统出了点问题，请稍后再试。",

    field: (title, fault) => `${title}：${fault}`,
    needed: "此项必填。",
    check: "请检查此项。",
    number: "请输入数字。",
    wholeNumber: "请输入整数。",
    atLeast: (limit) => `不能小于 ${limit}。`,
    atMost: (limit) => `不能大于 ${limit}。`,
    tooShort: (limit) => `至少输入 ${limit} 个字符。`,
    tooMany: (limit) => `最多输入 ${limit} 个字符。`,
    email: "请输入邮箱地址，例如 name@example.com。",
    incomplete: "尚未填写完整。",
    notJson: "这不是有效的 JSON。",
  },
  {
    file: {
      empty_file: (name) => `「${name}」是空白檔案，請重新選擇。`,
      too_large: (name) => `「${name}」太大。圖片上限為 7.5 MB、每邊 8000 像素；PDF 上限為 10 MB、40 頁。`,
      unsupported_file: (name) => `無法讀取「${name}」這種格式。圖片請另存為 JPEG 或 PNG，文件請另存為 PDF。`,
      damaged_file: (name) => `「${name}」無法開啟，請重新儲存或重新拍照。`,
      encrypted_file: (name) => `「${name}」已加密，請列印成新的 PDF，或拍照傳送。`,
      lost_file: (name) => `瀏覽器未能保留「${name}」，請重新附加。`,
    },
    fileFailed: (name) => `「${name}」未能上載。`,
    paymentOpen: "此對話仍有未過期的付款連結，付款或連結過期後才可刪除。",
    tooLong: "內容太多，請分數次傳送。",
    signedOut: "登入已失效，請重新載入頁面。",
    notAllowed: "這裏無法進行此操作。",
    outdated: "此項已失效，請重新載入頁面。",
    notAccepted: "未能提交，請檢查所填內容。",
    ourFault: "系統出了點問題，請稍後再試。",

    field: (title, fault) => `${title}：${fault}`,
    needed: "此項必須填寫。",
    check: "請檢查此項。",
    number: "請輸入數字。",
    wholeNumber: "請輸入整數。",
    atLeast: (limit) => `不可小於 ${limit}。`,
    atMost: (limit) => `不可大於 ${limit}。`,
    tooShort: (limit) => `最少輸入 ${limit} 個字元。`,
    tooMany: (limit) => `最多輸入 ${limit} 個字元。`,
    email: "請輸入電郵地址，例如 name@example.com。",
    incomplete: "尚未填妥。",
    notJson: "這不是有效的 JSON。",
  },
);
