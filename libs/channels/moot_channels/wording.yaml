# What a channel tells its users. The key of a refusal is its code.
ai_label:
  en: "[AI]"
  zh-Hans: 【AI 生成】
  zh-Hant: 【AI 生成】
notice:
  en: >-
    You are talking to an AI assistant, which can be wrong. What it says is general information and **not legal advice**.
    We store your messages and files, and send them to an AI provider in order to answer you. Our staff may read them.
    You can ask us to delete them at any time.
  zh-Hans: 与您对话的是 AI 助手，它可能出错。回答仅为一般信息，**不构成法律意见**。我们会保存您的消息和文件，并为了作答而发送给 AI 服务商，工作人员也可能查阅。您可以随时要求我们删除。
  zh-Hant: 與您對話的是 AI 助理，它可能出錯。回答只屬一般資料，**不構成法律意見**。我們會保存您的訊息和檔案，並為了作答而傳送給 AI 服務供應商，職員也可能查閱。您可以隨時要求我們刪除。
agree_by_writing:
  en: By writing again, you agree to this.
  zh-Hans: 继续发送消息即表示您同意以上内容。
  zh-Hant: 繼續傳送訊息即表示您同意以上內容。
more_waits:
  en: (There is more. Send any message to receive it.)
  zh-Hans: （未完，回复任意内容即可继续接收。）
  zh-Hant: （未完，回覆任何內容即可繼續接收。）

payment_link:
  en: "{product}, {price}. Pay here:\n{url}"
  zh-Hans: "{product}，{price}。付款链接：\n{url}"
  zh-Hant: "{product}，{price}。付款連結：\n{url}"
paid:
  en: "Thank you. We have received your payment: {product}, {price}."
  zh-Hans: 谢谢，我们已收到您的付款：{product}，{price}。
  zh-Hant: 謝謝，我們已收到您的付款：{product}，{price}。
awaits_staff:
  en: One of our staff must approve this first. We will write when they have decided.
  zh-Hans: 此事需先由工作人员批准，有结果后我们会通知您。
  zh-Hant: 此事須先由職員批准，有結果後我們會通知您。

please_confirm:
  en: "Please confirm: {question}"
  zh-Hans: 请确认：{question}
  zh-Hant: 請確認：{question}
approve:
  en: Approve
  zh-Hans: 同意
  zh-Hant: 同意
decline:
  en: Decline
  zh-Hans: 拒绝
  zh-Hant: 拒絕
"true":
  en: "Yes"
  zh-Hans: 是
  zh-Hant: 是
"false":
  en: "No"
  zh-Hans: 否
  zh-Hant: 否
reply_with_number:
  en: "Reply with a number:"
  zh-Hans: 请回复序号：
  zh-Hant: 請回覆編號：
reply_with_lines:
  en: "Reply in one message, with a line for each:"
  zh-Hans: 请在一条消息中回复，每项一行：
  zh-Hant: 請在同一則訊息回覆，每項一行：
optional:
  en: optional
  zh-Hans: 选填
  zh-Hant: 選填

no_longer_open:
  en: That question is no longer open, so nothing was changed.
  zh-Hans: 该问题已结束，本次选择没有生效。
  zh-Hant: 該問題已結束，這次選擇沒有生效。
unsupported:
  en: Sorry, we can read only text, photos and PDFs here, not voice messages, videos or stickers. Please type your message.
  zh-Hans: 抱歉，这里只能读取文字、图片和 PDF，无法读取语音、视频或表情。请用文字发送。
  zh-Hant: 抱歉，這裡只能讀取文字、相片和 PDF，無法讀取語音、影片或貼圖。請用文字傳送。
unsupported_file:
  en: Sorry, we cannot read “{name}”. Please send a photo or a PDF.
  zh-Hans: 抱歉，无法读取“{name}”。请发送图片或 PDF。
  zh-Hant: 抱歉，無法讀取「{name}」。請傳送相片或 PDF。
too_large:
  en: Sorry, “{name}” is too large. Please send a smaller file, or only the pages that matter.
  zh-Hans: 抱歉，“{name}”太大。请发送较小的文件，或只发送相关页面。
  zh-Hant: 抱歉，「{name}」太大。請傳送較小的檔案，或只傳送相關頁面。
encrypted_file:
  en: Sorry, “{name}” is encrypted. Please send a copy without a password, or a photo of it.
  zh-Hans: 抱歉，“{name}”已加密。请发送没有密码的版本，或拍照发送。
  zh-Hant: 抱歉，「{name}」已加密。請傳送沒有密碼的版本，或拍照傳送。
damaged_file:
  en: Sorry, we could not open “{name}”. Please send it again.
  zh-Hans: 抱歉，无法打开“{name}”。请重新发送。
  zh-Hant: 抱歉，無法開啟「{name}」。請重新傳送。
file:
  en: file
  zh-Hans: 文件
  zh-Hant: 檔案
rate_limited:
  en: That is more than we can take at once. Please wait a little, and send it again.
  zh-Hans: 消息太多，我们暂时处理不过来。请稍后重新发送。
  zh-Hant: 訊息太多，我們暫時未能處理。請稍後重新傳送。
spending_limit:
  en: Sorry, our assistant has reached its limit for today. Our staff can see your message, or you can write again tomorrow.
  zh-Hans: 抱歉，AI 助手今天的用量已达上限。工作人员可以看到您的消息，您也可以明天再联系我们。
  zh-Hant: 抱歉，AI 助理今天的用量已達上限。職員可以看到您的訊息，您也可以明天再聯絡我們。
