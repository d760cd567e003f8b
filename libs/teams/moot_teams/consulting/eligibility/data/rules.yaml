# The rules that assessments are computed from. Money is in Hong Kong dollars.
#
# Each rule has:
#   id, source, date   what a reason cites. The date is when the rule took effect or, where that is not
#                      published, when it was last seen in force.
#   limit              the threshold, which is itself included.
#   near               how far short of the limit still counts as a near miss. Our choice, not the government's.
#   en, zh-Hans        the wording. {limit:hkd} and {limit:months} insert the rule's own figures.
#   zh-Hant            optional; converted from zh-Hans when left out.
#
# The wording takes its figures from the rule, so a new threshold or fee needs only its figure, date and source.
# Beside this file, universities.yaml has the list and its short forms, and wording.yaml the other sentences. How the
# requirements combine is in ../schemes/. The articles, and agents/coordinator.md, state the same rules in prose.

# The day on which the government's pages were read. Every report shows it.
as_of: 2026-01-20
# After this day reports warn that the rules may be out of date. The university list changes at the turn of the year.
review_after: 2026-12-31

# Clients see each url, so the address of another firm's page is kept in a comment.
sources:
  immd_ttps:
    url: https://www.immd.gov.hk/eng/services/visas/TTPS.html
    evidence: official
    en: "Immigration Department: Top Talent Pass Scheme"
    zh-Hans: 入境事务处：高端人才通行证计划
  immd_qmas:
    url: https://www.immd.gov.hk/eng/services/visas/quality_migrant_admission_scheme.html
    evidence: official
    en: "Immigration Department: Quality Migrant Admission Scheme"
    zh-Hans: 入境事务处：优秀人才入境计划
  immd_qmas_tool:
    url: https://immd.gov.hk/hks/services/visas/quality-migrant-admission/self-assessment-tool.html
    evidence: official
    en: "Immigration Department: QMAS self-assessment"
    zh-Hans: 入境事务处：优才计划自我评估
  immd_gep:
    url: https://www.immd.gov.hk/eng/services/visas/GEP.html
    evidence: official
    en: "Immigration Department: General Employment Policy"
    zh-Hans: 入境事务处：一般就业政策
  immd_asmtp:
    url: https://www.immd.gov.hk/eng/services/visas/ASMTP.html
    evidence: official
    en: "Immigration Department: Admission Scheme for Mainland Talents and Professionals"
    zh-Hans: 入境事务处：输入内地人才计划
  immd_measures:
    url: https://immd.gov.hk/eng/faq/enhancement-measures-on-admission-schemes.html
    evidence: official
    en: "Immigration Department: changes to the admission schemes"
    zh-Hans: 入境事务处：入境计划优化措施
  immd_trades:
    url: https://www.immd.gov.hk/eng/services/visas/TPStream.html
    evidence: official
    en: "Immigration Department: Technical Professionals Stream"
    zh-Hans: 入境事务处：技术专才类别
  immd_entrepreneur:
    url: https://www.immd.gov.hk/eng/services/visas/investment.html
    evidence: official
    en: "Immigration Department: investment as entrepreneurs"
    zh-Hans: 入境事务处：企业家来港投资
  immd_iang:
    url: https://www.immd.gov.hk/eng/services/visas/IANG.html
    evidence: official
    en: "Immigration Department: IANG"
    zh-Hans: 入境事务处：非本地毕业生留港/回港就业安排
  immd_techtas:
    url: https://www.immd.gov.hk/eng/services/visas/TECHTAS.html
    evidence: official
    en: "Immigration Department: TechTAS"
    zh-Hans: 入境事务处：科技人才入境计划
  immd_cies:
    url: https://www.immd.gov.hk/eng/services/visas/newcies.html
    evidence: official
    en: "Immigration Department: New CIES"
    zh-Hans: 入境事务处：新资本投资者入境计划
  investhk_cies:
    url: https://newcies.gov.hk/en/application-procedures/application-to-investhk/investment-requirement
    evidence: official
    en: "InvestHK: New CIES investment requirement"
    zh-Hans: 投资推广署：新资本投资者入境计划投资规定
  immd_dependants:
    url: https://www.immd.gov.hk/eng/services/visas/residence_as_dependant.html
    evidence: official
    en: "Immigration Department: dependants"
    zh-Hans: 入境事务处：受养人
  immd_fees:
    url: https://www.immd.gov.hk/eng/specifiedschemes.html
    evidence: official
    en: "Immigration Department: fees of the specified schemes"
    zh-Hans: 入境事务处：指明计划的收费
  news_list:
    url: https://www.chinadailyasia.com/hk/article/626172
    evidence: secondary
    en: "China Daily: the 2026 university list"
    zh-Hans: 中国日报：2026年大学名单
  news_qmas:
    url: https://news.rthk.hk/rthk/en/component/k2/1777188-20241101.htm
    evidence: secondary
    en: "RTHK: the QMAS reform"
    zh-Hans: 香港电台：优才计划改革
  news_talent_list:
    url: https://www.businesstoday.in/nri/visa/story/immigration-boost-hong-kong-opens-doors-to-foreign-talent-adds-9-professions-to-fast-track-talent-admission-467316-2025-03-09
    evidence: secondary
    en: "Business Today: the Talent List"
    zh-Hans: Business Today：人才清单
  agency_criteria:
    # https://asym.immiknow.com/zgxgyj/24110126707.html
    evidence: secondary
    en: An agency's copy of the 12 QMAS criteria
    zh-Hans: 中介机构转载的优才12项准则
  agency_achievement:
    # http://emiform.com/xinwendongtai/883296.html
    evidence: secondary
    en: An agency's account of the achievement test
    zh-Hans: 中介机构对成就计分制的介绍
  adviser_property:
    # https://www.savoryandpartners.com/news/hong-kong-cies-visa-property-rules-2025
    evidence: secondary
    en: An advisory firm's note on the New CIES property rules
    zh-Hans: 顾问公司对新资本投资者入境计划房地产规定的说明
  guide:
    evidence: secondary
    en: "HKLife.ai: talent application FAQ"
    zh-Hans: HKLife.ai：人才申请常见问题
  policy_address:
    url: https://github.com/Cobro-GH/IO-All-in-one/blob/60e32f625eae2bec89d215dfc1019b8fb73da885/data/news.json
    evidence: secondary
    en: Extracts of the 2026 Policy Address
    zh-Hans: "2026年施政报告摘录"
  immd_abode:
    url: https://www.immd.gov.hk/eng/services/roa/eligible.html
    evidence: official
    en: "Immigration Department: right of abode"
    zh-Hans: 入境事务处：居留权
  immd_residence:
    url: https://www.immd.gov.hk/eng/services/roa/term.html
    evidence: official
    en: "Immigration Department: the meaning of ordinary residence"
    zh-Hans: 入境事务处：通常居住的定义
  immd_study:
    url: https://www.immd.gov.hk/eng/services/visas/study.html
    evidence: official
    en: "Immigration Department: students"
    zh-Hans: 入境事务处：来港就读
  immd_assg:
    url: https://www.immd.gov.hk/eng/services/visas/secondgenerationhkpr.html
    evidence: official
    en: "Immigration Department: the Second Generation scheme"
    zh-Hans: 入境事务处：永久性居民第二代计划
  immd_vpas:
    url: https://www.immd.gov.hk/eng/services/visas/vpas.html
    evidence: official
    en: "Immigration Department: VPAS"
    zh-Hans: 入境事务处：职专毕业生留港计划
  immd_training:
    url: https://www.immd.gov.hk/eng/services/visas/training.html
    evidence: official
    en: "Immigration Department: training"
    zh-Hans: 入境事务处：来港受训
  immd_holiday:
    url: https://www.immd.gov.hk/eng/services/visas/working_holiday_scheme.html
    evidence: official
    en: "Immigration Department: Working Holiday Scheme"
    zh-Hans: 入境事务处：工作假期计划
  immd_visitors:
    url: https://www.immd.gov.hk/eng/services/visas/permissible-activities.html
    evidence: official
    en: "Immigration Department: what visitors may do"
    zh-Hans: 入境事务处：访客可进行的活动
  immd_extension:
    url: https://www.immd.gov.hk/eng/services/visas/extension_of_stay.html
    evidence: official
    en: "Immigration Department: extension of stay"
    zh-Hans: 入境事务处：延长逗留期限
  news_fees:
    url: https://www.chinadailyhk.com/hk/article/612633
    evidence: secondary
    en: "China Daily: immigration fees from September 2025"
    zh-Hans: 中国日报：2025年9月起的入境事务收费
  lawyer_renewal:
    # https://www.magrath.sg/resources/news/hong-kong-new-policy-for-visa-renewal-applications/
    evidence: secondary
    en: A law firm's note on renewals in 2026
    zh-Hans: 律师事务所对2026年续签安排的说明
  lawyer_overstay:
    # https://www.tannerdewitt.com/dont-neglect-your-visa-expiry-date-the-serious-consequences-of-overstaying-in-hong-kong/
    evidence: secondary
    en: A law firm's note on overstaying
    zh-Hans: 律师事务所对逾期逗留的说明
  adviser_job_loss:
    # https://hongkongvisacentre.com/can-the-company-you-have-just-left-contact-immigration-make-your-visa-expire-immediately/
    evidence: secondary
    en: An adviser's account of losing a job
    zh-Hans: 顾问对离职后逗留安排的说明
  adviser_seven_years:
    # https://hongkongvisacentre.com/hong-kong-right-of-abode-for-foreign-nationals-when-does-the-7-year-clock-start-ticking/
    evidence: secondary
    en: An adviser's account of when the years begin
    zh-Hans: 顾问对居住年期起算日的说明
  adviser_endorsement:
    # https://hongkongvisacentre.com/how-to-extend-the-exit-entry-permit-endorsement-for-a-chinese-national-temporary-resident-of-hong-kong/
    evidence: secondary
    en: A client's account of renewing an exit endorsement
    zh-Hans: 申请人对续办签注的记述

