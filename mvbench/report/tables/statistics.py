"""Ranks and tests across datasets (Demšar, JMLR 2006), and intervals from paired subsamples.

The functions take merits: datasets in rows, methods in columns, higher is better, NaN for a failed cell.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from mvbench.arrays import Array

ALPHA = 0.05
FRIEDMAN_LEAST = 3
"""The fewest datasets, and the fewest methods, for a Friedman test."""


def ranks(merits: pd.DataFrame) -> pd.DataFrame:
    """Return each dataset's ranks from 1. Ties share their mean rank, and a failed cell comes last."""
    return merits.rank(axis=1, ascending=False, na_option="bottom")


def wins(merits: pd.DataFrame) -> pd.DataFrame:
    """Return the number of datasets on which the row's method ranks above the column's."""
    R = ranks(merits).to_numpy()
    return pd.DataFrame((R[:, :, None] < R[:, None, :]).sum(axis=0), merits.columns, merits.columns)


@dataclass(frozen=True)
class Friedman:
    statistic: float
    p: float
    critical_difference: float
    """Nemenyi's: mean ranks that are farther apart differ at the level ALPHA."""


def friedman(merits: pd.DataFrame) -> Friedman | None:
    """Return the chi-squared test that all methods rank alike, or None if there is too little to test."""
    n, k = merits.shape
    R = ranks(merits).to_numpy()
    if min(n, k) < FRIEDMAN_LEAST or np.ptp(R) == 0:
        return None
    from scipy import stats

    test = stats.friedmanchisquare(*R.T)
    q = stats.studentized_range.ppf(1 - ALPHA, k, np.inf)
    return Friedman(float(test.statistic), float(test.pvalue), float(q * np.sqrt(k * (k + 1) / (12 * n))))


def holm(p: Array) -> Array:
    """Return p-values corrected for their number by Holm's step-down rule."""
    order, corrected = np.argsort(p), np.empty(len(p))
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(corrected, 1)


def signed_rank_p(differences: Array) -> float:
    """Return the exact two-sided p-value of Wilcoxon's test. Zeros and NaN are left out.

    SciPy's exact method does not allow for tied differences, and its permutation test is slow for many pairs.
    """
    d = differences[np.abs(differences) > 0]
    doubled = (2 * pd.Series(np.abs(d)).rank()).to_numpy(int)
    chance = np.ones(1)  # of each value of twice the sum of the positive ranks
    for rank in doubled:
        chance = (np.pad(chance, (0, rank)) + np.pad(chance, (rank, 0))) / 2
    smaller = min(doubled[d > 0].sum(), doubled[d < 0].sum())
    return min(1.0, 2 * float(chance[: smaller + 1].sum()))


def pairs(merits: pd.DataFrame, focus: str = "") -> pd.DataFrame:
    """Return method, rival, wins, ties, losses, p and p_holm for every pair, in the order of the columns.

    With a focus, only its pairs are tested and corrected for, and it is the method in each.
    """
    won, rows, labels = wins(merits), [], merits.columns
    for a, b in [(focus, rival) for rival in labels if rival != focus] if focus else combinations(labels, 2):
        p = signed_rank_p((merits[a] - merits[b]).round(9).to_numpy())  # equal differences must tie
        rows.append((a, b, won.at[a, b], len(merits) - won.at[a, b] - won.at[b, a], won.at[b, a], p))
    frame = pd.DataFrame(rows, columns=["method", "rival", "wins", "ties", "losses", "p"])
    return frame.assign(p_holm=holm(frame.p.to_numpy()))


def datasets_needed(n_methods: int, *, has_focus: bool = False) -> int:
    """Return the fewest datasets on which winning them all is significant after correcting for the pairs tested."""
    n_pairs = n_methods - 1 if has_focus else n_methods * (n_methods - 1) // 2
    return int(np.log2(2 * n_pairs / ALPHA)) + 1


def half_width(values: Array, share: float) -> float:
    """Return half the 95% interval of the mean of scores on R subsamples, each a ``share`` of one dataset.

    Subsamples overlap, so s² / R would shrink to nothing with more runs. The delete-d jackknife (Shao and Wu,
    1989) gives the variance that comes from the dataset itself, s² share / (1 - share); the two are added.
    """
    from scipy.special import stdtrit

    runs = len(values)
    variance = np.var(values, ddof=1) * (1 / runs + share / (1 - share))
    return float(stdtrit(runs - 1, 1 - ALPHA / 2) * np.sqrt(variance))
