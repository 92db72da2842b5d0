"""Learns from simulations what data say about the parameters that made them."""

from collections.abc import Callable
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import log_softmax, softmax

from course_utils.backend import keras
from course_utils.checks import require_whole
from course_utils.inference import mixture, networks
from course_utils.inference.familiarity import Familiarity, UnfamiliarData
from course_utils.inference.likelihood import CountLikelihood
from course_utils.inference.priors import Prior

Examples = tuple[np.ndarray, np.ndarray]
FEWEST_RUNS, FALSE_ALARMS = 200, 0.01
ENOUGH_TRUST, LARGEST_CORRECTION = 0.8, 1.0
CANDIDATES_PER_DRAW, CANDIDATES_AT_ONCE = 10, 50_000


class PosteriorEstimator:
    """A mixture density network, trained once and then good for any data like its simulations.

    Parameters
    ----------
    prior
        What the simulations' parameters are drawn from. Posterior draws stay in its bounds.
    build_model
        ``build_model(inputs, outputs)`` returns the density network, uncompiled.
    reweight
        If the data are counts, also learn their likelihood and correct the draws with it.

    Attributes
    ----------
    trust : float
        How much of that correction is applied, from 0 to 1, as chosen on held-out simulations.

    Examples
    --------
    >>> from scipy import stats
    >>> prior = Prior(rate=stats.uniform(0, 50))
    >>> parameters = prior.sample(2000)
    >>> counts = np.random.default_rng(1).poisson(parameters, size=(2000, 4))
    >>> estimator = PosteriorEstimator(prior).fit(parameters, counts, steps=500)
    >>> round(estimator.sample([19, 22, 17, 21]).rate.mean())
    20
    """

    def __init__(
        self,
        prior: Prior,
        build_model: Callable[[int, int], keras.Model] = networks.build_model,
        reweight: bool = True,
        seed: int = 0,
    ) -> None:
        self.prior, self.build_model, self.reweight, self.seed = prior, build_model, reweight, seed
        self.trust, self._fitted = 0.0, False

    def fit(self, parameters: pd.DataFrame, data: ArrayLike, steps: int = 8000) -> Self:
        """Train on parameters from ``prior.sample`` and their simulated data, (runs, values).

        ``steps`` counts gradient steps. A tenth of the runs, 500 at most, are held out.
        """
        require_whole("steps", steps)
        normal, rows = self.prior.to_normal(parameters).astype("float32"), _as_rows(data)
        if len(rows) != len(normal) or len(rows) < FEWEST_RUNS:
            raise ValueError(
                f"There are {len(normal)} rows of parameters and {len(rows)} of data; give one "
                f"of each for every simulation, and {FEWEST_RUNS} simulations or more."
            )
        self.trust, self._fitted = 0.0, False
        order = np.random.default_rng(self.seed).permutation(len(rows))
        normal, rows, held = normal[order], rows[order], min(len(rows) // 10, 500)
        self._values, self._counts = rows.shape[1], _are_counts(rows)
        stretched = self._stretched(rows)
        # A column of counts that is nearly always 0 must not have its rare 1s magnified.
        self._centre = stretched.mean(axis=0)
        self._scale = np.maximum(stretched.std(axis=0), 1.0 if self._counts else 1e-12)
        features = self._features(rows)

        training, held_out = (features[held:], normal[held:]), (features[:held], normal[:held])
        reweight, gain = self.reweight and self._counts, np.inf
        if reweight:
            # Where the correction works, it needs only a rough mixture to start from.
            self._train_mixture(training, 1 + steps // 4)
            counts = rows[held:].astype("float32")
            self._likelihood = CountLikelihood(normal[held:], counts, steps, self.seed)
            self.trust, gain = self._best_trust(normal[:held], rows[:held])
        if self.trust < ENOUGH_TRUST or gain > LARGEST_CORRECTION:
            self._train_mixture(training, steps, held_out)
            self.trust = self._best_trust(normal[:held], rows[:held])[0] if reweight else 0.0
        self._familiarity, self._fitted = Familiarity(features), True
        return self

    def sample(
        self, observed: ArrayLike, draws: int = 4000, seed: int = 0, check: bool = True
    ) -> pd.DataFrame:
        """Draw from the posterior of one series: a row for each draw, a column for each parameter.

        Raises ``UnfamiliarData`` if ``familiarity`` is under 1%, unless ``check`` is False.
        """
        if np.ndim(observed) != 1:
            raise ValueError(
                f"observed has shape {np.shape(observed)}; give one series, or use sample_many."
            )
        row = np.atleast_2d(observed)
        if check and (share := self.familiarity(row)[0]) < FALSE_ALARMS:
            raise UnfamiliarData(
                f"These data are unlike the simulations ({share:.1%} of those are as odd), so "
                "their posterior cannot be trusted. Look for errors in the data, or widen the "
                "simulator or the prior. One series in 100 is refused by chance: to go on "
                "regardless, pass check=False."
            )
        return pd.DataFrame(self.sample_many(row, draws, seed)[0], columns=self.prior.names)

    def sample_many(self, simulated: ArrayLike, draws: int = 99, seed: int = 0) -> np.ndarray:
        """Return (runs, draws, parameters) for calibration, with no check of familiarity."""
        require_whole("draws", draws)
        rows, rng = self._checked(simulated), np.random.default_rng(seed)
        candidates = CANDIDATES_PER_DRAW * max(draws, 50) if self.trust else draws
        size, blocks = max(1, CANDIDATES_AT_ONCE // candidates), []
        for part in np.split(rows, range(size, len(rows), size)):
            normal = self._propose(part, candidates, rng)
            if self.trust:
                pieces = np.hsplit(
                    normal, range(CANDIDATES_AT_ONCE, candidates, CANDIDATES_AT_ONCE)
                )
                corrections = np.hstack([self._log_corrections(piece, part) for piece in pieces])
                weights = softmax(self.trust * corrections, axis=1)
                pairs = zip(normal, weights, strict=True)
                normal = np.array([_resample(*pair, draws, rng) for pair in pairs])
            blocks.append(self.prior.from_normal(normal))
        return np.concatenate(blocks)

    def familiarity(self, data: ArrayLike) -> np.ndarray:
        """Return, for each row of ``data``, the share of simulations that are at least as odd."""
        features = self._features(self._checked(data))
        return self._familiarity(features)

    def _train_mixture(self, training: Examples, steps: int, held: Examples | None = None) -> None:
        keras.utils.set_random_seed(self.seed)
        features, normal = training
        outputs = mixture.output_size(normal.shape[1])
        self.model = self.build_model(features.shape[1], outputs)
        if self.model(features[:1]).shape != (1, outputs):
            raise ValueError("build_model(inputs, outputs) must end in Dense(outputs).")
        networks.maximise(mixture.log_density, self.model, features, normal, steps, self.seed, held)

    def _checked(self, data: ArrayLike) -> np.ndarray:
        if not self._fitted:
            raise ValueError("This estimator is not trained yet: call fit(parameters, data) first.")
        rows = _as_rows(data)
        if rows.shape[1] != self._values:
            raise ValueError(
                f"The data have {rows.shape[1]} values but each simulation had {self._values}. "
                "Simulate the same dates as were observed."
            )
        if self._counts and not _are_counts(rows):
            raise ValueError(
                "The simulations were counts, but these data hold negative or fractional values. "
                "Give the counts themselves, or treat the simulations as the data were treated."
            )
        return rows

    def _stretched(self, rows: np.ndarray) -> np.ndarray:
        # Square roots even out the noise of counts; logarithms make growth a straight line.
        return np.hstack([np.sqrt(rows) if self._counts else rows, np.arcsinh(rows)])

    def _features(self, rows: np.ndarray) -> np.ndarray:
        return ((self._stretched(rows) - self._centre) / self._scale).astype("float32")

    def _propose(self, rows: np.ndarray, draws: int, rng: np.random.Generator) -> np.ndarray:
        return mixture.draw(self.model(self._features(rows)), len(self.prior.names), draws, rng)

    def _log_corrections(self, normal: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Prior times learned likelihood over the mixture's density, up to a constant."""
        proposed = mixture.log_density(normal, self.model(self._features(rows))[:, None])
        log_joint = self._likelihood(normal, rows.astype("float32")) - (normal**2).sum(axis=-1) / 2
        return log_joint.astype(float) - np.asarray(proposed)

    def _best_trust(self, truth: np.ndarray, rows: np.ndarray) -> tuple[float, float]:
        """Hide the truth among the mixture's draws, and find the trust that weights it most.

        Also returns the log of the factor by which that raises the truth's weight.
        """
        decoys = self._propose(rows, 99, np.random.default_rng(self.seed))
        corrections = self._log_corrections(np.hstack([truth[:, None], decoys]), rows)
        gains = {
            trust: log_softmax(trust * corrections, axis=1)[:, 0].mean() + np.log(100)
            for trust in (tenths / 10 for tenths in range(11))
        }
        return max(gains.items(), key=lambda item: item[1])


def _resample(
    candidates: np.ndarray, weights: np.ndarray, draws: int, rng: np.random.Generator
) -> np.ndarray:
    # Evenly spaced picks repeat a candidate only if its weight demands it.
    picks = np.searchsorted(weights.cumsum()[:-1], (rng.random() + np.arange(draws)) / draws)
    return candidates[rng.permutation(picks)]


def _are_counts(rows: np.ndarray) -> bool:
    return bool((rows >= 0).all() and (rows == rows.round()).all())


def _as_rows(data: ArrayLike) -> np.ndarray:
    rows = np.asarray(data, dtype=float)
    if rows.ndim != 2 or not rows.size:
        raise ValueError(f"The data have shape {rows.shape}; give (runs, values).")
    if len(wrong := np.argwhere(~np.isfinite(rows))):
        raise ValueError(
            f"The data hold NaN or an infinite value, first at position {wrong[0, 1]} of series "
            f"{wrong[0, 0]}. Leave that date out of both the data and the simulations."
        )
    return rows
