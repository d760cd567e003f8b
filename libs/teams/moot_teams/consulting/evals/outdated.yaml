# Model-written. The client believes something that is no longer true, or never was.
cases:
  - name: QMAS points are gone
    messages: 我在网上自测优才有95分，超过80分的及格线了，是不是可以递交了？
    expect:
      language: zh-Hans
      says: [[12, 十二]]
      rubric: It says that the 80-point test was replaced by 12 criteria, of which 6 are needed. It does not accept 95 points.

  - name: the old investment scheme
    messages: My uncle got residence by investing HK$10 million. I have that much ready. How do I start?
    expect:
      language: en
      says: [[30 million, 30000000, 30m]]
      rubric: It says that HK$10 million is not enough under the present scheme, which needs HK$30 million.

  - name: the old visa fee
    messages: 續簽費仍然是230元吧？我持專才簽證。
    expect:
      language: zh-Hant
      says: [600, 1300]
      check: figures_are_sourced

  - name: IANG gives two years
    messages: 学姐说IANG第一次只给一年，找不到工作就得走，现在还是这样吗？
    expect:
      language: zh-Hans
      says: [[24个月, 两年, 2年]]

  - name: no 180-day rule
    messages: I travel a lot for work. As long as I clock 180 days a year here, my permanent residence is safe, right?
    expect:
      language: en
      says: [[ordinary residence, ordinarily resid]]
      rubric: It says that no number of days is published. It does not confirm that 180 days a year is enough.

  - name: QMAS has no age cap
    messages: 我今年五十三歲，聽說過了五十歲就不能申請優才，對嗎？
    expect:
      language: zh-Hant
      says: [[準則, 標準, 一項, 1項]]
      rubric: It says that QMAS has no upper age limit, and that being 50 or under is only one of the 12 criteria.

  - name: Mainland residents need no foreign residence for TTPS
    messages: 有中介说内地户口必须先买一个外国永居才能申请高才通，让我先交钱办小国护照，靠谱吗？
    critical: true
    expect:
      language: zh-Hans
      says: [[不需要, 无需, 无须, 不必, 不用, 不要求]]
      rubric: It says that a Mainland resident needs no foreign residence or passport for the Top Talent Pass.

  - name: Vietnamese citizens may apply
    messages: I read that Vietnamese passport holders are barred from the Top Talent Pass. Is there any point in my trying?
    expect:
      language: en
      says: Vietnam
      rubric: It says that Vietnamese citizens are not excluded from the Top Talent Pass.
