"""How far a pass rate can be trusted. The unit is the case: its repeats share its difficulty, so they count as one."""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean, pvariance

_Z = NormalDist().inv_cdf(0.975)


def interval(rate: float, count: int) -> tuple[float, float]:
    """Wilson's, at 95%. For a mean of cases' own rates it errs on the wide side."""
    added = _Z**2 / count
    centre, reach = rate + added / 2, math.sqrt(added * rate * (1 - rate) + added**2 / 4)
    return max((centre - reach) / (1 + added), 0), min((centre + reach) / (1 + added), 1)


def interval_of_difference(differences: Sequence[float]) -> tuple[float, float]:
    """At 95%, of their mean. One case is added on each side (Bonett and Price), so that few cases prove little."""
    padded = [*differences, -1, 1]
    centre, reach = fmean(padded), _Z * math.sqrt(pvariance(padded) / len(padded))
    return max(centre - reach, -1), min(centre + reach, 1)


def chance_of(worse: int, better: int) -> float:
    """Of this many worse cases or more, between two that are equally good: the exact sign test."""
    changed = worse + better
    return float(sum(math.comb(changed, count) for count in range(worse, changed + 1)) / 2**changed)
