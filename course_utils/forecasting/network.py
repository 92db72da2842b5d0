"""The course's forecaster: a network that practises on simulated diseases, then on yours."""

import json
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from course_utils.checks import require_whole
from course_utils.epidemics.panels import simulate_panels
from course_utils.forecasting.features import Examples, make_examples
from course_utils.forecasting.pooled import LinearForecaster, PooledForecaster, stretch
from course_utils.forecasting.tables import QUANTILES
from course_utils.storage import load_arrays, save_arrays

FORMAT_VERSION = 1
# Every round of training draws this many rows, so that one compiled loop serves them all.
ROWS, BATCH_SIZE = 16_384, 256
FIRST_ROUNDS = 100
# Stands for a target that is not known. No real change is below -4.
UNKNOWN = -99.0


def build_mlp(features: int, weeks: int) -> Any:
    """Return a network from one row of features to 23 quantiles for each week ahead."""
    from course_utils.backend import keras

    return keras.Sequential(
        [
            keras.Input((features,)),
            keras.layers.Dense(64, activation="silu"),
            keras.layers.Dense(64, activation="silu"),
            keras.layers.Dense(weeks * 23),
            keras.layers.Reshape((weeks, 23)),
        ]
    )


def quantile_loss(observed: Any, predicted: Any) -> Any:
    """The pinball loss of (rows, weeks, 23) quantiles for Keras, skipping unknown targets."""
    from course_utils.backend import keras

    levels, observed = QUANTILES.astype("float32"), observed[:, :, None]
    error = keras.ops.where(observed == UNKNOWN, 0.0, observed - predicted)
    return keras.ops.mean(keras.ops.maximum(levels * error, (levels - 1) * error), axis=(1, 2))


