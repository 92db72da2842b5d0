"""Data sets keep each run beside its parameters, through a split and through a file."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course_utils.epidemics import (
    draw_parameters,
    load_runs,
    save_runs,
    simulate_counts,
    simulate_grid,
    split_runs,
)

CHOICES = {"initially_infected": [5, 10, 20], "transmission": [0.1, 0.4]}


def numbered(runs, **arguments):
    return split_runs(np.arange(runs), pd.DataFrame({"run": range(runs)}), **arguments)


def test_draws_cover_every_combination_and_repeat():
    drawn = draw_parameters(CHOICES, runs=600)
    assert drawn.value_counts().between(60, 140).sum() == 6
    assert drawn.equals(draw_parameters(CHOICES, runs=600))
    assert not drawn.equals(draw_parameters(CHOICES, runs=600, seed=1))


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.integers(30, 300), st.tuples(st.integers(1, 9), st.integers(0, 9), st.integers(0, 9)))
def test_every_run_lands_in_one_part_beside_its_parameters(runs, ratio):
    data = numbered(runs, ratio=ratio)
    assert sorted(np.concatenate([part.outbreaks for part in data.values()])) == list(range(runs))
    for part, share in zip(data.values(), ratio, strict=True):
        assert part.outbreaks.tolist() == part.parameters["run"].tolist()
        assert abs(len(part.outbreaks) - runs * share / sum(ratio)) <= 1


def test_runs_made_in_order_are_shuffled_by_the_seed():
    first, again, other = (numbered(100, seed=seed)["test"].outbreaks for seed in (0, 0, 1))
    assert first.min() < 50 and (first == again).all() and (first != other).any()


@pytest.mark.parametrize("ratio", [(7, 1, 2), (0.8, 0, 0.2)])
@pytest.mark.parametrize("simulate", [simulate_counts, simulate_grid])
def test_a_saved_data_set_comes_back_the_same(simulate, ratio, tmp_path):
    parameters = draw_parameters(CHOICES, runs=20)
    data = split_runs(simulate(steps=5, runs=20, **parameters), parameters, ratio)
    save_runs(tmp_path / "runs.npz", data)
    loaded = load_runs(tmp_path / "runs.npz")
    assert list(loaded) == list(data)
    for name, part in loaded.items():
        np.testing.assert_array_equal(part.outbreaks, data[name].outbreaks, strict=True)
        pd.testing.assert_frame_equal(part.parameters, data[name].parameters)


def test_lasting_immunity_is_saved_as_a_number_that_simulates_the_same(tmp_path):
    parameters = draw_parameters({"immune_steps": [2, None]}, runs=10)
    data = split_runs(simulate_counts(runs=10, **parameters), parameters)
    save_runs(tmp_path / "runs.npz", data)
    before, after = data["train"].parameters, load_runs(tmp_path / "runs.npz")["train"].parameters
    assert set(after["immune_steps"]) == {2, np.inf}
    assert (simulate_counts(runs=7, **before) == simulate_counts(runs=7, **after)).all()


@pytest.mark.parametrize("ratio", [(7, 3), (7, -1, 2), (0, 0, 0), (1, np.nan, 1), "7:1:2"])
def test_a_bad_ratio_is_refused(ratio):
    with pytest.raises(ValueError, match=r"give three numbers, 0 or more, such as \(7, 1, 2\)"):
        numbered(10, ratio=ratio)


def test_impossible_data_sets_are_refused(tmp_path):
    with pytest.raises(ValueError, match="leave none for validation; simulate more"):
        numbered(3)
    with pytest.raises(ValueError, match="10 runs need 10 rows of parameters; there are 9"):
        split_runs(np.arange(10), draw_parameters(CHOICES, runs=9))
    with pytest.raises(ValueError, match="The choices for contacts are 4; give a list"):
        draw_parameters({"contacts": 4}, runs=9)
    with pytest.raises(ValueError, match="ends in .npz"):
        save_runs(tmp_path / "runs", numbered(10))
    with pytest.raises(ValueError, match="save only numbers"):
        save_runs(
            tmp_path / "runs.npz", split_runs(range(10), pd.DataFrame({"name": ["flu"] * 10}))
        )
    assert not list(tmp_path.iterdir())


def test_other_files_are_refused(tmp_path):
    np.savez(tmp_path / "newer.npz", format=2)
    np.savez(tmp_path / "foreign.npz", x=[1])
    (tmp_path / "text.npz").write_text("date,deaths")
    np.savez(tmp_path / "objects.npz", format=1, train_outbreaks=np.array([{}]))
    save_runs(tmp_path / "cut.npz", numbered(10))
    (tmp_path / "cut.npz").write_bytes((tmp_path / "cut.npz").read_bytes()[:-40])
    for name in "foreign", "text", "objects", "cut":
        with pytest.raises(ValueError, match="not a file from save_runs, or it is damaged"):
            load_runs(tmp_path / f"{name}.npz")
    with pytest.raises(ValueError) as refusal:
        load_runs(tmp_path / "objects.npz")
    assert "allow_pickle=False" in str(refusal.value.__cause__)
    with pytest.raises(ValueError, match="has format 2.*Install a newer version"):
        load_runs(tmp_path / "newer.npz")