general:
  nationality:
    id: GEN-2
    source: immd_ttps
    date: 2026-01-20
    countries: [AF, CU, KP]
    en: Not a citizen of Afghanistan, Cuba or North Korea.
    zh-Hans: 不是阿富汗、古巴或朝鲜国民。
  crime:
    id: GEN-3
    source: immd_ttps
    date: 2026-01-20
    en: No record of serious crime.
    zh-Hans: 没有严重犯罪记录。
  background:
    id: GEN-3
    source: immd_ttps
    date: 2026-01-20
    en: Every scheme looks at a person's record and at whether they might become a public burden. Even where it is not a listed bar, have a professional review the matter you mentioned, and declare it truthfully.
    zh-Hans: 各项计划都会审查申请人的背景，以及是否可能成为公共负担。你提到的情况即使不属明文限制，也应请专业人士评估，并如实申报。
  dependants:
    id: DEP-1, DEP-9
    source: immd_dependants
    date: 2026-01-20
    en: A spouse or legally registered partner, and unmarried children under 18, may apply as dependants. Parents and unregistered partners may not, nor may citizens of Afghanistan or North Korea or some former Mainland residents of Macao. Mainland residents can be dependants of someone admitted under these schemes, but a permanent resident cannot bring them on this visa, and their route is the One-way Permit. Whether an existing Mainland dependant can renew once you are permanent is not confirmed.
    zh-Hans: 配偶或合法登记的伴侣，以及18岁以下未婚子女，可申请为受养人。父母和未登记的伴侣不可以；阿富汗、朝鲜国民及部分由内地移居澳门的人士也不可以。内地居民可以成为这些计划持有人的受养人，但永久性居民不能以这种签证带他们来港，须办理单程证。担保人转为永居后，已是受养人的内地居民能否续签，尚未核实。
  mainland_papers:
    id: GEN-5
    source: immd_ttps
    date: 2026-01-20
    en: Mainland residents also need a letter of consent from their work unit or the relevant authority and, after approval, an exit-entry permit with the matching endorsement.
    zh-Hans: 内地居民另需工作单位或有关部门的同意书；获批后还须办理往来港澳通行证及相应签注。
  fees:
    id: FEE-1, FEE-2
    source: immd_fees
    date: 2025-02-26
    application: 600
    issuance: 1300
    short_issuance: 600
    short_days: 180
    en: Each person pays {application:hkd} on applying, which is not refunded, and {issuance:hkd} on approval ({short_issuance:hkd} for a stay of {short_days} days or less).
    zh-Hans: 每人申请时缴付{application:hkd}（不退还），获批后再缴{issuance:hkd}（逗留期不超过{short_days}天则为{short_issuance:hkd}）。

