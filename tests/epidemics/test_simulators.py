"""Both simulators follow the rules in docs/simulation.md, and refuse impossible diseases."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, stats

from course_utils import simulate_counts
from course_utils.epidemics import count_states, grid, simulate_grid


def from_counts(side=20, **arguments):
    return simulate_counts(population=side**2, **arguments)


def from_anyone(**arguments):
    return count_states(simulate_grid(**arguments))


def from_neighbours(**arguments):
    return count_states(simulate_grid(mixing="neighbours", **arguments))


every_simulator = pytest.mark.parametrize("simulate", [from_counts, from_anyone, from_neighbours])
well_mixed = pytest.mark.parametrize("simulate", [from_counts, from_anyone])
seeded = settings(derandomize=True, deadline=None, max_examples=40)
diseases = st.fixed_dictionaries(
    {
        "initially_infected": st.integers(0, 36),
        "infectious_steps": st.integers(1, 6),
        "immune_steps": st.none() | st.integers(0, 6),
        "transmission": st.floats(0, 1),
        "contacts": st.integers(0, 10),
        "seed": st.integers(0, 1000),
    }
)


@every_simulator
@seeded
@given(diseases)
def test_people_are_conserved_and_row_0_is_the_start(simulate, disease):
    counts = simulate(side=6, steps=15, runs=3, **disease)
    first = disease["initially_infected"]
    assert counts.shape == (3, 15, 3) and counts.dtype.kind == "i"
    assert counts.min() >= 0 and (counts.sum(axis=2) == 36).all()
    assert (counts[:, 0] == [36 - first, first, 0]).all()


@pytest.mark.parametrize("mixing", ["anyone", "neighbours"])
@seeded
@given(diseases)
def test_every_spell_of_every_person_has_its_exact_length(mixing, disease):
    steps = 25
    states = simulate_grid(side=6, steps=steps, mixing=mixing, **disease)
    immune = steps if disease["immune_steps"] is None else disease["immune_steps"]
    spell = "1" * disease["infectious_steps"] + "2" * immune + "0"
    for person in states.reshape(steps, -1).T:
        rest = "".join(map(str, person)).lstrip("0")
        while rest:
            assert spell.startswith(rest[: len(spell)])
            rest = rest[len(spell) :].lstrip("0")


@every_simulator
def test_each_run_keeps_its_own_durations(simulate, monkeypatch):
    monkeypatch.setattr(grid, "PEOPLE_PER_BATCH", 800)
    counts = simulate(
        steps=400,
        initially_infected=[1, 2, 3, 4, 5],
        infectious_steps=[1, 300, 2, 10**30, 3],
        immune_steps=[0, 90, None, 5, np.inf],
        transmission=0,
        runs=5,
    )
    assert counts[:, :, 1].sum(axis=1).tolist() == [1, 2 * 300, 3 * 2, 4 * 400, 5 * 3]
    assert counts[:, :, 2].sum(axis=1).tolist() == [0, 2 * 90, 3 * 398, 0, 5 * 397]


@well_mixed
def test_first_step_is_binomial_with_each_runs_own_risk(simulate):
    chances, contacts = np.tile([0.2, 0.8], 2000), np.tile([16, 1], 2000)
    counts = simulate(steps=2, transmission=chances, contacts=contacts, runs=4000)
    for new_cases, risk in [(counts[::2, 1, 1], 1 - 0.99**16), (counts[1::2, 1, 1], 0.04)]:
        assert new_cases.mean() == pytest.approx(380 * risk, abs=0.6)
        assert new_cases.var() == pytest.approx(380 * risk * (1 - risk), rel=0.12)


def test_counts_and_grid_agree_in_distribution():
    disease = dict(steps=30, infectious_steps=2, immune_steps=4, transmission=0.4, contacts=2)
    counts, grids = from_counts(runs=1500, **disease), from_anyone(runs=1500, seed=1, **disease)
    for step in (1, 5, 12, 29):
        for state in (0, 1):
            assert stats.ks_2samp(counts[:, step, state], grids[:, step, state]).pvalue > 0.001


@pytest.mark.parametrize("r0", [1.5, 2, 3])
def test_final_size_agrees_with_theory(r0):
    counts = simulate_counts(10**6, 300, 100, 4, None, r0 / 40, 10, runs=20)
    theory = optimize.brentq(lambda share: 1 - np.exp(-r0 * share) - share, 0.01, 1)
    assert counts[:, -1, 2].mean() / 10**6 == pytest.approx(theory, abs=0.005)


def test_a_case_reaches_just_its_eight_neighbours_across_the_edges():
    states = simulate_grid(5, 2, 1, 1, 1, 1.0, 1000, "neighbours", runs=200)
    for before, after in states:
        row, column = np.argwhere(before == 1)[0]
        centred = np.roll(after, (2 - row, 2 - column), axis=(0, 1))
        assert (centred == np.pad([[1, 1, 1], [1, 2, 1], [1, 1, 1]], 1)).all()
    assert states[:, 0].any(axis=0).all(), "the first case can be anywhere"


def test_a_neighbours_risk_follows_the_share_of_eight():
    counts = from_neighbours(side=5, steps=2, initially_infected=1, contacts=4, runs=10_000)
    assert counts[:, 1, 1].mean() == pytest.approx(8 * (1 - (1 - 0.2 / 8) ** 4), abs=0.03)


@every_simulator
def test_the_seed_decides_the_runs(simulate):
    first, again, other = (simulate(runs=2, steps=6, seed=seed) for seed in (3, 3, 4))
    assert (first == again).all() and (first != other).any() and (first[0] != first[1]).any()


def test_batches_differ_from_each_other_but_not_with_the_number_of_cores(monkeypatch):
    monkeypatch.setattr(grid, "PEOPLE_PER_BATCH", 400)
    results = []
    for cores in 1, 5:
        monkeypatch.setattr(grid, "cpu_count", lambda cores=cores: cores)
        results.append(simulate_grid(runs=12, steps=6))
    assert (results[0] == results[1]).all()
    assert len(np.unique(results[0], axis=0)) == 12


def test_a_new_process_repeats_the_result_without_tensorflow():
    code = (
        "import sys; from course_utils import simulate_counts;"
        "print(simulate_counts(runs=2).tolist(), 'tensorflow' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.strip() == f"{simulate_counts(runs=2).tolist()} False"


@every_simulator
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"transmission": 20}, "transmission is 20; give a probability from 0 to 1"),
        ({"transmission": [0.1, -0.1]}, "transmission is -0.1 in run 1; give a probability"),
        ({"transmission": np.nan}, "transmission is nan"),
        ({"transmission": "high"}, "transmission is 'high'; give a number"),
        ({"initially_infected": 401}, "initially_infected is 401; the population is only 400"),
        ({"initially_infected": -1}, "initially_infected is -1; give a whole number, 0 or more"),
        ({"infectious_steps": 0}, "infectious_steps is 0; give a whole number, 1 or more"),
        ({"infectious_steps": 2.5}, "infectious_steps is 2.5; give a whole number"),
        ({"immune_steps": -2}, "immune_steps is -2; give a whole number"),
        ({"immune_steps": np.nan}, "immune_steps is nan"),
        ({"immune_steps": "ever"}, "immune_steps is 'ever'; give a number"),
        ({"contacts": np.inf}, "contacts is inf"),
        ({"contacts": None}, "contacts is None"),
        ({"contacts": [1, 2, 3]}, r"contacts has shape \(3,\) but runs is 2"),
        ({"contacts": [1]}, r"contacts has shape \(1,\) but runs is 2"),
        ({"steps": 0}, "steps is 0"),
        ({"runs": 1.5}, "runs is 1.5"),
    ],
)
def test_bad_input_names_the_value_and_the_remedy(simulate, arguments, message):
    with pytest.raises(ValueError, match=message):
        simulate(**{"runs": 2, **arguments})


def test_bad_populations_and_mixing_are_refused():
    with pytest.raises(ValueError, match="population is 0"):
        simulate_counts(population=0)
    with pytest.raises(ValueError, match="side is 2; give a whole number, 3 or more"):
        simulate_grid(side=2)
    with pytest.raises(ValueError, match="Did you mean 'neighbours'"):
        simulate_grid(mixing="neighbors")
