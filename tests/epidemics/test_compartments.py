import numpy as np
import pytest
from scipy.integrate import solve_ivp

from course_utils.epidemics.compartments import integrate, solve_sir


def scipy_sir(beta, gamma, waning, forcing, start):
    def change(time, state, rate):
        s, i, r, _ = state
        new = rate * s * i / sum(start)
        return [waning * r - new, new - gamma * i, gamma * i - waning * r, new]

    path = [np.array(start, dtype=float)]
    for factor in forcing:
        day = solve_ivp(change, (0, 1), path[-1], args=(beta * factor,), rtol=1e-9, atol=1e-9)
        path.append(day.y[:, -1])
    return np.transpose(path)


@pytest.mark.parametrize(
    ("beta", "gamma", "waning", "swing"),
    [(0.25, 0.1, 0, 0), (0.5, 0.1, 0, 0), (4, 0.5, 0, 0), (0.1, 3, 0, 0), (0.6, 0.2, 0.05, 0.5)],
)
def test_agrees_with_scipy_to_a_thousandth_of_the_peak(beta, gamma, waning, swing):
    forcing = 1 + swing * np.sin(np.arange(120) / 9)
    s, i, r, ever = scipy_sir(beta, gamma, waning, forcing, [1e6 - 101, 1, 100, 0])
    curves = solve_sir(beta, gamma, 120, 1e6, 1, 100, waning, forcing)
    for ours, theirs in zip(curves, [s, i, r, np.diff(ever)], strict=True):
        np.testing.assert_allclose(ours[0], theirs, rtol=0, atol=1e-3 * theirs.max())


def test_a_run_does_not_depend_on_the_others():
    betas, sizes = [0.2, 3.0, 0.7], [100, 1e4, 1e6]
    together = solve_sir(betas, 0.1, 50, sizes)
    for run, (beta, size) in enumerate(zip(betas, sizes, strict=True)):
        alone = solve_sir(beta, 0.1, 50, size)
        np.testing.assert_array_equal(together.infectious[run], alone.infectious[0])


def test_people_are_conserved_and_never_negative():
    beta, gamma, waning = np.random.default_rng(0).lognormal(-1.5, 1.2, (3, 200))
    curves = solve_sir(beta, gamma, 60, 500, waning=waning)
    np.testing.assert_allclose(sum(curves[:3]), 500)
    assert min(part.min() for part in curves) >= 0


def test_forcing_may_differ_by_run():
    curves = solve_sir(0.5, 0.1, 3, 1000, forcing=[[1, 0, 1], [0, 1, 1]])
    assert (curves.incidence > 0).tolist() == [[True, False, True], [False, True, True]]


def test_integrate_solves_a_model_of_ones_own():
    first, second = integrate(lambda y, day: [-y[0], y[0] - y[1]], [[1.0], [0.0]], days=5)
    time = np.arange(6)
    np.testing.assert_allclose(first[0], np.exp(-time), atol=1e-4)
    np.testing.assert_allclose(second[0], time * np.exp(-time), atol=1e-4)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"beta": -1}, "beta is -1"),
        ({"gamma": np.nan}, "gamma is nan"),
        ({"beta": [1, 2, 3], "gamma": [1, 2]}, "gamma has shape"),
        ({"beta": 1e9}, "too fast"),
        ({"days": 2.5}, "days is 2.5"),
        ({"initially_infected": 101}, "population must"),
        ({"forcing": [1, 1]}, "forcing has shape"),
        ({"forcing": [1, 1, -1]}, "forcing is -1"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        solve_sir(**{"beta": 0.5, "gamma": 0.1, "days": 3, "population": 100, **change})