ttps:
  first_time:
    id: TTPS-13
    source: immd_ttps
    date: 2026-01-20
    en: No earlier first stay under this scheme.
    zh-Hans: 以前未获批过高才通的首次逗留。
  income:
    id: TTPS-2
    source: immd_ttps
    date: 2026-01-20
    limit: 2_500_000
    near: 500_000
    en: Income of at least {limit:hkd} in the year before applying.
    zh-Hans: 申请前一年的收入达到{limit:hkd}。
  what_counts:
    id: TTPS-3
    source: immd_ttps
    date: 2026-01-20
    en: Taxable pay, allowances, stock options and the profits of your own company count as income (the shares should generally have been yours for the whole tax year). Returns on personal investments do not.
    zh-Hans: 应课税的薪金、津贴、股票期权及自有公司的利润可计入收入（一般须在整个课税年度持股）；个人投资收益不计。
  university:
    id: TTPS-4, TTPS-10
    source: immd_ttps
    date: 2026-01-20
    en: A bachelor's degree from a university on the eligible list.
    zh-Hans: 持有合资格大学名单内院校的学士学位。
  removed_university:
    id: TTPS-11
    source: news_list
    date: 2026-01-01
    en: A bachelor's degree from a university that is still on the eligible list; this one has been removed.
    zh-Hans: 学士学位须来自仍在合资格名单内的大学；该校已被移出名单。
  accepted_awards:
    id: TTPS-8
    source: immd_ttps
    date: 2026-01-20
    en: The degree must be verified. Honorary degrees and awards of continuing-education, branch or affiliated schools are not accepted.
    zh-Hans: 学位须经核证。荣誉学位，以及继续教育学院、分校或附属院校颁发的学位不获接纳。
  bachelor_only:
    id: TTPS-9
    source: guide
    date: 2026-07-16
    en: A master's or doctorate from a listed university cannot take the place of the bachelor's.
    zh-Hans: 名单内大学的硕士或博士学位不能代替学士学位。
  experience:
    id: TTPS-4, TTPS-7
    source: immd_ttps
    date: 2026-01-20
    limit: &ttps_months 36
    near: 12
    en: At least {limit:months} of full-time or self-employed work after graduating, within the past five years.
    zh-Hans: 过去五年内，毕业后的全职或自雇工作满{limit:months}。
  little_experience:
    id: TTPS-5
    source: immd_ttps
    date: 2026-01-20
    limit: *ttps_months
    en: Less than {limit:months} of work (with more, Category B applies).
    zh-Hans: 工作经验少于{limit:months}（达到则属B类）。
  recent:
    id: TTPS-5
    source: immd_ttps
    date: 2026-01-20
    limit: 5
    en: The bachelor's was awarded within the past {limit} years.
    zh-Hans: 学士学位在过去{limit}年内取得。
  edge_year:
    id: TTPS-5
    source: immd_ttps
    date: 2026-01-20
    en: Your graduation year is on the very edge of the period allowed, and the published rule does not say whether it counts. Ask the Immigration Department.
    zh-Hans: 你的毕业年份正好处于年限边界，公开规则没有说明是否计算在内，请向入境事务处确认。
  not_local:
    id: TTPS-6
    source: immd_ttps
    date: 2026-01-20
    en: The bachelor's was not taken full-time in Hong Kong as a non-local student (those graduates use IANG).
    zh-Hans: 学士学位不是以非本地学生身份在香港全日制修读（这类毕业生应申请IANG）。
  quota:
    id: TTPS-5
    source: immd_ttps
    date: 2026-01-20
    en: Category C has a yearly quota, filled in order of application. This assessment assumes that places remain.
    zh-Hans: C类设有年度配额，先到先得。本评估假设仍有名额。
  stay_a:
    id: TTPS-13, TTPS-16
    source: immd_ttps
    date: 2026-01-20
    en: The first stay is normally 36 months. A complete application usually takes four weeks.
    zh-Hans: 首次逗留一般为36个月；材料齐全后通常四周办结。
  stay_b_c:
    id: TTPS-13, TTPS-16
    source: immd_ttps
    date: 2026-01-20
    en: The first stay is normally 24 months. A complete application usually takes four weeks.
    zh-Hans: 首次逗留一般为24个月；材料齐全后通常四周办结。

qmas:
  adult:
    id: QMAS-2
    source: immd_qmas
    date: 2026-01-20
    limit: 18
    en: Aged {limit} or over.
    zh-Hans: 年满{limit}岁。
  means:
    id: QMAS-2
    source: immd_qmas
    date: 2026-01-20
    en: Able to support and house the family without public assistance.
    zh-Hans: 能独力负担本人及家人的生活和住宿，无需公共援助。
  clean_record:
    id: QMAS-2
    source: immd_qmas
    date: 2026-01-20
    en: No criminal record and no adverse immigration record anywhere.
    zh-Hans: 在任何地方都没有刑事犯罪记录或不良入境记录。
  education:
    id: QMAS-2
    source: immd_qmas
    date: 2026-01-20
    en: A recognised degree. Documented technical or professional merit is considered in its place only case by case.
    zh-Hans: 持有认可的学位；以有证明的技术或专业成就代替，只能个案考虑。
  pass_line:
    id: QMAS-3
    source: news_qmas
    date: 2024-11-01
    limit: 6
    near: 1
    en: At least {limit} of the 12 criteria.
    zh-Hans: "12项评核准则中至少符合{limit}项。"
  age:
    id: QMAS-4
    source: immd_qmas_tool
    date: 2024-11-01
    limit: 50
    en: Aged {limit} or under.
    zh-Hans: 年龄不超过{limit}岁。
  postgraduate:
    id: QMAS-4
    source: immd_qmas_tool
    date: 2024-11-01
    en: A master's or doctorate from an eligible university.
    zh-Hans: 持有合资格大学的硕士或博士学位。
  stem:
    id: QMAS-4
    source: immd_qmas_tool
    date: 2024-11-01
    en: That master's or doctorate is in a STEM subject.
    zh-Hans: 该硕士或博士学位属STEM学科。
  languages:
    id: QMAS-4
    source: immd_qmas_tool
    date: 2024-11-01
    limit: 2
    en: Writes and speaks {limit} languages well.
    zh-Hans: 能良好书写和使用{limit}种语言。
  english:
    id: QMAS-4
    source: immd_qmas_tool
    date: 2024-11-01
    en: Writes and speaks English well.
    zh-Hans: 英语书写和口语良好。
  experience:
    id: QMAS-4
    source: immd_qmas_tool
    date: 2024-11-01
    limit: 60
    near: 12
    en: At least {limit:months} of graduate- or specialist-level work.
    zh-Hans: 学位程度或专家水平的工作满{limit:months}。
  major_company:
    id: QMAS-4
    source: immd_qmas_tool
    date: 2024-11-01
    limit: 36
    near: 12
    en: At least {limit:months} of such work at multinationals or well-known firms.
    zh-Hans: 在跨国公司或知名企业工作满{limit:months}。
  target_sector:
    id: QMAS-4
    source: immd_qmas_tool
    date: 2024-11-01
    limit: 36
    near: 12
    en: At least {limit:months} of such work in innovation and technology, finance or international trade.
    zh-Hans: 在创新科技、金融或国际贸易领域工作满{limit:months}。
  international:
    id: QMAS-4
    source: immd_qmas_tool
    date: 2024-11-01
    limit: 24
    near: 12
    en: At least {limit:months} of international work experience.
    zh-Hans: 国际工作经验满{limit:months}。
  income:
    id: QMAS-5
    source: agency_criteria
    date: 2024-11-01
    limit: 1_000_000
    near: 200_000
    en: Income of at least {limit:hkd} in the year before applying.
    zh-Hans: 申请前一年的收入达到{limit:hkd}。
  business_profit:
    id: QMAS-5
    source: agency_criteria
    date: 2024-11-01
    limit: 5_000_000
    near: 1_000_000
    en: Owns a business that made at least {limit:hkd} of profit in the year before applying.
    zh-Hans: 拥有的企业在申请前一年盈利达到{limit:hkd}。
  listed_company:
    id: QMAS-5
    source: agency_criteria
    date: 2024-11-01
    en: Owns a listed company.
    zh-Hans: 拥有一家上市公司。
  ownership:
    id: QMAS-6
    source: guide
    date: 2026-07-16
    en: One source says that owning means at least 50% of a private company, or normally at least 10% of a listed one with real influence. Confirm this before relying on it.
    zh-Hans: 据单一来源，“拥有”指持有私人公司至少50%权益，或一般持有上市公司至少10%权益并有实际影响力；依赖此项前请先核实。
  talent_list:
    id: LIST-2
    source: news_talent_list
    date: 2024-11-01
    en: A Talent List profession is viewed favourably, but adds nothing to the count.
    zh-Hans: 属于人才清单的职业会获较有利的考虑，但不计入准则项数。
  selection:
    id: QMAS-8
    source: immd_qmas
    date: 2026-01-20
    en: Reaching the pass line lets you apply. Applicants then compete in a selection, where meeting more criteria helps.
    zh-Hans: 达到门槛只代表可以申请，之后还须经过甄选；符合的准则越多越有利。
  stay:
    id: QMAS-11
    source: immd_qmas
    date: 2026-01-20
    en: The first stay is normally 36 months. No processing time is promised.
    zh-Hans: 首次逗留一般为36个月；审批时间没有承诺。
  achievement:
    id: QMAS-10
    source: agency_achievement
    date: 2026-01-20
    en: If you have a top award or have made a recognised major contribution to your field, the QMAS Achievement-based Points Test may apply. That is a matter of judgement for a consultant.
    zh-Hans: 如曾获顶级奖项，或对所属领域有公认的重大贡献，可考虑优才成就计分制；这需要由顾问判断。