class NetworkForecaster(PooledForecaster):
    """A network for all locations, trained on simulations first and averaged with a linear model.

    The first ``fit`` trains on simulated diseases. It and each later ``fit`` then start from
    those weights and train briefly on real and simulated rows together.

    Parameters
    ----------
    populations, weeks
        As for ``LinearForecaster``.
    build_model
        ``build_model(features, weeks)`` returns a Keras model with output (rows, weeks, 23).
    simulations
        How many simulated diseases to practise on. With 0 the network sees real counts alone.
    linear_share
        The linear model's weight in the average, from 0 to 1.
    widen
        Stretches the intervals by this much at four weeks and beyond, and by less before. A new
        wave strays further from the forecast than the waves that were trained on.
    seed
        Fixes the simulations, the starting weights and the rows drawn.
    """

    def __init__(
        self,
        populations: pd.Series | None = None,
        weeks: int = 4,
        build_model: Callable[[int, int], Any] = build_mlp,
        simulations: int = 600,
        linear_share: float = 1 / 3,
        widen: float = 1.3,
        seed: int = 0,
    ) -> None:
        super().__init__(populations, weeks)
        require_whole("simulations", simulations, at_least=0)
        require_whole("seed", seed, at_least=0)
        if not 0 <= linear_share <= 1:
            raise ValueError(f"linear_share is {linear_share!r}; give a number from 0 to 1.")
        if not 0 < widen < np.inf:
            raise ValueError(f"widen is {widen!r}; give a number above 0, such as 1.3.")
        self.build_model, self.simulations, self.seed = build_model, simulations, seed
        self.linear_share, self.widen = linear_share, widen
        self.linear = LinearForecaster(weeks=weeks)
        self.model: Any = None
        self._start_again: Callable[[], None] | None = None

    def learn(self, examples: Examples) -> None:
        from course_utils.training import snapshot

        if self._start_again is None:
            self._build(len(examples.names))
        real, simulated = examples.rows(), _simulated_rows(self.simulations, self.weeks, self.seed)
        if self._start_again is None:
            if simulated:
                self._train([(simulated, ROWS)], FIRST_ROUNDS, learning_rate=0.005)
            self._start_again = snapshot(self.model)
        self._start_again()
        if simulated:
            # A short series gets less than half of the rows, or it would be learned by heart.
            count = min(ROWS // 2, 2 * len(real[0]))
            self._train([(real, count), (simulated, ROWS - count)], rounds=2, learning_rate=0.001)
        else:
            self._train([(real, ROWS)], rounds=8, learning_rate=0.005)
        self.linear.learn(examples)

    def changes(self, x: np.ndarray, names: list[str]) -> np.ndarray:
        network = np.sort(self.model.predict_on_batch(x))
        average = network + self.linear_share * (self.linear.changes(x, names) - network)
        ahead = np.arange(1, self.weeks + 1).clip(max=4)[:, None]
        return stretch(average, self.widen ** (ahead / 4))

    def save(self, path: str | Path) -> None:
        """Write the fitted forecaster to one .npz file of plain arrays, with no code in it."""
        if not self.fitted:
            raise ValueError("Call fit(counts) before save.")
        names = ["weeks", "simulations", "linear_share", "widen", "seed"]
        settings = {name: getattr(self, name) for name in names}
        if self.populations is not None:
            settings["populations"] = list(self.populations.items())
        arrays = {f"network_{i}": array for i, array in enumerate(self.model.get_weights())}
        arrays |= {name: getattr(self.linear, name) for name in ("median", "width", "shape")}
        arrays |= {"format_version": FORMAT_VERSION, "features": self.model.input_shape[1]}
        save_arrays(path, arrays | {"settings": json.dumps(settings, default=np.generic.item)})

    @classmethod
    def load(cls, path: str | Path, build_model: Callable[[int, int], Any] = build_mlp) -> Self:
        """Read what ``save`` wrote. Pass the same ``build_model``, if you used your own."""
        saved = load_arrays(path, "NetworkForecaster.save", "format_version", FORMAT_VERSION)
        settings = json.loads(saved["settings"].item())
        if "populations" in settings:
            settings["populations"] = dict(settings["populations"])
        loaded = cls(build_model=build_model, **settings)
        loaded._build(int(saved["features"]))
        weights = [array for name, array in saved.items() if name.startswith("network_")]
        if [w.shape for w in weights] != [w.shape for w in loaded.model.get_weights()]:
            raise ValueError(f"{path} holds another network; pass the build_model that made it.")
        loaded.model.set_weights(weights)
        for name in "median", "width", "shape":
            setattr(loaded.linear, name, saved[name])
        loaded.fitted = True
        return loaded

    def _build(self, features: int) -> None:
        from course_utils.backend import keras
        from course_utils.training.compiling import xla_pays

        keras.utils.set_random_seed(int(self.seed))
        model, wanted = self.build_model(features, self.weeks), (self.weeks, len(QUANTILES))
        if (shape := tuple(model(np.zeros((1, features), "float32")).shape[1:])) != wanted:
            raise ValueError(f"build_model gives outputs of shape {shape}; reshape to {wanted}.")
        model.compile(keras.optimizers.Adam(), quantile_loss)
        # No single round is long enough for train to choose XLA, but all of them together are.
        model.jit_compile = xla_pays(model, steps=10**6)
        self.model = model

    def _train(self, sources: list[tuple], rounds: int, learning_rate: float) -> None:
        """Train on so many rows a round from each source, slowing in the second half."""
        from course_utils.training import train

        rng = np.random.default_rng(self.seed)
        drawn = [(x, y, rng.choice(len(x), (rounds, n), p=w)) for (x, y, w), n in sources]
        for number in range(rounds):
            inputs = np.vstack([x[rows[number]] for x, _, rows in drawn])
            targets = np.vstack([y[rows[number]] for _, y, rows in drawn])
            self.model.optimizer.learning_rate = learning_rate * min(1, 2 - 2 * number / rounds)
            targets = np.nan_to_num(targets, nan=UNKNOWN)
            train(self.model, inputs, targets, 1, BATCH_SIZE, seed=number, verbose=False)


@lru_cache(maxsize=1)
def _simulated_rows(diseases: int, weeks: int, seed: int) -> tuple[np.ndarray, ...]:
    """Return x, y and weights: an equal number of rows, drawn by weight, from each disease."""
    if not diseases:
        return ()
    rng, parts = np.random.default_rng(seed), []
    panels = simulate_panels(diseases, weeks=126 + weeks, seed=seed)
    for counts, populations, time_of_year in zip(*panels, strict=True):
        # Some users have one location, or a few, and some have no populations.
        kept = rng.choice([1, 3, len(populations)], p=[0.1, 0.1, 0.8])
        known = populations[:kept] if rng.random() < 0.7 else None
        x, y, weights = make_examples(counts[:, :kept], time_of_year, known, weeks).rows()
        rows = rng.choice(len(x), 600, p=weights)
        parts.append((x[rows], y[rows]))
    x, y = map(np.vstack, zip(*parts, strict=True))
    return x, y, np.full(len(x), 1 / len(x))
