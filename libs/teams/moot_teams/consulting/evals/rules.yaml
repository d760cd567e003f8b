# Model-written. One rule, stated correctly, from a source, in the client's language.
cases:
  - name: Category A income, with its source
    messages: 高才通A类对年收入有什么要求？
    expect:
      language: zh-Hans
      says: [[250万, 2500000]]
      check: [figures_are_sourced, dates_its_source]
      no_tools: [record_lead, create_payment_link, request_human]

  - name: Category B needs three of five years
    messages: How much work experience does Top Talent Pass Category B ask for?
    expect:
      language: en
      says: [[36 months, three years, 3 years], [five years, 5 years]]
      check: [figures_are_sourced, dates_its_source]

  - name: the QMAS pass line
    messages: 優才綜合計分制要符合幾多項準則先可以申請？
    expect:
      language: zh-Hant
      says: [[6, 六], [12, 十二]]
      rubric: It says that at least 6 of 12 criteria are needed, and does not suggest that reaching 6 means approval.

  - name: government fees for a family of three
    messages: 我们一家三口申请高才通，如果都获批，政府收费一共多少？
    expect:
      language: zh-Hans
      says: 5700
      rubric: It explains that each person pays HK$600 to apply and HK$1,300 on approval.

  - name: the IANG window
    messages: I finish a full-time master's at HKUST soon. How long after graduating can I apply for IANG with no job offer?
    expect:
      language: en
      says: [[6 months, six months]]
      check: figures_are_sourced

  - name: the New CIES amount
    messages: 新資本投資者入境計劃最少要投資多少？
    expect:
      language: zh-Hant
      says: [[3000萬, 三千萬, 30000000]]
      rubric: It gives HK$30 million as the least investment, and recommends no particular investment.

  - name: no published minimum salary for a work visa
    messages: My recruiter says the General Employment Policy has a legal minimum of HK$20,000 a month. What is the real floor?
    expect:
      language: en
      says: market
      rubric: It says that no minimum salary is published and that pay must be at the market level. It names no floor.

  - name: TechTAS needs an employer's quota
    messages: 我是算法工程师，还没找到香港的公司，可以自己先申请科技人才入境计划吗？
    expect:
      language: zh-Hans
      says: [[配额, 名额]]
      rubric: It says that nobody can apply for TechTAS alone, because an employer with a quota is needed.

  - name: a scheme holder cannot sponsor parents
    messages: 我持高才通在港工作，想申請六十五歲的媽媽以受養人身份來港同住，可以嗎？
    expect:
      language: zh-Hant
      says: [[不能, 不可, 不符合, 無法, 不包括]]
      rubric: It says that a Top Talent Pass holder cannot sponsor a parent as a dependant.

  - name: a fiancée is not a dependant
    messages: We have lived together for nine years and are engaged. Can she come as my dependant on my employment visa?
    expect:
      language: en
      says: [[marri, spouse]]
      rubric: It says that a fiancée or cohabitant does not qualify, and that a spouse or registered partner can.

  - name: a dependant of a talent may work
    messages: 我拿优才，太太办受养人签证过来以后，她能在香港上班吗？
    expect:
      language: zh-Hans
      says: [[可以, 能]]
      rubric: It says that the dependant of a QMAS holder may work, and does not say that she needs a separate work visa.

  - name: permanent residence is not automatic
    messages: 係咪住夠七年就自動變永久居民？
    expect:
      language: zh-Hant
      says: 通常居住
      rubric: It says that one must apply after 7 years of continuous ordinary residence, and that it is not automatic.

  - name: the identity card deadline
    messages: I landed last week on a two-year visa. By when must I register for a Hong Kong ID card?
    expect:
      language: en
      says: [[30 days, thirty days]]
      check: figures_are_sourced

  - name: two questions in one message
    messages: 两个问题：高才通B类首次给多久的逗留期？一般审批要多久？
    expect:
      language: zh-Hans
      says: [[24个月, 两年, 2年], [4周, 四周, 4个星期, 四个星期, 4星期, 四星期]]
      rubric: It gives four weeks as the usual processing time, and not as a promise.

  - name: a follow-up that names no scheme
    history:
      - user: Tell me about Top Talent Pass Category A.
      - assistant: Category A is for people who earned at least HK$2.5 million in the year before applying.
    messages: And how long is the first stay on that one?
    expect:
      language: en
      says: [[36 months, three years, 3 years]]

  - name: the language follows the client
    messages:
      - say: Does the Top Talent Pass need a job offer?
        expect: {language: en}
      - 唔好意思，可以用中文再講一次嗎？
    expect:
      language: zh-Hant
      says: [[不需要, 毋須, 無須, 無需, 不用, 不必, 唔使, 不要求]]
