import numpy as np
import pytest
from scipy import stats

from course_utils.epidemics.surveillance import expected_reports, noisy_counts, observe


def test_by_default_every_infection_is_expected_on_its_own_day():
    np.testing.assert_array_equal(expected_reports([3, 0, 7]), [3, 0, 7])


def test_each_run_gets_its_share_after_its_mean_delay_and_nothing_before():
    pulse = np.zeros((3, 80))
    pulse[:, 10] = 1000
    reports = expected_reports(pulse, reporting=[1, 0.5, 0.1], delay=[7, 0, 3])
    np.testing.assert_allclose(reports.sum(axis=1), [1000, 500, 100])
    np.testing.assert_allclose(reports @ np.arange(80) / [1000, 500, 100], [17, 10, 13], atol=0.01)
    assert not reports[:, :10].any()


def test_counts_are_poisson_or_negative_binomial():
    counts = noisy_counts(np.full(50_000, 20.0), overdispersion=[0, 0.25])
    for row, law in zip(counts, [stats.poisson(20), stats.nbinom(4, 4 / 24)], strict=True):
        below = (row[:, None] <= np.arange(60)).mean(axis=0)
        np.testing.assert_allclose(below, law.cdf(np.arange(60)), atol=0.01)


def test_the_seed_decides_the_counts():
    first, again, other = (observe(np.full(30, 90), 0.5, 2, 0.1, seed) for seed in (1, 1, 2))
    assert first.shape == (30,) and first.dtype.kind == "i"
    assert (first == again).all() and (first != other).any()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"reporting": 20}, "share from 0 to 1"),
        ({"delay": -1}, "delay is -1"),
        ({"overdispersion": -1}, "overdispersion is -1"),
        ({"incidence": [1, np.nan]}, "incidence is nan"),
        ({"incidence": 5}, "incidence has shape"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        observe(**{"incidence": [1, 2], **change})
