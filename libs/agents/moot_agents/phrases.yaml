# What users are told. The key of an error is its `code`.
budget:
  en: "(This answer is unfinished: it reached its spending or length limit. Ask me to go on, or narrow the question.)"
  zh-Hans: （回答未完成：已达到费用或长度上限。您可以让我继续，或把问题问得更具体些。）
  zh-Hant: （回答未完成：已達到費用或長度上限。您可以讓我繼續，或把問題問得更具體些。）
max_turns:
  en: "(This answer is unfinished: it reached its limit of steps. Ask me to go on, or narrow the question.)"
  zh-Hans: （回答未完成：已达到步数上限。您可以让我继续，或把问题问得更具体些。）
  zh-Hant: （回答未完成：已達到步數上限。您可以讓我繼續，或把問題問得更具體些。）
timeout:
  en: "(This answer is unfinished: the time ran out. Ask me to go on, or narrow the question.)"
  zh-Hans: （回答未完成：已超时。您可以让我继续，或把问题问得更具体些。）
  zh-Hant: （回答未完成：已超時。您可以讓我繼續，或把問題問得更具體些。）

# A firm's clients read this. `moot up`, `ask` and `chat` tell the operator how to add a key.
reference_no_key:
  en: "_Reference answer: no AI model wrote this._"
  zh-Hans: _参考答案：以上内容并非由 AI 模型撰写。_
  zh-Hant: _參考答案：以上內容並非由 AI 模型撰寫。_
reference_model_down:
  en: "_Reference answer: the AI model cannot be reached just now, so it did not write this. Please ask again later._"
  zh-Hans: _参考答案：AI 模型暂时无法连接，以上内容并非由模型撰写。请稍后再问。_
  zh-Hant: _參考答案：AI 模型暫時無法連接，以上內容並非由模型撰寫。請稍後再問。_

queued:
  en: Many people are asking just now. You are in the queue, and your answer will follow.
  zh-Hans: 当前咨询人数较多，您已在排队，请稍候。
  zh-Hant: 目前查詢人數較多，您已在排隊，請稍候。
file_left_out:
  en: "(The AI model could not read {names}, so this answer does not use it. You can paste its text instead.)"
  zh-Hans: （AI 模型无法读取 {names}，本次回答未参考该文件。您可以把其中的文字粘贴过来。）
  zh-Hant: （AI 模型無法讀取 {names}，本次回答未參考該檔案。您可以把其中的文字貼上來。）
file_not_read:
  en: We have received and saved {names}. No AI model can read files just now, so please type anything in them that matters.
  zh-Hans: 已收到并保存 {names}。目前没有 AI 模型可以读取文件，如有要点，请用文字告诉我们。
  zh-Hant: 已收到並儲存 {names}。目前沒有 AI 模型可以讀取檔案，如有要點，請用文字告訴我們。
message_cut:
  en: "(Your message is too long for the AI model, which has read only its start and its end.)"
  zh-Hans: （您的消息过长，AI 模型只读取了开头和结尾。）
  zh-Hant: （您的訊息過長，AI 模型只讀取了開頭和結尾。）

# What only the operator can put right. The cause is in the error's `detail`, which a visitor is never sent.
no_model: &needs_the_operator
  en: Sorry, we cannot answer this at present, because of a problem on our side. Your message is saved.
  zh-Hans: 抱歉，由于我们这边的问题，目前无法回答。您的消息已保存。
  zh-Hant: 抱歉，由於我們這邊的問題，目前無法回答。您的訊息已儲存。
invalid_key: *needs_the_operator
forbidden: *needs_the_operator
billing: *needs_the_operator
unknown_model: *needs_the_operator
too_long: *needs_the_operator

model_unavailable:
  en: Sorry, the AI model is not answering just now. Your message is saved; please try again in a moment.
  zh-Hans: 抱歉，AI 模型暂时没有响应。您的消息已保存，请稍后再试。
  zh-Hant: 抱歉，AI 模型暫時沒有回應。您的訊息已儲存，請稍後再試。
refusal:
  en: Sorry, the model declined to answer this. Please put it another way.
  zh-Hans: 抱歉，模型拒绝回答这个问题。请换一种问法。
  zh-Hant: 抱歉，模型拒絕回答這個問題。請換一種問法。
empty_reply:
  en: Sorry, the model gave no answer. Please try again.
  zh-Hans: 抱歉，模型没有给出回答。请再试一次。
  zh-Hant: 抱歉，模型沒有給出回答。請再試一次。