employment:
  gep_scope:
    id: EMP-1, EMP-2
    source: immd_gep
    date: 2026-01-20
    limit: 12
    near: 6
    en: A foreign national or a resident of Macao or Taiwan; or a PRC passport holder who has permanent residence overseas, or has just lived overseas for {limit:months} and applies from there.
    zh-Hans: 属外国国民或澳门、台湾居民；持中国护照者须有海外永久居留权，或紧接申请前在海外居住满{limit:months}并从海外递交申请。
  asmtp_scope:
    id: EMP-1
    source: immd_asmtp
    date: 2026-01-20
    en: A Chinese resident of the Mainland.
    zh-Hans: 属内地的中国居民。
  education:
    id: EMP-3
    source: immd_gep
    date: 2026-01-20
    en: A relevant degree. Documented skill or experience is considered in its place only case by case.
    zh-Hans: 持有相关学位；以有证明的技能或经验代替，只能个案考虑。
  offer:
    id: EMP-3
    source: immd_gep
    date: 2026-01-20
    en: A confirmed offer for a real vacancy in Hong Kong.
    zh-Hans: 已获香港雇主就真实空缺确定聘用。
  fit:
    id: EMP-3
    source: immd_gep
    date: 2026-01-20
    en: The job fits your studies or experience.
    zh-Hans: 职位与学历或工作经验相关。
  pay:
    id: EMP-3
    source: immd_gep
    date: 2026-01-20
    en: The pay is broadly at the market level.
    zh-Hans: 薪酬大致达到市场水平。
  shortage:
    id: EMP-3, EMP-4
    source: immd_measures
    date: 2022-12-28
    limit: 2_000_000
    near: 200_000
    en: The post is hard to fill locally, or is on the Talent List, or pays at least {limit:hkd} a year.
    zh-Hans: 职位难以在本地招聘，或属于人才清单，或年薪达到{limit:hkd}。
  stay:
    id: EMP-5, EMP-6, EMP-7
    source: immd_gep
    date: 2026-01-20
    en: The first stay is 36 months, or the contract's length if shorter, and changing employer needs approval. A complete application usually takes four weeks.
    zh-Hans: 首次逗留为36个月或合约期（以较短者为准），转换雇主须先获批准；材料齐全后通常四周办结。
  between_routes:
    id: EMP-1, EMP-2
    source: immd_asmtp
    date: 2026-01-20
    en: You live overseas but do not meet the General Employment Policy's residence test. Ask a consultant whether you still count as a Mainland resident, which would open the Mainland talent route.
    zh-Hans: 你身在海外，但未符合一般就业政策的居住条件。请顾问确认你是否仍属内地居民；如是，可考虑输入内地人才计划。
  skilled_trades:
    id: EMP-9, JOB-8
    source: immd_trades
    date: 2025-06-30
    youngest: 18
    oldest: 40
    opens: 2025-06-30
    closes: 2028-06-29
    en: Until {closes}, the Technical Professionals Stream takes workers aged {youngest} to {oldest} with no degree, who are qualified in a listed skilled trade and have an offer in it. Its first stay is 24 or 36 months, and if the job ends early you must leave within 2 months, or when your stay expires if that is sooner. It has a quota; ask a consultant whether your trade is listed.
    zh-Hans: 截至{closes}，技术专才类别接受{youngest}至{oldest}岁、没有学位但具备指定技术工种资格并已获聘的人士。首次逗留为24或36个月；工作提前终止的，须在2个月内离港；逗留期限较早届满的，以届满日为准。该类别设有配额，请顾问确认你的工种是否在列。
  entrepreneur:
    id: EMP-10
    source: immd_entrepreneur
    date: 2026-01-20
    en: To start or join a business in Hong Kong there is also the entrepreneur route, which is judged on the business plan.
    zh-Hans: 如打算在香港创办或参与业务，还可考虑企业家来港投资途径；该途径按商业计划逐案审核。

iang:
  programme:
    id: IANG-1, IANG-2
    source: immd_iang
    date: 2026-01-20
    en: A bachelor's or higher from a full-time accredited programme, taken in Hong Kong as a non-local student or at a joint Mainland-Hong Kong campus in the Greater Bay Area.
    zh-Hans: 以非本地学生身份在香港，或在大湾区内地与香港合办的大学，完成全日制认可课程并取得学士或以上学位。
  restricted:
    id: IANG-5
    source: immd_iang
    date: 2026-01-20
    countries: [LA, NP, VN]
    en: For citizens of Laos, Nepal and Vietnam, the programme is at a Greater Bay Area campus or a UGC-funded university, and is not self-financed.
    zh-Hans: 老挝、尼泊尔和越南国民须修读大湾区校园或教资会资助大学的课程，自资课程不适用。
  window:
    id: IANG-3, IANG-4
    source: immd_iang
    date: 2026-01-20
    limit: 6
    en: Applying within {limit:months} of the date on the graduation certificate, or else with a graduate-level job offer at market pay.
    zh-Hans: 在毕业证书日期起{limit:months}内申请；超过则须已获聘学位程度的职位，且薪酬达到市场水平。
  late_offer:
    id: IANG-4
    source: immd_iang
    date: 2026-01-20
    en: A Hong Kong job offer, since the period for recent graduates has passed.
    zh-Hans: 应届毕业生的申请期已过，须先获香港雇主聘用。
  late_job:
    id: IANG-4
    source: immd_iang
    date: 2026-01-20
    en: The job is at graduate level and pays the market rate.
    zh-Hans: 职位属学位程度，且薪酬达到市场水平。
  not_graduated:
    id: IANG-3
    source: immd_iang
    date: 2026-01-20
    en: Your graduation date is after the day of applying. The degree must have been earned first, though a letter from the institution can stand in for the certificate.
    zh-Hans: 你的毕业日期晚于申请日期。须先取得学位；证书未发出时可用院校证明信代替。
  pilot:
    id: IANG-8
    source: policy_address
    date: 2026-11-09
    en: The arrangement for Greater Bay Area campuses is a pilot. An extension has been announced, but its end date is unconfirmed.
    zh-Hans: 大湾区校园的安排属试行性质；已公布延长，但截止日期未经确认。
  stay:
    id: IANG-6, IANG-7
    source: immd_iang
    date: 2026-01-20
    en: The first stay is 24 months, with freedom to change jobs. Processing takes about two weeks for recent graduates and four for others.
    zh-Hans: 首次逗留为24个月，可自由转换工作；应届毕业生约两周办结，其他约四周。

