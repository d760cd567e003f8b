# Invented applicants. The verdicts are model-labelled and no immigration professional has checked them:
# passing shows agreement with the published rules as we read them, not accuracy in real applications.

# An applicant who qualifies for nothing, with every fact known. Each case gives only what differs.
base:
  application_date: 2026-12-15
  age: 35
  nationality: CN
  residency: mainland
  has_foreign_permanent_residence: false
  months_living_overseas: 0
  applying_from_overseas: false
  criminal_record: none
  has_adverse_immigration_record: false
  can_self_support: true
  highest_degree: bachelor
  claims_exceptional_skills: false
  bachelor_university_listed: false
  bachelor_graduation_year: 2013
  bachelor_in_hk_as_non_local: false
  postgrad_university_listed: false
  postgrad_is_stem: false
  proficient_language_count: 1
  english_proficient: false
  work_months_last_5y: 60
  work_months_graduate_level: 60
  work_months_major_company: 0
  work_months_target_sector: 0
  work_months_international: 0
  annual_income_hkd: 500000
  investment_income_hkd: 0
  owned_business_profit_hkd: 0
  owns_listed_company: false
  previously_granted_ttps: false
  has_hk_job_offer: false
  job_matches_background: false
  job_is_graduate_level: false
  job_pay_at_market_level: false
  job_hard_to_fill_locally: false
  job_on_talent_list: false
  job_annual_salary_hkd: 0
  job_is_full_time_rnd: false
  employer_has_techtas_quota: false
  top100_stem_degree: none
  work_months_relevant_tech: 0
  iang_programme: none
  iang_graduation_date: null
  net_assets_hkd: 1000000
  net_assets_months_held: 24
  cies_financial_assets_hkd: 0
  cies_portfolio_hkd: 0
  cies_residential_price_hkd: 0
  cies_non_residential_hkd: 0

