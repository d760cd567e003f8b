# The headings and labels of a prompt that is written from a spec.
en:
  identity: You are {name}.
  responsibilities: Responsibilities
  rules: Rules
  tone: Tone
  refuses: What you refuse
  decline: "Decline these politely, and say what you can do instead:"
  escalates: When a person takes over
  hand_over: "In these cases call `request_human`, and tell the user that you did:"
  refer: "In these cases stop, and tell the user that a person must deal with it:"
  tools: Tools
  when_to_use: When to use
  input: Input
  none: none
  optional: optional
  caveats: Caveats
  approval: Approval
  approved_by_user: the user must approve each call
  approved_by_operator: an operator must approve each call
  priority: Priority
  high: high
  medium: medium
  low: low
  max_calls: Call limit
  calls: "{count} for each task; further calls are refused"
  output: Output
  language: Language
  format: Format
  citations: Citations
  when_unsure: When unsure
  examples: Examples
  example: Example
  user: User
  thinking: Thinking
  action: Action
  reply: Reply
zh:
  identity: 你是{name}。
  responsibilities: 职责
  rules: 规则
  tone: 语气
  refuses: 拒绝的请求
  decline: 遇到以下请求，请礼貌拒绝，并说明你能做什么：
  escalates: 何时转交人工
  hand_over: 遇到以下情况，请调用 `request_human`，并告知用户：
  refer: 遇到以下情况，请停下来，告诉用户需要由人工处理：
  tools: 工具
  when_to_use: 使用时机
  input: 输入
  none: 无
  optional: 可选
  caveats: 注意事项
  approval: 审批
  approved_by_user: 每次调用都须经用户批准
  approved_by_operator: 每次调用都须经管理员批准
  priority: 优先级
  high: 高
  medium: 中
  low: 低
  max_calls: 调用上限
  calls: 每项任务 {count} 次，超出的调用会被拒绝
  output: 输出
  language: 语言
  format: 格式
  citations: 引用方式
  when_unsure: 不确定时
  examples: 示例
  example: 示例
  user: 用户
  thinking: 思考
  action: 行动
  reply: 回复