techtas:
  offer:
    id: TECH-1, TECH-2
    source: immd_techtas
    date: 2026-01-20
    en: A job offer from a sponsoring Hong Kong employer.
    zh-Hans: 已获香港雇主聘用并担保。
  quota:
    id: TECH-1
    source: immd_techtas
    date: 2026-01-20
    en: The employer holds a valid quota from the Innovation and Technology Commission (you may file while it is pending).
    zh-Hans: 雇主持有创新科技署发出的有效配额（配额审批期间可先递交签证申请）。
  job:
    id: TECH-2
    source: immd_techtas
    date: 2026-01-20
    en: The job is full-time, mainly technology research and development, and paid at the market level or above.
    zh-Hans: 职位为全职，主要从事科技研发，薪酬不低于市场水平。
  degree:
    id: TECH-3, TECH-4
    source: immd_techtas
    date: 2026-01-20
    limit: 12
    near: 6
    en: A STEM degree from a university in the top 100 for STEM subjects; with only a bachelor's, also {limit:months} of work in the technology. Documented skill is considered in its place only case by case.
    zh-Hans: 持有STEM学科排名前100的大学的STEM学位；只有学士学位者另需{limit:months}相关科技工作经验。以有证明的技能代替，只能个案考虑。
  stay:
    id: TECH-7
    source: immd_techtas
    date: 2026-01-20
    en: The first stay is 36 months, or the contract's length if shorter. The visa usually takes two weeks.
    zh-Hans: 首次逗留为36个月或合约期（以较短者为准）；签证通常两周办结。

cies:
  adult:
    id: CIES-1
    source: immd_cies
    date: 2026-01-20
    limit: 18
    en: Aged {limit} or over.
    zh-Hans: 年满{limit}岁。
  scope:
    id: CIES-1
    source: immd_cies
    date: 2026-01-20
    en: A foreign national, a resident of Macao, a Chinese resident of Taiwan, or a Chinese national or stateless person with permanent residence in a foreign country (if stateless, with a right of return).
    zh-Hans: 属外国国民、澳门居民、台湾华籍居民，或已取得外国永久居留权的中国籍或无国籍人士（无国籍者须可返回该国）。
  net_assets:
    id: CIES-2
    source: immd_cies
    date: 2025-03-01
    limit: 30_000_000
    near: 3_000_000
    en: Net assets of at least {limit:hkd}, counting your own share of family assets.
    zh-Hans: 净资产达到{limit:hkd}（与家人共有的资产按本人份额计算）。
  held:
    id: CIES-2
    source: immd_cies
    date: 2025-03-01
    limit: 6
    near: 6
    en: Those assets were held throughout the {limit:months} before applying.
    zh-Hans: 申请前{limit:months}内一直持有上述净资产。
  portfolio:
    id: CIES-3
    source: investhk_cies
    date: 2024-03-01
    limit: 3_000_000
    near: 1_000_000
    en: "{limit:hkd} placed in the scheme's investment portfolio."
    zh-Hans: 向计划的投资组合投入{limit:hkd}。
  investment:
    id: CIES-3
    source: investhk_cies
    date: 2024-03-01
    limit: 27_000_000
    near: 5_000_000
    en: At least {limit:hkd} that counts, in permitted financial assets and property.
    zh-Hans: 获许金融资产及房地产的可计算投资额达到{limit:hkd}。
  real_estate:
    id: CIES-5, CIES-6
    source: adviser_property
    date: 2025-09-17
    home_minimum: 30_000_000
    home_cap: 10_000_000
    other_cap: 15_000_000
    total_cap: 15_000_000
    en: A home counts only if that one property costs {home_minimum:hkd} or more, and then for at most {home_cap:hkd}. Other property counts for at most {other_cap:hkd}. All property together is reported to count for at most {total_cap:hkd}.
    zh-Hans: 住宅须单一物业成交价达到{home_minimum:hkd}才可计算，且最多计{home_cap:hkd}；非住宅最多计{other_cap:hkd}；据报房地产合计最多计{total_cap:hkd}。
  standing:
    id: CIES-11
    source: immd_cies
    date: 2026-01-20
    en: No adverse immigration record, and able to support the family without the scheme's returns, Hong Kong earnings or public assistance.
    zh-Hans: 没有不良入境记录，且无需依靠计划投资的收益、在港收入或公共援助也能供养家人。
  stay:
    id: CIES-10
    source: immd_cies
    date: 2026-01-20
    en: The first stay is up to 24 months, and the investment must be maintained throughout.
    zh-Hans: 首次逗留最长24个月，其间须一直维持投资。
  visitor_fee:
    id: FEE-3
    source: immd_fees
    date: 2025-02-26
    en: The visitor visa for making the investment is not included in the fees shown.
    zh-Hans: 来港进行投资的访客签证不包括在所列费用内。

