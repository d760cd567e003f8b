"""One file for each scheme. The figures are in `data/rules.yaml`; these files say how they combine."""

from ..case import Case
from ..checks import Finding
from . import cies, employment, iang, qmas, techtas, ttps


def examine(case: Case) -> list[Finding]:
    return [
        ttps.category_a(case),
        ttps.category_b(case),
        ttps.category_c(case),
        qmas.general_test(case),
        employment.gep(case),
        employment.asmtp(case),
        iang.graduate(case),
        techtas.technologist(case),
        cies.investor(case),
    ]