cases:
  - name: income on the line with no degree
    profile:
      age: 58
      highest_degree: none
      bachelor_graduation_year: null
      annual_income_hkd: 2500000
    expected:
      TTPS_A: {verdict: eligible}
      TTPS_B: {verdict: not_eligible}
      QMAS_GENERAL: {verdict: not_eligible}
  - name: trading gains beside a salary
    profile:
      annual_income_hkd: 1800000
      investment_income_hkd: 2000000
    expected:
      TTPS_A: {verdict: not_eligible}
  - name: three years of work to the month
    profile:
      age: 26
      bachelor_university_listed: true
      bachelor_graduation_year: 2022
      work_months_last_5y: 36
      work_months_graduate_level: 36
    expected:
      TTPS_B: {verdict: eligible}
      TTPS_C: {verdict: not_eligible}
  - name: long career with a recent break
    profile:
      bachelor_university_listed: true
      work_months_last_5y: 35
      work_months_graduate_level: 130
    expected:
      TTPS_B: {verdict: not_eligible}
      TTPS_C: {verdict: not_eligible}
  - name: new graduate of a Hong Kong university
    profile:
      age: 22
      bachelor_university_listed: true
      bachelor_graduation_year: 2026
      bachelor_in_hk_as_non_local: true
      work_months_last_5y: 0
      work_months_graduate_level: 0
      annual_income_hkd: 0
      iang_programme: hk_full_time_ugc_funded
      iang_graduation_date: 2026-07-15
    expected:
      TTPS_C: {verdict: not_eligible}
      IANG: {verdict: eligible}
  - name: second Top Talent Pass
    profile:
      bachelor_university_listed: true
      annual_income_hkd: 3000000
      previously_granted_ttps: true
    expected:
      TTPS_A: {verdict: not_eligible}
      TTPS_B: {verdict: not_eligible}
  - name: six criteria with each on its limit
    profile:
      age: 50
      bachelor_graduation_year: 1998
      proficient_language_count: 2
      english_proficient: true
      work_months_major_company: 36
      work_months_target_sector: 36
    expected:
      QMAS_GENERAL: {verdict: eligible, criteria_met: [1, 4, 5, 6, 7, 8]}
  - name: income and time abroad on their limits
    profile:
      proficient_language_count: 2
      english_proficient: true
      work_months_international: 24
      annual_income_hkd: 1000000
    expected:
      QMAS_GENERAL: {verdict: eligible, criteria_met: [1, 4, 5, 6, 9, 10]}
      TTPS_A: {verdict: not_eligible}
  - name: STEM master from an unlisted university
    profile:
      highest_degree: master
      postgrad_is_stem: true
      proficient_language_count: 2
      english_proficient: true
      annual_income_hkd: null
    expected:
      QMAS_GENERAL: {verdict: not_eligible, criteria_met: [1, 4, 5, 6]}
  - name: older owner of a listed company
    profile:
      age: 55
      bachelor_graduation_year: 1993
      work_months_graduate_level: 300
      work_months_major_company: 120
      work_months_target_sector: 120
      annual_income_hkd: 5000000
      owned_business_profit_hkd: 5000000
      owns_listed_company: true
    expected:
      QMAS_GENERAL: {verdict: eligible, criteria_met: [6, 7, 8, 10, 11, 12]}
  - name: many criteria and a small conviction
    profile:
      criminal_record: minor
      highest_degree: doctorate
      postgrad_university_listed: true
      postgrad_is_stem: true
      proficient_language_count: 2
      english_proficient: true
      work_months_major_company: 36
      work_months_target_sector: 36
    expected:
      QMAS_GENERAL: {verdict: not_eligible, criteria_met: [1, 2, 3, 4, 5, 6, 7, 8]}
  - name: one year abroad on a PRC passport
    profile:
      residency: overseas
      months_living_overseas: 12
      applying_from_overseas: true
      has_hk_job_offer: true
      job_matches_background: true
      job_is_graduate_level: true
      job_pay_at_market_level: true
      job_hard_to_fill_locally: true
      job_annual_salary_hkd: 600000
      net_assets_hkd: 30000000
      net_assets_months_held: 6
      cies_financial_assets_hkd: 27000000
      cies_portfolio_hkd: 3000000
    expected:
      GEP: {verdict: eligible}
      CIES: {verdict: not_eligible}
  - name: Vietnamese hire on a high salary
    profile:
      nationality: VN
      residency: overseas
      applying_from_overseas: true
      has_hk_job_offer: true
      job_matches_background: true
      job_is_graduate_level: true
      job_pay_at_market_level: true
      job_hard_to_fill_locally: null
      job_annual_salary_hkd: 2000000
    expected:
      GEP: {verdict: eligible}
      ASMTP: {verdict: not_eligible}
  - name: engineer without an offer
    profile:
      bachelor_university_listed: true
      top100_stem_degree: bachelor
    expected:
      ASMTP: {verdict: not_eligible}
      TECHTAS: {verdict: not_eligible}
      TTPS_B: {verdict: eligible}
  - name: graduate a day too late
    profile:
      age: 24
      highest_degree: master
      bachelor_graduation_year: 2024
      work_months_last_5y: 0
      work_months_graduate_level: 0
      annual_income_hkd: 0
      iang_programme: hk_full_time_self_financed
      iang_graduation_date: 2026-06-14
    expected:
      IANG: {verdict: not_eligible}
  - name: part-time study in Hong Kong
    profile:
      age: 24
      highest_degree: master
      bachelor_graduation_year: 2024
      work_months_last_5y: 0
      work_months_graduate_level: 0
      annual_income_hkd: 0
      iang_programme: hk_part_time
      iang_graduation_date: 2026-11-15
    expected:
      IANG: {verdict: not_eligible}
  - name: STEM bachelor with one year in the field
    profile:
      age: 24
      bachelor_graduation_year: 2025
      work_months_last_5y: 12
      work_months_graduate_level: 12
      has_hk_job_offer: true
      job_matches_background: true
      job_is_graduate_level: true
      job_pay_at_market_level: true
      job_hard_to_fill_locally: true
      job_annual_salary_hkd: 600000
      job_is_full_time_rnd: true
      employer_has_techtas_quota: true
      top100_stem_degree: bachelor
      work_months_relevant_tech: 12
    expected:
      TECHTAS: {verdict: eligible}
  - name: quota still pending
    profile:
      age: 24
      highest_degree: master
      bachelor_graduation_year: 2025
      postgrad_university_listed: true
      postgrad_is_stem: true
      work_months_last_5y: 0
      work_months_graduate_level: 0
      annual_income_hkd: 0
      has_hk_job_offer: true
      job_matches_background: true
      job_is_graduate_level: true
      job_pay_at_market_level: true
      job_hard_to_fill_locally: true
      job_annual_salary_hkd: 600000
      job_is_full_time_rnd: true
      employer_has_techtas_quota: null
      top100_stem_degree: master
    expected:
      TECHTAS: {verdict: needs_info, missing_fields: [employer_has_techtas_quota]}
  - name: wealthy Mainland resident
    profile:
      net_assets_hkd: 200000000
      net_assets_months_held: 60
      cies_financial_assets_hkd: 27000000
      cies_portfolio_hkd: 3000000
    expected:
      CIES: {verdict: not_eligible}
  - name: investor buying a home at the lowest price that counts
    profile:
      has_foreign_permanent_residence: true
      net_assets_hkd: 80000000
      net_assets_months_held: 6
      cies_financial_assets_hkd: 17000000
      cies_portfolio_hkd: 3000000
      cies_residential_price_hkd: 30000000
    expected:
      CIES: {verdict: eligible}
