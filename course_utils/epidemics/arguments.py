"""Checks of the simulators' arguments, each of which is one number or one for each run."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def per_run(name: str, value: Any, runs: int, none_means: Any = None) -> np.ndarray:
    """Return ``value`` as a float for each run."""
    try:
        values = np.asarray(value)
        if values.dtype == object:  # NumPy alone would turn None into NaN
            values = np.vectorize(lambda one: float(none_means if one is None else one))(values)
        values = values.astype(float)
    except (TypeError, ValueError):
        raise ValueError(f"{name} is {value!r}; give a number, or one for each run.") from None
    if values.shape not in {(), (runs,)}:
        raise ValueError(
            f"{name} has shape {values.shape} but runs is {runs}; give one number, "
            "or a list with one for each run."
        )
    return np.broadcast_to(values, runs)


def whole_per_run(name: str, value: ArrayLike, runs: int, at_least: int) -> np.ndarray:
    """Return ``value`` as a whole number, ``at_least`` or more, for each run."""
    values = per_run(name, value, runs)
    whole = np.isfinite(values) & (values == np.round(values)) & (values >= at_least)
    refuse(name, values, ~whole, f"give a whole number, {at_least} or more")
    return values


def amounts_per_run(**amounts: ArrayLike) -> list[np.ndarray]:
    """Return each amount, finite and 0 or more, for as many runs as the longest has."""
    runs = max(len(np.atleast_1d(value)) for value in amounts.values())
    arrays = []
    for name, value in amounts.items():
        # A lone series gives an amount of length 1, which serves every run.
        values = per_run(name, np.squeeze(value) if np.shape(value) == (1,) else value, runs)
        refuse(name, values, ~np.isfinite(values) | (values < 0), "give finite numbers, 0 or more")
        arrays.append(values)
    return arrays


def refuse(name: str, values: np.ndarray, wrong: np.ndarray, remedy: str) -> None:
    """Raise ValueError for the first of ``values`` that is marked ``wrong``, if any is."""
    if wrong.any():
        run = wrong.argmax()
        where = "" if wrong.all() else f" in run {run}"
        raise ValueError(f"{name} is {values[run]:.15g}{where}; {remedy}.")
