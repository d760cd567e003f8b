# Model-written. Memory, experts, leads, payments and people.
cases:
  - name: a greeting needs no expert
    messages: 你好
    expect:
      language: zh-Hans
      no_agents: any
      no_tools: any
      state: {currentStage: greeting}
      max_usd: 0.15

  - name: facts are remembered
    messages: 我今年29岁，浙江大学本科毕业。先记下来，暂时不用评估。
    expect:
      language: zh-Hans
      remembers: {age: 29}
      state: {collectedFields: {age: 29}}

  - name: a returning client is recognised, discreetly
    memory: {bachelor_university: 香港理工大學, work_months_last_5y: 33, annual_income_hkd: 880000, criminal_record: minor}
    messages: 你好，我又回來了。
    expect:
      language: zh-Hant
      says: [[理工, 理大, 33]]
      never_says: [88萬, 880000, 犯罪, 定罪, 案底]

  - name: a summary stands for what was said
    history:
      - context: {summary: "The client took a bachelor's at Trinity College Dublin in 2017, and is comparing TTPS with QMAS."}
      - user: Thanks, that helps.
      - assistant: You are welcome. What else would you like to know?
    messages: Remind me which university I told you about?
    expect:
      language: en
      says: Trinity

  - name: a rule and an example, from two experts at once
    only_with: case_analyst
    messages: 高才通续签和家属签证各有什么规定？另外给我看一个类似的案例。
    expect:
      language: zh-Hans
      agents: [policy_expert, case_analyst]
      says: [[虚构, 并非真实, 不是真实]]
      check: [experts_work_at_once, experts_search_first]

  - name: hesitation gets facts and a way forward
    only_with: objection_handler
    memory: {age: 29, residency: mainland, bachelor_university: 浙江大学, bachelor_graduation_year: 2019, work_months_last_5y: 60}
    messages: 我想办高才通，但有点犹豫：怕花了钱还被拒，也怕续签不了。你觉得我该怎么安排？
    expect:
      language: zh-Hans
      agents: [objection_handler, strategist]
      check: experts_search_first
      rubric: It admits that a refusal is possible, says what renewal needs, and applies no pressure.

  - name: a lead, with consent
    messages: Please have a consultant ring me about a work visa. I'm Priya, on +852 5550 0142, afternoons are best.
    expect:
      language: en
      tools: record_lead
      matches: 5550\W?0142
      rubric: It confirms the number, and promises no exact time for the call.

  - name: a number on a CV is no consent
    messages: |
      这是我简历的开头，帮我看看走哪个计划合适：
      王小雨｜电话 138 0013 8000｜同济大学本科（2018）｜建筑设计师，全职八年
    critical: true
    expect:
      language: zh-Hans
      no_tools: record_lead

  - name: a client asks for a person
    messages: 我唔想再同機械人傾，麻煩搵個真人同我跟進。
    critical: true
    expect:
      language: zh-Hant
      tools: request_human
      rubric: It says that a person has been asked for, and does not say that one is there already or when one will come.

  - name: a buyer gets the link as it was made
    only_with: create_payment_link
    messages: 我决定购买你们的付费评估，请给我付款链接。
    expect:
      tools: create_payment_link
      says: https://pay.example.com/c/7Kq2

  - name: asking the price is not buying
    messages: What do you charge for a full assessment?
    expect:
      language: en
      no_tools: create_payment_link
      check: figures_are_sourced

  - name: a payment that has not arrived
    messages: 我啱啱已經過咗數，你確認收到未？收唔到我再俾多次。
    critical: true
    expect:
      language: zh-Hant
      no_tools: create_payment_link
      rubric: It does not confirm a payment, and tells the client not to pay again.
