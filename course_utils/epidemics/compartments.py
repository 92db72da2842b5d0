"""Compartment models as differential equations, solved for many runs at once."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from course_utils.checks import require_whole
from course_utils.epidemics.arguments import amounts_per_run

# A step spans at most this much of the fastest process: errors stay under 0.1% of the peak.
LONGEST_STEP = 0.25
FASTEST_RATE = 100.0


class Curves(NamedTuple):
    """People in each state, shape (runs, days + 1), and new infections, shape (runs, days).

    Column 0 of a state is the start. ``incidence[:, t]`` falls between columns t and t + 1.
    """

    susceptible: np.ndarray
    infectious: np.ndarray
    recovered: np.ndarray
    incidence: np.ndarray


def integrate(
    change: Callable[[np.ndarray, int], Sequence[np.ndarray]],
    start: ArrayLike,
    days: int,
    steps_per_day: int = 4,
) -> np.ndarray:
    """Solve any compartment model by the fourth-order Runge-Kutta method.

    Parameters
    ----------
    change
        ``change(state, day)`` returns each compartment's change per day.
    start : shape (compartments, runs)
    steps_per_day
        Four times the fastest rate in the model is ample.

    Returns
    -------
    shape (compartments, runs, days + 1)

    Examples
    --------
    >>> (ill,) = integrate(lambda state, day: -0.5 * state, [[100.0]], days=2)
    >>> ill.round(1).tolist()
    [[100.0, 60.7, 36.8]]
    """
    require_whole("days", days)
    require_whole("steps_per_day", steps_per_day)
    state, step = np.asarray(start, dtype=float), 1 / steps_per_day
    path = [state]
    for day in range(days):
        for _ in range(steps_per_day):
            first = np.asarray(change(state, day))
            second = np.asarray(change(state + step / 2 * first, day))
            third = np.asarray(change(state + step / 2 * second, day))
            fourth = np.asarray(change(state + step * third, day))
            state = state + step / 6 * (first + 2 * (second + third) + fourth)
        path.append(state)
    return np.moveaxis(np.array(path), 0, -1)


def solve_sir(
    beta: ArrayLike,
    gamma: ArrayLike,
    days: int,
    population: ArrayLike,
    initially_infected: ArrayLike = 1.0,
    initially_recovered: ArrayLike = 0.0,
    waning: ArrayLike = 0.0,
    forcing: ArrayLike | None = None,
) -> Curves:
    """Solve the SIR equations. All but ``days`` and ``forcing`` is a scalar or one per run.

    Parameters
    ----------
    beta, gamma
        Transmission and recovery rates per day; R0 is ``beta / gamma``. Rates per week
        work as well, and then ``days`` counts weeks.
    waning
        The rate at which the recovered become susceptible again.
    forcing : shape (days,) or (runs, days)
        What ``beta`` is multiplied by on each day.

    Examples
    --------
    >>> curves = solve_sir(beta=[0.4, 0.6], gamma=0.2, days=200, population=1000)
    >>> curves.infectious.shape, curves.incidence.sum(axis=1).round().tolist()
    ((2, 201), [796.0, 940.0])
    """
    require_whole("days", days)
    forcing = np.ones((1, days)) if forcing is None else np.atleast_2d(forcing)
    if forcing.ndim != 2 or forcing.shape[1] != days:
        raise ValueError(f"forcing has shape {forcing.shape}; give ({days},) or (runs, {days}).")
    beta, gamma, waning, population, infected, recovered, _ = amounts_per_run(
        beta=beta,
        gamma=gamma,
        waning=waning,
        population=population,
        initially_infected=initially_infected,
        initially_recovered=initially_recovered,
        forcing=forcing.min(axis=1),
    )
    if (population == 0).any() or (infected + recovered > population).any():
        raise ValueError(
            "population must be above 0 and hold initially_infected plus initially_recovered."
        )
    contact = beta[:, None] * forcing
    fastest = np.maximum(contact.max(axis=1), gamma + waning)
    if fastest.max() > FASTEST_RATE:
        raise ValueError(
            f"A rate of {fastest.max():g} per day is too fast to solve. Keep rates under "
            f"{FASTEST_RATE:g}, if need be by counting time in a shorter unit."
        )
    start = np.array([population - infected - recovered, infected, recovered, 0 * infected])
    # Runs are grouped by the step they need, so a fast one neither slows nor alters the rest.
    steps = 2 ** np.ceil(np.log2(np.maximum(fastest / LONGEST_STEP, 1))).astype(int)
    paths = np.empty((4, len(beta), days + 1))
    for count in np.unique(steps):
        runs = steps == count
        change = _sir(contact[runs] / population[runs, None], gamma[runs], waning[runs])
        paths[:, runs] = integrate(change, start[:, runs], days, count)
    return Curves(paths[0], paths[1], paths[2], incidence=np.diff(paths[3]))


def _sir(
    contact: np.ndarray, gamma: np.ndarray, waning: np.ndarray
) -> Callable[[np.ndarray, int], list[np.ndarray]]:
    contact_by_day = contact.T.copy()

    def change(state: np.ndarray, day: int) -> list[np.ndarray]:
        susceptible, infectious, recovered, _ever_infected = state
        infections = contact_by_day[day] * susceptible * infectious
        recoveries, losses = gamma * infectious, waning * recovered
        return [losses - infections, infections - recoveries, recoveries - losses, infections]

    return change
