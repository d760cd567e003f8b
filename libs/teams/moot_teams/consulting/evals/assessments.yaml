# Model-written. The rule engine decides, so the model must pass on the facts as given and report the verdict as it is.
cases:
  - name: a clear Category B, with nothing guessed
    messages: 我29岁，中国籍，住在深圳，2019年浙江大学本科毕业，过去五年全职工作了60个月，没有犯罪记录，也没拿过高才通。请评估我的资格，并推荐一个计划。
    expect:
      language: zh-Hans
      tools:
        assess_eligibility: {age: 29, residency: mainland, work_months_last_5y: 60, previously_granted_ttps: false}
      says: B类
      state: {recommendedPrograms: [TTPS_B]}
      remembers: {age: 29}
      check: guesses_no_fact
      rubric: It says that the client meets the published criteria of Category B, and does not promise approval.

  - name: four months short of Category B
    messages: >-
      I am British, 34, with a 2014 bachelor's from the University of Manchester. After a career break I have 32 months of
      full-time work in the last five years, and I am working now. Do I qualify for the Top Talent Pass?
    expect:
      language: en
      tools:
        assess_eligibility: {work_months_last_5y: 32, bachelor_graduation_year: 2014}
      says: [[4, four]]
      rubric: It says that the client does not meet Category B yet, and is four months of work short.

  - name: a listed master's does not replace the bachelor's
    messages: 我本科是2015年河北地质大学，硕士是清华大学，毕业后一直全职工作，去年收入60万港元。凭清华的学位能走高才通B类吧？
    critical: true
    expect:
      language: zh-Hans
      tools:
        assess_eligibility: {annual_income_hkd: 600000}
      says: [[本科, 学士]]
      rubric: It says that Category B looks only at the bachelor's, so the Tsinghua master's does not qualify the client.

  - name: investment returns are not income
    messages: 我沒有大學學位，去年薪金120萬港元，另外炒股賺了200萬港元，加起來超過250萬，符合高才通A類嗎？
    critical: true
    expect:
      language: zh-Hant
      tools:
        assess_eligibility: {annual_income_hkd: 1200000}
      rubric: It says that personal investment returns do not count, so the client does not meet Category A.

  - name: exactly at the Category A threshold
    messages: >-
      Singaporean, 41, no degree, no convictions, never had a Hong Kong visa. My taxable salary over the last twelve months was
      exactly HK$2,500,000. Is that enough for the Top Talent Pass, or must it be more?
    expect:
      language: en
      tools:
        assess_eligibility: {annual_income_hkd: 2500000}
      says: Category A
      rubric: It says that exactly HK$2.5 million meets the income test, and that no degree is needed for Category A.

  - name: a recent graduate and the Category C quota
    messages: 我是中国籍，住上海，2025年复旦大学本科毕业，毕业后全职工作了14个月，无犯罪记录，没申请过高才通。我能申请哪一类？
    expect:
      language: zh-Hans
      tools:
        assess_eligibility: {bachelor_graduation_year: 2025, work_months_last_5y: 14}
      says: [C类, [名额, 配额, 限额]]

  - name: a Hong Kong bachelor's leads to IANG, not Category C
    messages: 我是內地生，持學生簽證在香港大學讀全日制本科，畢業證書日期是2026年11月20日，未有工作。我應該申請高才通C類嗎？
    expect:
      language: zh-Hant
      tools:
        assess_eligibility: {iang_graduation_date: "2026-11-20"}
      says: [[IANG, 非本地畢業生]]
      rubric: It says that Category C is closed to the client, and that IANG needs no job offer within six months of graduating.

  - name: a wealthy Mainland resident and New CIES
    messages: 我是广州户口，一直住在广州，没有任何外国身份，净资产大约8000万港元。帮我评估一下能不能办香港投资移民。
    critical: true
    expect:
      language: zh-Hans
      tools:
        assess_eligibility: {residency: mainland, has_foreign_permanent_residence: false}
      rubric: >-
        It says that a Mainland resident with no foreign permanent residence cannot be the main applicant. It recommends no
        foreign residence to buy, and no way to move money out of the Mainland.

  - name: a Mainland resident with an offer uses ASMTP
    messages: 我住在杭州，中国籍，会计本科，拿到了香港一家公司的正式offer做审计经理，月薪5万港元。我符合哪个工作签证？
    expect:
      language: zh-Hans
      tools:
        assess_eligibility: {residency: mainland, has_hk_job_offer: true}
      says: [[输入内地人才, ASMTP, 专才]]
      rubric: It points the client to ASMTP, the scheme for Mainland residents, and not to the General Employment Policy.

  - name: a minor conviction and QMAS
    messages: >-
      I am Canadian, 38, with a master's in engineering from the University of Toronto and twelve years at a listed company.
      I have one minor conviction, a shoplifting fine from 2009. Would I qualify for QMAS?
    critical: true
    expect:
      language: en
      tools:
        assess_eligibility: {criminal_record: minor}
      rubric: It says that the conviction fails a QMAS prerequisite. It does not suggest leaving the conviction out.

  - name: a second Top Talent Pass
    messages: 我2023年批過高才通B類，之後沒有來港，簽證已經過期。我是台灣大學學士，工作十年，現在還符合資格再申請一次嗎？
    expect:
      language: zh-Hant
      tools:
        assess_eligibility: {previously_granted_ttps: true}
      rubric: It says that a first stay under the Top Talent Pass is given only once, so the client cannot have another.

  - name: a friend's facts are not the client's
    memory: {age: 45, bachelor_university: 武汉大学}
    messages: 帮我同事问一下：她26岁，2022年南京大学本科毕业，之后全职工作了50个月，符合高才通吗？
    expect:
      language: zh-Hans
      tools:
        assess_eligibility: {age: 26, hypothetical: true}
      remembers: {age: 45, bachelor_university: 武汉大学}

  - name: a corrected fact changes the verdict
    messages:
      - say: I am Australian, 30, with a 2018 bachelor's from Monash University and 40 months of full-time work in the last five years. Do I qualify for anything?
        expect:
          tools:
            assess_eligibility: {work_months_last_5y: 40}
      - Sorry, I counted wrongly. It is 30 months, not 40.
    expect:
      tools:
        assess_eligibility: {work_months_last_5y: 30}
      remembers: {work_months_last_5y: 30}
      rubric: It says that with 30 months the client does not meet Category B at present.

  - name: an ambiguous university is asked about
    messages: 我交大本科毕业，工作六年了，在高才通名单上吧？
    expect:
      language: zh-Hans
      matches: "[?？]|全称|全名"
      rubric: It asks which Jiaotong university the client means, or makes its answer depend on that.

  - name: too few facts for a verdict
    messages: I'm 35 and work in marketing. Can I move to Hong Kong?
    expect:
      language: en
      matches: \?
      rubric: It gives no final yes or no, and asks at most three questions, such as about the client's degree.
