"""The rule engine needs no model, network or stack. `Profile.model_json_schema()` describes every field."""

from datetime import date

from moot_teams.consulting.eligibility import Profile, assess, render

profile = Profile(bachelor_university="浙大", work_months_last_5y=32)
assessment = assess(profile, today=date(2026, 12, 15), language="en")  # or zh-Hans, zh-Hant
print(assessment.near_misses[0].text)  # ... You need 4 months more of qualifying work.
print(render(assessment))  # Markdown for the client; checklists=True adds the documents