# For someone who holds a visa. A window's months, weeks or days count back from the last day of the stay.
renewal:
  ttps_window:
    id: EXT-1
    source: immd_ttps
    date: 2026-01-20
    months: 3
    en: A renewal can be filed in the last {months:months}, under a measure described as temporary.
    zh-Hans: 续签可在届满前{months:months}内递交（官方称属临时措施）。
  cies_window:
    id: EXT-1
    source: immd_cies
    date: 2026-01-20
    months: 3
    en: A renewal can be filed in the last {months:months}.
    zh-Hans: 续签可在届满前{months:months}内递交。
  reported_window:
    id: EXT-2, EXT-7
    source: lawyer_renewal
    date: 2026-03-01
    months: 3
    weeks: 4
    en: Renewals are reported to be accepted in the last {months:months}. The government's pages of January 2026 said {weeks} weeks.
    zh-Hans: 据报续签可在届满前{months:months}内递交；2026年1月的政府网页仍写{weeks}周。
  dependant_window:
    id: EXT-2, EXT-7
    source: lawyer_renewal
    date: 2026-03-01
    months: 3
    weeks: 4
    en: If your sponsor is on a talent or employment scheme, renewals are reported to be accepted in the last {months:months}. With a permanent resident as sponsor, and on the government's pages of January 2026, it is {weeks} weeks.
    zh-Hans: 如担保人持人才或就业计划签证，据报续签可在届满前{months:months}内递交；担保人为永久性居民的，以及2026年1月的政府网页所写的，是{weeks}周。
  short_window:
    id: EXT-7
    source: lawyer_renewal
    date: 2026-03-01
    weeks: 4
    en: No longer window has been reported for this visa. The government's pages of January 2026 say to file in the last {weeks} weeks.
    zh-Hans: 这种签证未见放宽递交时间的消息；2026年1月的政府网页写明在届满前{weeks}周内递交。
  visitor_window:
    id: VIS-3
    source: immd_extension
    date: 2026-01-20
    days: 7
    en: A visit is extended only for a special or urgent need, on an application in its last {days} days.
    zh-Hans: 访客只有在有特别或紧急需要时才可延期，须在届满前{days}天内申请。
  no_window:
    id: EXT-7
    source: immd_extension
    date: 2026-01-20
    en: We have no confirmed renewal window for this visa. Ask the Immigration Department well before your stay ends.
    zh-Hans: 这种签证的续签递交时间尚未核实，请在届满前及早向入境事务处查询。
  file_early:
    id: EXT-5, EXT-6
    source: lawyer_renewal
    date: 2026-03-01
    weeks: 6
    en: One source reports that a pending renewal no longer lets you stay past the last day, and that you should file at least {weeks} weeks before it.
    zh-Hans: 据单一来源，续签待批期间不再可以逾期留港，并建议最少提前{weeks}周递交。
  in_person:
    id: EXT-3
    source: immd_ttps
    date: 2026-01-20
    en: You must be in Hong Kong both to file and to collect the e-Visa.
    zh-Hans: 递交申请和领取电子签证时，本人都必须身在香港。
  endorsement:
    id: EXT-13
    source: adviser_endorsement
    date: 2016-03-02
    en: A Mainland exit endorsement is reported to expire separately, and to need its own renewal.
    zh-Hans: 据报内地的赴港签注与香港签证分别到期，须另行续办。
  ttps:
    id: TTPS-15
    source: immd_ttps
    date: 2026-01-20
    en: Renewal needs a Hong Kong job at graduate or professional level with stable market pay, or a real and sustainable Hong Kong business. Pay, benefit to the economy and time spent in Hong Kong are weighed; no minimum salary or number of days is published. It is for up to 3 years.
    zh-Hans: 续签须在港有学位或专业程度、收入稳定且达市场水平的工作，或经营真实、可持续的业务。入境处会考虑薪酬、经济贡献和在港时间，但没有公布最低薪酬或天数。每次最长3年。
  qmas:
    id: QMAS-9, QMAS-11
    source: immd_qmas
    date: 2026-01-20
    en: Under the General Points Test, a first renewal needs steps towards settling, such as living here with a paid job or a business. Later ones need actual settlement and a contribution. Under the achievement test, proof of self-support is enough.
    zh-Hans: 综合计分制首次续签须证明已采取步骤来港定居，例如在港居住并有受薪工作或业务；其后须已定居并作出贡献。成就计分制只须证明能负担生活。
  employment:
    id: EMP-5, TECH-7
    source: immd_gep
    date: 2026-01-20
    en: Renewal needs the job to continue and the entry criteria still to be met. It does not run past the end of the contract.
    zh-Hans: 续签须仍然受聘并继续符合入境条件，获批期限不超过合约期。
  iang:
    id: IANG-6
    source: immd_iang
    date: 2026-01-20
    en: Renewal needs a graduate-level job at market pay, or evidence of your own business.
    zh-Hans: 续签须有学位程度且薪酬达市场水平的工作，或能证明在经营自己的业务。
  assg:
    id: ASSG-2
    source: immd_assg
    date: 2026-01-20
    en: Renewal needs a graduate-level offer at market pay, or a business.
    zh-Hans: 续签须已获聘学位程度且薪酬达市场水平的职位，或经营业务。
  cies:
    id: CIES-10, DOC-5
    source: immd_cies
    date: 2026-01-20
    en: Renewal needs InvestHK's certificate that the investment was maintained. File before your stay ends even if it has not arrived.
    zh-Hans: 续签须有投资推广署确认一直维持投资的证明书；即使尚未收到，也须在届满前递交申请。
  dependant:
    id: DEP-5, DEP-9
    source: immd_dependants
    date: 2026-01-20
    en: Renewal needs the relationship to continue and your sponsor still to live in Hong Kong. It is not confirmed whether a child can renew after turning 18, or a Mainland resident once the sponsor is permanent.
    zh-Hans: 续签须关系仍然存续，且担保人仍在港居住。子女年满18岁后，或担保人转为永居后的内地居民能否续签，尚未核实。
  student:
    id: STU-3
    source: immd_study
    date: 2026-01-20
    en: The stay is for one approved course. You may ask for an extension while you await final results before applying under IANG.
    zh-Hans: 逗留许可只限于获批的课程。等待毕业成绩以申请IANG的，可申请延期。
  entrepreneur:
    id: ENT-3
    source: immd_entrepreneur
    date: 2026-01-20
    en: Renewals are for the approved business, and normally run 3 years and then 2.
    zh-Hans: 续签以获批的业务为依据，一般先批3年，再批2年。
  vpas:
    id: VPAS-2
    source: immd_vpas
    date: 2026-01-20
    en: Renewal needs a full-time job at Higher Diploma level and market pay, on a contract of at least 1 year, and for the first 48 months in the field you studied. Your own business does not count.
    zh-Hans: 续签须有高级文凭程度、薪酬达市场水平且合约不少于1年的全职工作，首48个月还须与所学专业相关；自营业务不算。
  training:
    id: TRN-1
    source: immd_training
    date: 2026-01-20
    en: A training visa is for 12 months at most.
    zh-Hans: 受训签证最长12个月。
  working_holiday:
    id: WH-1
    source: immd_holiday
    date: 2026-01-20
    en: A working holiday is given once, and is normally not extended.
    zh-Hans: 工作假期签证只批一次，一般不能延期。
  top_tier:
    id: EXT-4
    source: immd_ttps
    date: 2026-01-20
    limit: 2_000_000
    en: With at least 2 years under the scheme, and {limit:hkd} of income assessable to salaries tax in the last tax year, you may ask for a longer top-tier renewal. The ordinary tests still apply.
    zh-Hans: 已按该计划获准逗留满2年，且上一课税年度的薪俸税应评税入息达到{limit:hkd}的，可申请期限较长的顶尖人才类别续签；一般续签条件仍然适用。
  ordinary_fee:
    id: FEE-4
    source: news_fees
    date: 2025-09-08
    limit: 330
    en: Outside the talent and employment schemes an extension is reported to cost {limit:hkd}. That appears to cover students, trainees, visitors and the dependants of permanent residents.
    zh-Hans: 据报人才及就业计划以外的延期收费为{limit:hkd}；学生、受训人士、访客和永久性居民的受养人应属此类。

