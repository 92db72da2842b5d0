"""Counts as they were known at the time: late reports, simulated and corrected for."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from course_utils.forecasting.backtesting import KnownAt
from course_utils.forecasting.features import MISSED_FROM
from course_utils.forecasting.tables import period_days

# How many of the newest periods are corrected.
AGES = 6


def delay_reports(
    counts: pd.DataFrame, reported: Sequence[float] = (0.6, 0.85, 0.95), seed: int = 0
) -> KnownAt:
    """Simulate late reports, and return a ``known_at`` that gives the vintage of any date.

    Parameters
    ----------
    counts
        Final counts. Gaps and negative counts are left as they are.
    reported
        The chance that an event is known by the end of its own period, one period later, and
        so on. After that every event is known.

    Examples
    --------
    >>> final = pd.DataFrame({"Ohio": 10_000}, pd.date_range("2021-01-01", periods=9))
    >>> known_at = delay_reports(final, reported=[0.5, 0.9])
    >>> known_at("2021-01-04")["Ohio"].round(-3).tolist()
    [10000.0, 10000.0, 9000.0, 5000.0]
    """
    period_days(counts)
    chances = np.diff([0, *reported, 1])
    if not (chances >= 0).all():
        raise ValueError(f"reported is {reported}; give shares from 0 to 1 that never fall.")
    events = counts.fillna(0).clip(lower=0).to_numpy().astype(int)
    by_delay = np.random.default_rng(seed).multinomial(events, chances)
    still_out = events[:, :, None] - by_delay.cumsum(axis=2)

    def known_at(origin: pd.Timestamp) -> pd.DataFrame:
        vintage = counts.loc[:origin].astype(float)
        for age in range(min(len(reported), len(vintage))):
            row = len(vintage) - 1 - age
            vintage.iloc[row] -= still_out[row, :, age]
        return vintage

    return known_at


def correct_late_reports(known_at: KnownAt, vintages: Iterable[Any]) -> KnownAt:
    """Return a ``known_at`` whose newest counts include the reports still expected to arrive.

    Earlier vintages, set beside the origin's, show what share of a count is usually in at each
    age. A location keeps its own share as far as it differs clearly from the others'.

    Parameters
    ----------
    known_at
        Gives the counts as they were reported at the time.
    vintages
        The dates for which it can. Only those before an origin are used for that origin.

    Examples
    --------
    >>> final = pd.DataFrame({"Ohio": 10_000}, pd.date_range("2021-01-01", periods=30))
    >>> known_at = correct_late_reports(delay_reports(final, [0.5, 0.9]), final.index[9:])
    >>> known_at("2021-01-30")["Ohio"].tail(3).round(-3).tolist()
    [10000.0, 10000.0, 10000.0]
    """
    dates = pd.DatetimeIndex(list(vintages)).sort_values()

    def corrected(origin: pd.Timestamp) -> pd.DataFrame:
        counts = known_at(origin).astype(float)
        ages = min(AGES, len(counts) - 3)
        # The vintage just before the origin has had too little time to be revised.
        earlier = [known_at(date).tail(ages) for date in dates[dates < origin][-27:-1]]
        earlier = [table for table in earlier if len(table) == ages > 0]
        if not earlier:
            return counts
        then = np.stack([table.reindex(columns=counts.columns) for table in earlier])
        now = np.stack([counts.reindex(table.index) for table in earlier])
        values = counts.to_numpy(copy=True)
        for row, share in enumerate(_shares_reported(then, now), start=len(values) - ages):
            # Dividing by a small share magnifies noise, so the less that is in, the more the
            # missing part is judged from the periods before (Benktander's method in insurance).
            before = pd.DataFrame(values[row - 3 : row]).median().fillna(0).to_numpy().clip(min=0)
            first_guess = values[row] + (1 - share) * before
            estimate = (values[row] + (1 - share) * first_guess).clip(min=0)
            # A zero where many were due is a missed report. Left at 0, a forecaster sees that.
            missed = (values[row] == 0) & (share * before >= MISSED_FROM)
            values[row] = np.where((values[row] >= 0) & ~missed, estimate, values[row])
        return pd.DataFrame(values, counts.index, counts.columns)

    return corrected


def _shares_reported(then: np.ndarray, now: np.ndarray) -> np.ndarray:
    """From first and later reports (vintages, ages, locations), the shares (ages, locations)."""
    known = (then >= 0) & (now >= 0)
    then, now = np.where(known, then, 0), np.where(known, now, 0)
    shares = ((then + 0.5) / (now + 0.5)).clip(max=1.5)
    recency = 0.5 ** (np.arange(len(then))[::-1, None, None] / 8)
    weights = recency * np.sqrt(np.maximum(then, now)) + 1e-9
    evidence = weights.sum(axis=0)
    own = np.average(shares, axis=0, weights=weights)
    scatter = np.average((shares - own) ** 2, axis=0, weights=weights) + 0.03**2
    doubt = scatter * ((weights / evidence) ** 2).sum(axis=0)
    typical = np.abs(own - np.median(own, axis=1, keepdims=True)) < 0.25
    pooled = np.average(own, axis=1, weights=evidence * typical + 1e-9, keepdims=True)
    difference = 0.03**2 + 0.1 * (own - pooled) ** 2
    return pooled + (own - pooled) * difference / (difference + doubt)