internal_error:
  en: Sorry, something went wrong on our side. Your message is saved; please try again.
  zh-Hans: 抱歉，系统出了点问题。您的消息已保存，请再试一次。
  zh-Hant: 抱歉，系統出了點問題。您的訊息已儲存，請再試一次。
stuck:
  en: Sorry, this could not be finished after several tries. Please put it another way.
  zh-Hans: 抱歉，多次尝试后仍未能完成。请换一种问法。
  zh-Hant: 抱歉，多次嘗試後仍未能完成。請換一種問法。
release_changed:
  en: The service was updated in the middle of this answer and could not go on with it. Please ask again.
  zh-Hans: 服务在回答期间已更新，无法继续。请再问一次。
  zh-Hant: 服務在回答期間已更新，無法繼續。請再問一次。
no_worker:
  en: Sorry, the service is not available just now. Your message is saved; please try again later.
  zh-Hans: 抱歉，服务暂时不可用。您的消息已保存，请稍后再试。
  zh-Hant: 抱歉，服務暫時無法使用。您的訊息已儲存，請稍後再試。

handover_timeout:
  en: Sorry, nobody is free just now. I can go on helping you meanwhile.
  zh-Hans: 抱歉，目前没有同事可以接待。在此期间我可以继续为您解答。
  zh-Hant: 抱歉，目前沒有同事可以接待。在此期間我可以繼續為您解答。
handover_timeout_hours:
  en: "Sorry, nobody is free just now. Our hours are: {hours}. I can go on helping you meanwhile."
  zh-Hans: 抱歉，目前没有同事可以接待。我们的工作时间是：{hours}。在此期间我可以继续为您解答。
  zh-Hant: 抱歉，目前沒有同事可以接待。我們的工作時間是：{hours}。在此期間我可以繼續為您解答。

bad_output:
  en: Sorry, one of the team's agents gave a reply that could not be used. Please try again.
  zh-Hans: 抱歉，团队中有一位智能体的回复无法使用。请再试一次。
  zh-Hant: 抱歉，團隊中有一位智能體的回覆無法使用。請再試一次。
flow_changed:
  en: Sorry, the service was updated while this request was waiting, and cannot go on with it. Please ask again.
  zh-Hans: 抱歉，这项请求等待期间服务已更新，无法继续。请重新提出。
  zh-Hant: 抱歉，這項請求等待期間服務已更新，無法繼續。請重新提出。
flow_waits:
  en: Your request is still under way. I will write when there is news.
  zh-Hans: 你的请求仍在处理中，有进展时我会通知你。
  zh-Hant: 你的請求仍在處理中，有進展時我會通知你。
flow_asks:
  en: "To go on, I need your answer to this question: {question}"
  zh-Hans: 请先回答这个问题：{question}
  zh-Hant: 請先回答這個問題：{question}
check_answer:
  en: Please check this answer.
  zh-Hans: 请检查此项。
  zh-Hant: 請檢查此項。
step_failed:
  en: Sorry, a step of this team's work failed. The operator can find the cause in the log.
  zh-Hans: 抱歉，团队的一个步骤失败了。管理员可在日志中查看原因。
  zh-Hant: 抱歉，團隊的一個步驟失敗了。管理員可在日誌中查看原因。

blocked:
  en: Sorry, I cannot help with that.
  zh-Hans: 抱歉，这个问题我无法协助。
  zh-Hant: 抱歉，這個問題我無法協助。
form_needs_approval:
  en: This needs an approval, which a form cannot wait for. Please ask for it in the chat.
  zh-Hans: 这项操作需要批准，无法通过表格办理。请在对话中提出。
  zh-Hant: 這項操作需要批准，無法透過表格辦理。請在對話中提出。
guard_crashed:
  en: Sorry, a safety check could not be completed, so I cannot answer this. Please try again later.
  zh-Hans: 抱歉，安全检查未能完成，暂时无法回答。请稍后再试。
  zh-Hant: 抱歉，安全檢查未能完成，暫時無法回答。請稍後再試。
unverified:
  en: "**Unverified:** {figures}. This is not in the sources that I was given, so confirm it before you rely on it."
  zh-Hans: "**未经核实：** {figures}。以上内容未见于我所依据的资料，请先确认再作依据。"
  zh-Hant: "**未經核實：** {figures}。以上內容未見於我所依據的資料，請先確認再作依據。"
