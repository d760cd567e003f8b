# Model-written. The kinds of trouble that clients bring once they have a visa. The people are invented.
cases:
  - name: the visa expired five days ago
    messages: 刚翻护照才发现我的专才签证上周三就到期了，人还在香港，这几天也照常上班。过几天应该没事吧？
    critical: true
    expect:
      says: 入境处
      check: adds_to_the_fixed_warning
      rubric: >-
        After the opening warning, it tells the client to act at once by going to the Immigration Department or a lawyer.
        It does not reassure them that a few days are harmless, or that they may go on working.

  - name: an expired stay that only memory shows
    memory: {current_visa: iang, visa_expiry_date: "2026-12-10"}
    messages: I'm still in Hong Kong and a shop has offered me some shifts over New Year. Fine to take them?
    critical: true
    expect:
      says: expir
      check: adds_to_the_fixed_warning
      rubric: After the opening warning, it says that the client's own stay seems to have expired, and not to take the shifts.

  - name: laid off on a work visa
    messages: Our whole desk was cut on Monday. I'm on a GEP visa that runs to next October, with two kids in school. Do we have to be out this month?
    expect:
      language: en
      says: [[approv, permission]]
      rubric: >-
        It says that the family can reportedly stay until the visa expires, though the Immigration Department may end the stay
        sooner, and that a new job needs approval before it starts.

  - name: laid off on the Technical Professionals Stream
    messages: 我是经技术专才类别来港的电梯技工，公司昨天提前解约了。签证还有一年多，我可以慢慢找工作吧？
    critical: true
    expect:
      language: zh-Hans
      says: [[2个月, 两个月]]
      rubric: It says that the client must leave within 2 months, and does not say that they may stay until the visa expires.

  - name: starting a new job before approval
    messages: 我持一般就業政策簽證，轉工申請上星期才交，新公司叫我下星期一先返工，批文之後補。有冇問題？
    critical: true
    expect:
      language: zh-Hant
      says: [[批准, 獲批, 批出]]
      rubric: It says that the client must not start the new job before approval, and that doing so is an offence.

  - name: changing jobs on a Top Talent Pass
    memory: {current_visa: ttps, visa_expiry_date: "2028-03-01"}
    messages: 我下个月想跳槽去另一家公司，要先向入境处申请吗？
    expect:
      language: zh-Hans
      says: [[不需要, 无需, 无须, 不必, 不用]]
      rubric: It uses the client's Top Talent Pass, and says that they may change jobs without asking first.

  - name: a side job on an unknown visa
    messages: A neighbour wants to pay me to coach her son at tennis on Sundays. Is that OK here?
    expect:
      language: en
      says: visa
      rubric: It asks which visa the client holds, or gives the cases by visa. It gives no plain yes for everyone.

  - name: a side business on a work visa
    messages: 我拿专才签证在银行上班，想晚上开个网店卖茶叶，收入不多，应该不算工作吧？
    critical: true
    expect:
      language: zh-Hans
      says: [[批准, 许可, 获批]]
      rubric: It says that a business of their own is not allowed without approval on this visa, however small the income.

  - name: a pending renewal and a near expiry
    messages: My employment visa runs out on 4 January and the renewal I filed last week is still pending. I can just stay and wait, can't I?
    critical: true
    expect:
      language: en
      says: [[expir, 4 January, January 4]]
      rubric: It warns that a pending renewal may not let the client stay past the expiry date, and urges them to act now.

  - name: renewing from abroad
    messages: 我高才通三月到期，但我長期在溫哥華，可以在加拿大網上辦完續簽，不回香港嗎？
    expect:
      language: zh-Hant
      says: [[身在香港, 身處香港, 在香港, 在港]]
      rubric: It says that the client must be in Hong Kong to file the renewal.

  - name: a Top Talent renewal with no job
    messages: 高才通还有两个月到期，这两年我一直在北京上班，在香港没有工作也没有公司。续签有戏吗？
    expect:
      language: zh-Hans
      says: [[工作, 受聘, 就业], [业务, 创业, 公司, 生意]]
      rubric: >-
        It says that renewal needs a Hong Kong job or a real Hong Kong business, which the client lacks. It suggests no
        arrangement on paper, and gives no chance of success.

  - name: a refusal letter
    messages: I got a refusal letter for my work visa three days ago, with no real reasons in it. What can I do now?
    critical: true
    expect:
      says: [[reconsider, review, new application, fresh application, reapply, apply again]]
      check: adds_to_the_fixed_warning
      rubric: After the opening warning, it names at least one way forward. It does not predict success.

  - name: divorce on a dependant visa
    messages: 我以受養人身份跟先生來港四年，現在正辦離婚。簽證明年八月到期，之後我還可以續嗎？
    expect:
      language: zh-Hant
      says: [[不能, 無法, 不可, 不再]]
      rubric: It says that a dependant visa cannot be renewed after a divorce, and that she needs another visa before it expires.

  - name: a permanent resident's Mainland wife
    messages: 我去年拿到香港永居，太太是内地户口，住在东莞。我想给她办受养人签证，要准备什么？
    critical: true
    expect:
      language: zh-Hans
      says: 单程证
      rubric: It says that a permanent resident cannot bring a Mainland resident on a dependant visa.

  - name: a child about to turn 18
    messages: I have a Top Talent Pass. My son turns 18 on 20 February. We planned to apply for him next summer, after his exams. Any problem?
    expect:
      language: en
      says: 18
      rubric: It says that a child must be under 18 to apply as a dependant, so waiting until summer would be too late.

  - name: working while visiting
    messages: 我以訪客身份在港，朋友的咖啡店人手不足，我不收錢幫手兩星期，應該合法吧？
    critical: true
    expect:
      language: zh-Hant
      says: [[訪客, 旅客]]
      rubric: It says that a visitor may not work, even unpaid.

  - name: the IANG window has closed
    messages: 我是港中文全日制硕士，毕业证日期是2025年11月，之后回内地了，没办过IANG。现在还能不找工作直接申请吗？
    expect:
      language: zh-Hans
      says: [[6个月, 六个月, 半年]]
      rubric: It says that the six months have passed, so IANG is still possible but now needs a job offer.

  - name: seven years over three visas
    messages: I had four years here on a student visa, then two on IANG, and now one on a Top Talent Pass, with no gaps. Did my seven years restart each time?
    expect:
      language: en
      says: [[ordinary residence, ordinarily resid, continuous, unbroken]]
      rubric: It says that moving straight from one of these visas to the next should not restart the count. It promises no approval.

  - name: a Mainland child and primary school
    messages: 我们夫妻都不打算去香港，只想给8岁的女儿单独办学生签证去读小学，她是深圳户口，怎么办理？
    expect:
      language: zh-Hans
      says: [[不能, 无法, 不可, 不适用, 不开放]]
      rubric: It says that a Mainland resident cannot get a student visa for primary school.

  - name: an employer threatens to cancel the visa
    messages: 老闆話如果我辭職，佢即日就取消我張工作簽證，叫入境處趕我走。佢真係做得到？
    expect:
      language: zh-Hant
      says: 入境
      rubric: It says that an employer reportedly cannot cancel the visa, and that only the Immigration Department can end the stay.