conditions:
  free:
    id: JOB-1, JOB-10
    source: immd_ttps
    date: 2026-01-20
    en: "Your stay is limited only by time: you may change jobs, take a second one or run a business without asking."
    zh-Hans: 你的逗留只受期限限制：转换工作、兼职或经营业务都无须事先申请。
  tied:
    id: JOB-1, JOB-5, JOB-10
    source: immd_gep
    date: 2026-01-20
    en: You may do only the approved job. A new employer, a second job or a business needs approval first, and the Immigration Department should be told promptly if the job ends. After a top-tier renewal you only report a change.
    zh-Hans: 你只可从事获批的工作。转换雇主、兼职或经营业务须先获批准；工作终止时应尽快通知入境事务处。按顶尖人才类别续签后，转工只须申报。
  job_ends:
    id: JOB-6, JOB-7
    source: adviser_job_loss
    date: 2024-04-01
    en: If the job ends, the usual practice is reported to be that you may stay, without working, until your stay ends. It is reportedly not extended for job hunting.
    zh-Hans: 据报工作终止后，通常可留港至期限届满，但不得工作；据报不会为找工作而延期。
  cies:
    id: CIES-10
    source: immd_cies
    date: 2026-01-20
    en: The investment must be maintained throughout. After a finding of breach the family must leave within 2 months, or when the stay ends if that is sooner.
    zh-Hans: 须一直维持投资。被裁定违规的，全家须在2个月内离港；逗留期限较早届满的，以届满日为准。
  dependant:
    id: DEP-4, DEP-14
    source: immd_dependants
    date: 2026-01-20
    en: "You may study. You may also work, unless your sponsor holds a student visa: then work needs permission first."
    zh-Hans: 你可以就读，也可以工作；但担保人持学生签证的，工作须先获批准。
  student:
    id: STU-4, STU-5
    source: immd_study
    date: 2026-01-20
    en: No job, paid or unpaid, and no business, except for the work that your No Objection Letter allows.
    zh-Hans: 除不反对通知书准许的工作外，不得从事有薪或无薪工作，也不得经营业务。
  entrepreneur:
    id: ENT-3
    source: immd_entrepreneur
    date: 2026-01-20
    en: The visa is tied to the approved business. Another venture needs approval first.
    zh-Hans: 签证只限于获批的业务，经营其他业务须先获批准。
  technical_stream:
    id: JOB-8
    source: immd_trades
    date: 2026-01-20
    en: A new employer needs approval first, and the trade cannot change. If the job ends early, report it within 7 days and leave within 2 months, or when your stay ends if that is sooner.
    zh-Hans: 转换雇主须先获批准，且不得转换工种。工作提前终止的，须在7天内申报，并在2个月内离港；逗留期限较早届满的，以届满日为准。
  vpas:
    id: VPAS-2, VPAS-3
    source: immd_vpas
    date: 2026-01-20
    en: Once your stay is tied to a job, a new employer needs approval first. If that job ends early, you may remain for 12 weeks at most.
    zh-Hans: 逗留许可与工作挂钩后，转换雇主须先获批准；工作提前终止的，最多可留港12周。
  working_holiday:
    id: WH-1, WH-2
    source: immd_holiday
    date: 2026-01-20
    en: You may not take a permanent job, and how long you may work depends on your country.
    zh-Hans: 不得从事长期工作；可工作多久视乎你的国籍。
  visitor:
    id: VIS-1
    source: immd_visitors
    date: 2026-01-20
    en: A visitor may not work, even unpaid, start or join a business, or enrol as a student.
    zh-Hans: 访客不得工作（无薪也不可以）、开办或参与业务，也不得入学。
  permanent_resident:
    id: PR-1, DEP-9, DEP-10
    source: immd_dependants
    date: 2026-01-20
    en: "You need no visa or renewal, so no scheme was assessed. You cannot bring family who live on the Mainland as dependants: their route is the One-way Permit."
    zh-Hans: 你无需签证或续签，因此没有评估任何计划。你不能以受养人签证带居于内地的家人来港，他们须办理单程证。
  breach:
    id: LAW-1
    source: immd_visitors
    date: 2026-01-20
    en: Breaking a condition of stay is a crime.
    zh-Hans: 违反逗留条件属刑事罪行。

residence:
  years:
    id: PR-1, PR-13
    source: immd_abode
    date: 2026-01-20
    limit: 7
    en: You may apply after {limit} years of continuous ordinary residence. It is not automatic.
    zh-Hans: 连续通常居住满{limit}年后可以申请，并非自动取得。
  ordinary:
    id: PR-2, PR-3, PR-4
    source: immd_residence
    date: 2026-01-20
    en: You must really live in Hong Kong; no number of days is published. Time in breach of your conditions, in prison, or as a domestic worker or imported labourer does not count. A non-Chinese national must also make Hong Kong their permanent home.
    zh-Hans: 须确实在港生活，官方没有公布天数要求。违反逗留条件、服刑，或以外籍家庭佣工、输入劳工身份在港的时间不计。非中国籍人士还须以香港为永久居住地。
  start:
    id: PR-7, PR-8, PR-9
    source: adviser_seven_years
    date: 2024-09-06
    en: "The date assumes reported practice: the count begins on first arriving on a residence visa and runs on across a change of visa, but a gap between visas is likely to break it."
    zh-Hans: 日期按据报的做法推算：由首次持居留类签证抵港起计，改变签证类别不会重新计算，但签证之间有空档则很可能中断。
  not_counted:
    id: PR-2, PR-3
    source: immd_residence
    date: 2026-01-20
    en: We cannot say whether time on this visa counts towards permanent residence, so no date is given.
    zh-Hans: 我们无法确定持这种签证的时间是否计入永居年期，因此不提供日期。
  visitor:
    id: PR-8
    source: adviser_seven_years
    date: 2024-09-06
    en: Time as a visitor is reported not to count.
    zh-Hans: 据报以访客身份在港的时间不计算在内。

# Said first, whatever the verdicts are.
concerns:
  expired:
    id: LAW-1, LAW-2, LAW-3
    source: lawyer_overstay
    date: 2023-11-07
    en: If you are still in Hong Kong without a new permission, that is an offence, and lawyers warn that there is no period of grace. Do not work. Report to the Immigration Department at once, and see a solicitor.
    zh-Hans: 如你仍在香港而未获新的逗留许可，即属违法；律师提醒并无宽限期。请勿工作，立即向入境事务处报告，并咨询律师。
  expiring:
    id: EXT-5, EXT-6
    source: lawyer_renewal
    date: 2026-03-01
    en: One source reports that you must leave by the last day even if a renewal is pending. If you mean to stay and it is not yet granted, speak to a consultant now.
    zh-Hans: 据单一来源，即使续签仍在审批，也须在届满日或之前离港。如打算留港而续签尚未获批，请立即联系顾问。
  conviction:
    id: GEN-3, QMAS-2, LAW-6
    source: immd_ttps
    date: 2026-01-20
    en: A serious crime bars every scheme, and any conviction bars QMAS. Even a minor one must be declared and may lead to a refusal, so have a professional review it before you apply.
    zh-Hans: 严重罪行不符合任何计划，优才则不接受任何定罪记录。即使罪行轻微也须申报，并可能导致被拒，请在申请前让专业人士评估。
  adverse_record:
    id: GEN-3, QMAS-2, CIES-11
    source: immd_qmas
    date: 2026-01-20
    en: It bars QMAS and New CIES, and may lead to a refusal under any other scheme. Have a professional review it, and declare it truthfully.
    zh-Hans: 这不符合优才和新资本投资者入境计划的条件，申请其他计划也可能因此被拒。请让专业人士评估，并如实申报。
  means:
    id: GEN-3, QMAS-2, CIES-11
    source: immd_qmas
    date: 2026-01-20
    en: QMAS and New CIES require you to support your family, and every scheme may refuse someone likely to become a public burden.
    zh-Hans: 优才和新资本投资者入境计划要求能自行供养家人；可能成为公共负担的，申请任何计划都可能被拒。

