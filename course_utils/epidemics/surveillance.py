"""What surveillance sees of an epidemic: some of the infections, late, and with noise."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammainc

from course_utils.epidemics.arguments import amounts_per_run, refuse

# The gamma distribution of delays has a standard deviation of half its mean.
DELAY_SHAPE = 4


def expected_reports(
    incidence: ArrayLike, reporting: ArrayLike = 1.0, delay: ArrayLike = 0.0
) -> np.ndarray:
    """Return the average number of reports on each day, in the shape of ``incidence``.

    Parameters
    ----------
    incidence : shape (days,) or (runs, days)
        New infections.
    reporting : scalar or one per run
        The share of infections ever reported.
    delay : scalar or one per run
        The mean days from infection to report. Delays are gamma distributed and rounded to
        whole days; reports that fall after the last day are not seen.

    Examples
    --------
    >>> expected_reports([100, 0, 0, 0, 0], reporting=0.5, delay=2).round().tolist()
    [1.0, 17.0, 19.0, 9.0, 3.0]
    """
    if np.ndim(incidence) not in (1, 2):
        raise ValueError(f"incidence has shape {np.shape(incidence)}; give (runs, days).")
    infections = np.atleast_2d(incidence)
    _, reporting, delay = amounts_per_run(
        incidence=infections.min(axis=1), reporting=reporting, delay=delay
    )
    refuse("reporting", reporting, reporting > 1, "give a share from 0 to 1")
    days = infections.shape[1]
    means, which = np.unique(delay, return_inverse=True)
    with np.errstate(divide="ignore"):  # with no delay, everything has arrived at once
        arrived = gammainc(DELAY_SHAPE, DELAY_SHAPE * (np.arange(days) + 0.5) / means[:, None])
    shares = np.diff(arrived, prepend=0)[which] * reporting[:, None]
    reports = np.zeros(shares.shape)
    for lag in np.flatnonzero(shares.any(axis=0)):
        reports[:, lag:] += shares[:, [lag]] * infections[:, : days - lag]
    return reports[0] if np.ndim(incidence) == 1 and len(reports) == 1 else reports


def noisy_counts(
    expected: ArrayLike, overdispersion: ArrayLike = 0.0, seed: int | np.random.Generator = 0
) -> np.ndarray:
    """Draw negative binomial counts with variance ``expected + overdispersion * expected**2``.

    ``expected`` has shape (days,) or (runs, days); ``overdispersion`` is a scalar or one per
    run. At 0 the counts are Poisson; at 0.04 large counts scatter by 20%.
    """
    if np.ndim(expected) not in (1, 2):
        raise ValueError(f"expected has shape {np.shape(expected)}; give (runs, days).")
    means = np.atleast_2d(expected)
    _, overdispersion = amounts_per_run(expected=means.min(axis=1), overdispersion=overdispersion)
    rng = np.random.default_rng(seed)
    # A Poisson count whose mean is itself gamma distributed is negative binomial.
    spread = np.maximum(overdispersion, 1e-12)[:, None]
    counts = rng.poisson(means * rng.gamma(1 / spread, spread, (len(spread), means.shape[1])))
    return counts[0] if np.ndim(expected) == 1 and len(counts) == 1 else counts


def observe(
    incidence: ArrayLike,
    reporting: ArrayLike = 1.0,
    delay: ArrayLike = 0.0,
    overdispersion: ArrayLike = 0.0,
    seed: int | np.random.Generator = 0,
) -> np.ndarray:
    """Turn new infections into reported counts: ``expected_reports``, then ``noisy_counts``.

    Examples
    --------
    >>> observe(np.full((3, 28), 50.0), reporting=0.2, delay=4, overdispersion=0.05).shape
    (3, 28)
    """
    return noisy_counts(expected_reports(incidence, reporting, delay), overdispersion, seed)
