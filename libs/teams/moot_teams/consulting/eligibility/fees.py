"""The government's fees for the family."""

from .assessment import Fees
from .case import Case


def family_fees(case: Case) -> Fees:
    table, profile = case.rules.general.fees, case.profile
    people = 1 + bool(profile.accompanying_spouse) + (profile.accompanying_children or 0)
    family_known = profile.accompanying_spouse is not None and profile.accompanying_children is not None
    total = people * (table.application + table.issuance)
    text = case.join(
        case.say(case.wording.family_total, people=people, total=total),
        "" if family_known else case.say(case.wording.family_unknown),
        table.state(case.language),
    )
    return Fees(
        **dict(case.cite(table, text)),
        people=people,
        family_known=family_known,
        application_hkd=people * table.application,
        issuance_hkd=people * table.issuance,
        total_hkd=total,
    )