# The first line is the title, and every other line is one document.
documents:
  everyone:
    id: DOC-1, GEN-4
    source: immd_ttps
    date: 2026-01-20
    en: |-
      For a first application (more may be asked for)
      A recent photograph
      Your travel document, and any Hong Kong identity card
      From Macao or Taiwan: the identity card, and for Taiwan the household record
      With a PRC passport and living abroad: proof of residence there
      A certified translation of anything not in Chinese or English
    zh-Hans: |-
      首次申请的基本材料（入境处可要求补充）
      近照
      旅行证件，以及香港身份证（如有）
      澳门或台湾居民：当地身份证；台湾居民另需户籍誊本
      持中国护照并居于海外者：当地居留证明
      中英文以外文件的核证译本
  mainland:
    id: DOC-1, GEN-5
    source: immd_ttps
    date: 2026-01-20
    en: |-
      For a Mainland resident
      A letter of consent from your work unit or the relevant authority
      Your Mainland identity card, if you have no travel document yet
      After approval: an exit-entry permit with the matching endorsement
    zh-Hans: |-
      内地居民另需
      工作单位或有关部门的同意书
      内地居民身份证（尚未有旅行证件时）
      获批后：往来港澳通行证及相应签注
  ttps_a:
    id: DOC-2
    source: immd_ttps
    date: 2026-01-20
    en: |-
      Top Talent Pass, Category A
      The tax assessment for the year's income
      For stock options: the employer's statement of their value
      For your own company: its audited accounts or profits tax return
    zh-Hans: |-
      高才通A类
      该年度收入的评税或完税证明
      如有股票期权：雇主出具的价值证明
      如有自有公司：经审计的财务报表或利得税报税表
  ttps_b_c:
    id: DOC-2, TTPS-8
    source: immd_ttps
    date: 2026-01-20
    en: |-
      Top Talent Pass, Categories B and C
      The bachelor's certificate and transcript
      Verification of the degree, by the university or a credential checker
      Proof of any work that you rely on
    zh-Hans: |-
      高才通B类及C类
      学士学位证书及成绩单
      院校或第三方机构出具的学历核证
      所申报工作经验的证明
  qmas:
    id: DOC-3
    source: immd_qmas
    date: 2026-01-20
    en: |-
      Quality Migrant Admission Scheme
      The documents in Part III of its guidance notes, which we have not checked
    zh-Hans: |-
      优才计划
      申请须知第III部所列的文件（我们未核对该清单）
  employment:
    id: DOC-3, EMP-8
    source: immd_gep
    date: 2026-01-20
    en: |-
      For a visa sponsored by an employer
      Proof of your qualifications and relevant work
      The contract or appointment letter, with the post, pay, benefits and term
      From the employer, unless exempt: business registration, financial evidence and company background
      From a company under 12 months old: a business plan
      For TechTAS: the employer's quota letter
    zh-Hans: |-
      由雇主担保的签证
      学历及相关工作经验证明
      列明职位、薪酬、福利和聘用期的合约或聘书
      雇主提供（获豁免者除外）：商业登记证、财务证明及公司背景资料
      成立不足12个月的公司：商业计划书
      科技人才入境计划：雇主的配额通知书
  iang:
    id: DOC-4
    source: immd_iang
    date: 2026-01-20
    en: |-
      IANG
      Your transcript, graduation certificate or a letter from the institution
      If an offer is needed: the contract and, unless the employer is exempt, its business registration and financial evidence
    zh-Hans: |-
      IANG
      成绩单、毕业证书或院校证明信
      如须先获聘用：合约，以及雇主的商业登记证和财务证明（获豁免者除外）
  cies:
    id: DOC-5, CIES-11
    source: immd_cies
    date: 2026-01-20
    en: |-
      New Capital Investment Entrant Scheme
      InvestHK's certificates on your net assets and on the investment
      A police certificate, no older than 6 months, for you and any adult partner
      With a PRC passport: proof of foreign permanent residence
    zh-Hans: |-
      新资本投资者入境计划
      投资推广署发出的净资产证明书及投资证明书
      本人及成年伴侣在6个月内取得的无犯罪记录证明
      持中国护照者：外国永久居留证明
  dependants:
    id: DOC-6
    source: immd_dependants
    date: 2026-01-20
    en: |-
      For each dependant's first application
      A photograph and a travel document
      Proof of the relationship, such as a marriage or birth certificate
      If they apply separately: your identity card, permission to stay, and proof of means and housing
    zh-Hans: |-
      每名受养人首次申请
      近照及旅行证件
      关系证明，例如结婚证或出生证明
      如另行申请：你的身份证、逗留许可，以及经济能力和住所证明
  renew_ttps_job:
    id: DOC-7
    source: immd_ttps
    date: 2026-01-20
    en: |-
      To renew a Top Talent Pass as an employee
      Your identity card, and your travel document with the latest landing slip and e-Visa
      The contract, and a stamped letter from the employer with your post, monthly pay and dates
      Any payslips, Mandatory Provident Fund records and tax papers
      From the employer, unless exempt: its registration and accounts
    zh-Hans: |-
      以受雇身份续签高才通
      香港身份证、旅行证件，以及最近的入境标签和电子签证
      雇佣合约，以及列明职位、月薪和受聘日期并盖章的雇主证明信
      工资单、强积金记录及税务文件（如有）
      雇主提供（获豁免者除外）：商业登记证及财务报表
  renew_ttps_business:
    id: DOC-8
    source: immd_ttps
    date: 2026-01-20
    en: |-
      To renew a Top Talent Pass on a business
      Your identity card, and your travel document with the latest landing slip and e-Visa
      Registration and incorporation documents, proof of ownership and any licences
      Accounts, tax papers, a company profile, the office lease, and contracts or invoices
      Provident fund records for local staff
      A company letter on capital and jobs, so far and for the next 3 years
    zh-Hans: |-
      以经营业务续签高才通
      香港身份证、旅行证件，以及最近的入境标签和电子签证
      商业登记及公司注册文件、股权证明和所需牌照
      财务报表、税务文件、公司简介、办公室租约，以及合同或发票
      本地雇员的强积金记录
      说明至今及未来3年投资额和职位的公司信函
  renew_job:
    id: DOC-9
    source: immd_gep
    date: 2026-01-20
    en: |-
      To renew on a job
      Your travel document and identity card
      The employer's letter with your post, monthly pay and dates
      With a new employer, or at a recent graduate's first IANG renewal: the employer's full set of papers
      For a top-tier renewal: last year's salaries tax assessment
    zh-Hans: |-
      以受雇身份续签
      旅行证件及香港身份证
      列明职位、月薪和受聘日期的雇主证明信
      已转换雇主，或应届毕业生首次续签IANG：雇主的全套文件
      申请顶尖人才类别：上一年度的薪俸税评税通知书
  renew_qmas:
    id: DOC-9
    source: immd_qmas
    date: 2026-01-20
    en: |-
      To renew under QMAS
      The documents in paragraphs 72 to 77 of its guidance notes, which we have not checked
    zh-Hans: |-
      续签优才
      申请须知第72至77段所列的文件（我们未核对该清单）
  renew_cies:
    id: DOC-5
    source: immd_cies
    date: 2026-01-20
    en: |-
      To renew under New CIES
      InvestHK's certificate that the portfolio was maintained
      A travel document valid for at least 3.5 years
      With a PRC passport: proof of foreign permanent residence
    zh-Hans: |-
      续签新资本投资者入境计划
      投资推广署确认一直维持投资的证明书
      有效期不少于3.5年的旅行证件
      持中国护照者：外国永久居留证明
  renew_dependant:
    id: DOC-6
    source: immd_dependants
    date: 2026-01-20
    en: |-
      To renew as a dependant
      Your travel document and identity card
      Your sponsor's travel document
      If your sponsor holds a Top Talent Pass: the declarations ID 481A and ID 481B
    zh-Hans: |-
      受养人续签
      本人的旅行证件及香港身份证
      担保人的旅行证件
      担保人持高才通的：声明书ID 481A及ID 481B
