"""Weekly counts as examples on a scale that makes large and small locations alike.

Every count is compared with an anchor, a steadied version of the location's latest count.
A row of features uses only that week and earlier ones.
"""

from typing import NamedTuple

import numpy as np
import scipy  # loads its slow signal module only on first use

from course_utils.epidemics.panels import near_new_year

#: How many of a location's latest weeks a model sees one by one.
WINDOW = 8
#: A zero where this many were due is a missed report, not the end of the disease.
MISSED_FROM = 10


class Examples(NamedTuple):
    """Features (..., features), targets (..., weeks ahead) and anchors, by week and location.

    A target that is not known is NaN. ``names`` labels the features.
    """

    x: np.ndarray
    y: np.ndarray
    anchor: np.ndarray
    names: list[str]

    def rows(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return x, y and weights that sum to 1, one row for each example with a known target.

        WIS adds up errors in people, so large counts weigh more; by the square root, so that
        a few peaks do not decide everything. Diseases change, so weights halve every three years.
        """
        usable = np.isfinite(self.y).any(axis=2)
        usable[: WINDOW // 2] = False
        age = np.arange(len(usable))[::-1, None]
        weights = (np.sqrt(self.anchor) * 0.5 ** (age / 156))[usable]
        return self.x[usable], self.y[usable], weights / weights.sum()


def to_change(counts: np.ndarray, anchor: np.ndarray) -> np.ndarray:
    """Express counts as changes from an anchor, on a fourth-root scale: 0.1 is about 10% up.

    Examples
    --------
    >>> to_change(np.array([49, 99, 109, 199]), anchor=100).round(2).tolist()
    [-0.64, 0.0, 0.1, 0.76]
    """
    return 4 * (((counts + 1) / anchor) ** 0.25 - 1)


def from_change(changes: np.ndarray, anchor: np.ndarray) -> np.ndarray:
    """Undo ``to_change``, for numbers, arrays or pandas tables.

    Examples
    --------
    >>> float(from_change(4.0, anchor=100))
    1599.0
    """
    return anchor * np.maximum(1 + changes / 4, 0) ** 4 - 1


def make_examples(
    counts: np.ndarray,
    time_of_year: np.ndarray,
    populations: np.ndarray | None = None,
    weeks: int = 4,
) -> Examples:
    """Describe each week of each location in ``counts`` (weeks, locations), and what followed.

    ``time_of_year`` runs from 0 to 1. A NaN or negative count is filled in as an input, and is
    never a target.
    """
    reported = np.where(counts >= 0, counts, np.nan)
    usual = np.sort([_lag(np.nan_to_num(reported), lag) for lag in range(1, 8)], axis=0)[3]
    missed = np.isnan(reported) | ((reported == 0) & (usual >= MISSED_FROM))
    filled = _fill_gaps(np.where(missed, np.nan, reported))
    # Adding 1 lets zeros be divided by. The median keeps a dump or a missed week off the anchor.
    level = filled + 1
    median = np.sort([level, _lag(level, 1), _lag(level, 2)], axis=0)[1]
    steady = level.clip(median / 2, median * 2) ** 0.25
    anchor = ((2 * steady + _lag(steady, 1) + median**0.25) / 4) ** 4
    size = np.log(anchor)
    share = np.sqrt(_lag(anchor, 1)) * ~missed + 1e-9

    def overall(values: np.ndarray) -> np.ndarray:
        return np.average(values, axis=1, weights=share, keepdims=True)

    logs = np.log(_fill_gaps(reported) + 1)
    zigzag = np.abs(logs - 2 * _lag(logs, 1) + _lag(logs, 2)).clip(max=3)
    noise = _fading_mean(zigzag, half_life=6)
    trimmed = np.log(level.clip(median / 3, median * 3))
    growth = overall(trimmed - _lag(trimmed, 1))
    own = [to_change(_lag(filled, lag), anchor).clip(-2, 2) for lag in range(WINDOW)]
    standing = {
        "noise": np.log(noise + 0.05) + 1,
        "against peak": (size - _fading_max(size, 0.01)).clip(min=-5) / 2 + 0.5,
        "against year": (size - np.log(_fading_mean(anchor, 52))).clip(-4, 4) / 2,
        "against quarter": (size - np.log(_fading_mean(anchor, 6))).clip(-3, 3),
    }
    rate = 0 * size if populations is None else size - np.log(populations)
    features = {
        **{f"own {lag}": change for lag, change in enumerate(own)},
        # A linear model cannot multiply, so it is handed the weeks again, discounted for noise.
        **{f"trusted {lag}": own[lag] * (1 - noise).clip(min=0) for lag in (0, 1, 3)},
        **{f"overall growth {lag}": 2 * _lag(growth, lag) for lag in range(6)},
        **standing,
        **{f"overall {name}": overall(values) for name, values in standing.items()},
        "against trough": (size + _fading_max(-size, 0.1)).clip(max=5) / 2 - 0.5,
        "against others": (rate - overall(rate)).clip(-2, 2),
        "missed lately": 2 * _fading_mean(missed, 1),
        "missed often": 5 * _fading_mean(missed, 13),
        "size": size.clip(max=9) / 2 - 2,
        "locations": np.log(min(counts.shape[1], 16)) / 2 - 1,
        "history": np.arange(len(counts))[:, None].clip(max=104) / 104,
        **_calendar(time_of_year[:, None], growth.cumsum(axis=0)),
    }
    x = np.stack(np.broadcast_arrays(*features.values()), axis=-1, dtype="float32")
    padded = np.vstack([reported, np.full((weeks, counts.shape[1]), np.nan)])
    future = np.stack([padded[ahead : ahead + len(counts)] for ahead in range(1, weeks + 1)], -1)
    future[np.isnan(reported)] = np.nan
    y = to_change(future, anchor[..., None]).astype("float32")
    return Examples(x, y, anchor, list(features))


def _calendar(time_of_year: np.ndarray, curve: np.ndarray) -> dict[str, np.ndarray]:
    """The date, and the yearly cycle that the overall log ``curve`` has shown so far."""
    turn, week = np.exp(2j * np.pi * time_of_year), np.arange(len(curve))[:, None]
    swing = np.cumsum((curve - _fading_mean(curve, 18)) / turn, axis=0) / (week + 26)
    # Half a year of data says nothing about seasons; the cycle counts in full after 18 months.
    cycle = 2 * swing * turn * ((week - 26) / 52).clip(0, 1)
    return {
        "date cos": turn.real,
        "date sin": turn.imag,
        "cycle height": cycle.real,
        "cycle fall": cycle.imag,
        **{f"new year {week:+}": near_new_year(time_of_year, week) for week in (-4, -2, 0, 2)},
    }


def _fill_gaps(values: np.ndarray) -> np.ndarray:
    """Repeat the latest count through a gap. Weeks before the first count repeat that one."""
    known = np.isfinite(values)
    rows = np.where(known, np.arange(len(values))[:, None], known.argmax(axis=0))
    latest = np.maximum.accumulate(rows)
    return np.nan_to_num(np.take_along_axis(values, latest, axis=0))


def _lag(values: np.ndarray, weeks: int) -> np.ndarray:
    return values[(np.arange(len(values)) - weeks).clip(min=0)]


def _fading_mean(values: np.ndarray, half_life: float) -> np.ndarray:
    fade = [1, -(0.5 ** (1 / half_life))]
    return (
        scipy.signal.lfilter([1], fade, values, axis=0)
        / scipy.signal.lfilter([1], fade, np.ones(len(values)))[:, None]
    )


def _fading_max(values: np.ndarray, weekly_fall: float) -> np.ndarray:
    slope = weekly_fall * np.arange(len(values))[:, None]
    return np.maximum.accumulate(values + slope) - slope
