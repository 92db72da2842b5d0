# %% [markdown]
# # 07 · One network for every state
#
# Each week of the pandemic, dozens of teams sent forecasts to a *hub* run with the US Centers for
# Disease Control and Prevention (CDC), which combined them into an ensemble that few single teams
# could beat. **How near can we get with a small network, a laptop and nothing but past counts?**
#
# Our difficulty is not the network. Sixteen months of deaths hold only three national waves, and
# nobody learns much from three examples. So this lesson is about finding more to learn from: first
# in other states, then in epidemics that never happened. Each idea gets a row on a scoreboard.
#
# **You will be able to**
#
# - put large and small places on one scale, so that one model can learn from them all;
# - train a network on simulated epidemics before it meets the real one;
# - average forecasts, and write the result in the format that the hubs accept.
#
# **You need** lesson 06 (quantiles, backtests, WIS, coverage). Lesson 04 helps. **Time:** 75 minutes
# for the core, 10 for the bonus.

# %% tags=["setup"]
# Installs the course's helper package if it is missing, as it is on Colab.
import importlib.util
import subprocess
import sys
from pathlib import Path

COURSE_ADDRESS = ""
if importlib.util.find_spec("course_utils") is None:
    wheels = sorted(Path().glob("neural_networks_for_epidemics-*.whl"))
    if not (COURSE_ADDRESS or wheels):
        raise FileNotFoundError("Upload the course's .whl file, then run this cell again.")
    source = f"git+{COURSE_ADDRESS}" if COURSE_ADDRESS else wheels[-1]
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", source], check=True)
    importlib.invalidate_caches()

# %%
from course_utils import start_lesson

start_lesson()

import inspect

import keras
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from course_utils import forecasting, plots, train
from course_utils.data import load_populations, load_totals, new_counts, weekly
from course_utils.epidemics.panels import simulate_panels
from course_utils.exercises import lesson07 as exercises
from course_utils.exercises import progress
from course_utils.forecasting import LinearForecaster, NetworkForecaster, backtest, cut_at
from course_utils.plots.forecasts import coverage_chart, fan_chart

# %% tags=["parameters"]
seed = 0  # fixes every random choice in the lesson; change it to see what is luck

# %% [markdown]
# ## 1. The contest (core, 5 min)
#
# We forecast as the hubs do: weekly deaths, one to four weeks ahead, in all 50 states and the
# District of Columbia. Adding days up into weeks removes the weekday zigzag. The origins are every
# second Saturday for ten months, and a model is fitted again at every second origin.

# %%
deaths = weekly(new_counts(load_totals("us-deaths")))
populations = load_populations()
origins = pd.date_range("2020-07-11", "2021-05-01", freq="14D")
print(f"{len(deaths)} weeks, {deaths.shape[1]} locations, {len(origins)} origins")

# %% [markdown]
# `enter` backtests a forecaster, keeps its forecasts and returns the scoreboard so far. Recall that
# relative WIS is a model's score divided by the baseline's, so lower is better, and that `cover50`
# and `cover95` should be near 0.50 and 0.95. The baseline says that next week will be like this one.

# %%
entries = {}


def enter(name, forecaster):
    entries[name] = backtest(forecaster, cut_at(deaths), origins, horizon=4, refit_every=2)
    board = forecasting.scoreboard(entries, truth=deaths)
    return board[["relative_wis", "cover50", "cover95"]].round(3)


enter("Last value", forecasting.LastValue())

# %% [markdown]
# ## 2. A scale that makes states alike (core, 15 min)
#
# California has about forty times the people of Montana. To a model of raw counts they are different
# worlds, and what it learns in one is of no use in the other. Yet a wave that grows by a fifth each
# week is the same event in both. So we describe each count by how it compares with an **anchor**, the
# state's current level:
#
# $$\text{change} = 4\left(\sqrt[4]{\frac{\text{count} + 1}{\text{anchor}}} - 1\right)$$
#
# Adding 1 to every count, those in the anchor too, saves us from dividing by zero. The fourth root
# tames large ratios as a logarithm would, but is gentler near zero, where small states spend many
# weeks. The 4 in front makes small changes easy to read: 0.1 is about 10% up.
#
# **Predict:** is a doubling further from 0 on this scale than a halving, or nearer?


# %%
def to_change(counts, anchor):
    return 4 * (((counts + 1) / anchor) ** 0.25 - 1)


to_change(np.array([49, 99, 109, 199]), anchor=100).round(2)

# %% [markdown]
# A little further: 0.76 against −0.64. Now take four states of very different sizes during the autumn
# wave, and anchor each on its own last week.

# %%
autumn = deaths.loc["2020-09-26":"2020-12-05", ["Illinois", "Indiana", "Colorado", "New Mexico"]]
_, (left, right) = plt.subplots(1, 2, figsize=(9, 3.6))
plots.lines(autumn, "Four different curves...", "Deaths a week", ax=left)
alike = to_change(autumn, anchor=autumn.iloc[-1] + 1)
plots.lines(alike, "...are much the same curve", "Change from the anchor", ax=right)
plots.show("Left: four states rise to very different heights. Right: rescaled, they rise together.")

# %% [markdown]
# On the right, a lesson learned in Illinois is a lesson about New Mexico. The model will read changes
# and forecast changes, and we turn its quantiles back into deaths at the end. That is allowed because
# the scale keeps values in order: the 0.9 quantile of the change is the 0.9 quantile of the count.
#
# ### Exercise 1: back to deaths
#
# Write the inverse of `to_change`: given a change and the anchor, return the count.


# %%
def undo_change(change, anchor):
    ...  # your code here


exercises.undo_change.check(undo_change)

# %% [markdown]
# ### Trap: anchoring on one week
#
# Everything now hangs on the anchor, and the latest count is a risky choice. Health departments miss
# weeks, and sometimes report months of overlooked deaths at once, the backlog of lesson 00, or
# **dump** for short. The package's anchor is a blend of the last three weeks, in which no week may
# count as more than twice their median or less than half. `examples` shows us what its forecasters
# see.

# %%
linear = LinearForecaster(populations)
examples = linear.examples(deaths)
anchors = pd.DataFrame(examples.anchor, deaths.index, deaths.columns)
oklahoma = {"Reported": deaths["Oklahoma"], "Anchor": anchors["Oklahoma"]}
plots.lines(oklahoma, "Oklahoma's dump barely lifts the anchor", "Deaths a week")
plots.show("Oklahoma's deaths spike to many times their level in April 2021. The anchor stays low.")

# %% [markdown]
# Anchored on that April week, a forecast would announce a catastrophe just as the wave was ending.
# The price of steadiness is that the anchor runs a little behind a real rise. That does no harm, since
# the model also sees the latest count and can learn to allow for it.
#
# ### Exercise 2: a steady anchor
#
# `counts` is an array with a row for each week and a column for each state. Return each state's
# median over the last three weeks.


# %%
def steady_anchor(counts):
    ...  # your code here


exercises.steady_anchor.check(steady_anchor)

# %% [markdown]
# ## 3. One model for all states (core, 10 min)
#
# One **example** is one state in one week. Its targets are the changes over the next four weeks, and
# its features are things that a forecaster could have known that Saturday.

# %%
print("features:", examples.x.shape, " targets:", examples.y.shape)
print(", ".join(examples.names))

# %% [markdown]
# The shapes are weeks by states by features, and weeks by states by horizons. The names fall into a
# few families:
#
# | Features | The question they answer |
# |---|---|
# | own, trusted | What did this state report in the last eight weeks, as changes from its anchor? |
# | overall | What are all the states doing together? Their common trend is far less noisy. |
# | noise, missed, size | How far can this state's reports be believed? |
# | against | Is the level high or low, for this state and beside the others? Waves do not rise for ever. |
# | date, cycle, new year | What time of year is it, and has that mattered so far? |
# | locations, history | How much data lies behind all this? |
#
# Before any network, we try the simplest model that can use them. `LinearForecaster` predicts the
# median change as a weighted sum of features, and sizes its intervals by each state's noise. Fitting
# one model to all the states' examples together is called **pooling**.
#
# **Predict:** every state is different. Would six large states do better with a model each?

# %%
enter("Linear, pooled", linear)

# %%
six = populations.nlargest(6).index
alone = [backtest(LinearForecaster(), cut_at(deaths[[state]]), origins, 4, 2) for state in six]
pooling = forecasting.scoreboard({**entries, "Linear, one each": pd.concat(alone)}, deaths)
pooling[["relative_wis", "cover50", "cover95"]].round(3)

# %% [markdown]
# No. This second table scores the six states only, and on their own they do clearly worse, with
# intervals that miss far too often. A state that has had one wave knows one way for a wave to go.
# Pooled, it can learn from the states whose turn came earlier, and watch what the others are doing now.
#
# ## 4. A network on the real data (core, 15 min)
#
# A weighted sum cannot say "follow the latest week, *unless* it looks like a dump", or "growth
# continues, *unless* the level is already high". A hidden layer can. Here is the package's network,
# straight from its source. It is the quantile network of lesson 06 with a second hidden layer; `silu`
# is a relu with its corner rounded off.

# %%
print(inspect.getsource(forecasting.build_mlp))

# %% [markdown]
# ### Trap: testing on other states
#
# Let us train it by hand once. We hold out every second state from November on, and train on all the
# remaining examples. No test example is in the training set, so this looks fair. As a control, a
# second network trains only on examples whose four target weeks were over before November.

# %%
complete = np.isfinite(examples.y).all(axis=2)
winter = (deaths.index >= "2020-11-01")[:, None]
held_out = complete & winter & (np.arange(deaths.shape[1]) % 2 == 0)
splits = {
    "Other states, same weeks": complete & ~held_out,
    "Earlier weeks only": complete & (deaths.index < "2020-10-04")[:, None],
}

# %% [markdown]
# Each of these is a table of true and false, weeks by states, that picks out examples. The loss is the
# pinball loss, averaged over the quantiles and the weeks.
#
# **Predict:** both networks face the same test examples. Will their test losses be alike?

# %%
histories = {}
test = (examples.x[held_out], examples.y[held_out])
for name, chosen in splits.items():
    keras.utils.set_random_seed(seed)
    model = forecasting.build_mlp(features=len(examples.names), weeks=4)
    model.compile(optimizer=keras.optimizers.Adam(0.003), loss=forecasting.quantile_loss)
    x, y = examples.x[chosen], examples.y[chosen]
    histories[name] = train(model, x, y, epochs=60, batch_size=128, validation_data=test, seed=seed)

# %%
plots.learning_curves(histories, "Seeing the same weeks elsewhere flatters a model", "Pinball loss")
plots.show("Both training losses fall. The validation loss is low only with the same weeks seen.")

# %% [markdown]
# Compare the dashed lines, the losses on the held-out examples. The first network has more examples,
# and newer ones, which explains some of the gap. But it has also been told how the winter went, by
# the states next door. It can recognise a week from the date and the overall trend, and recall what
# came next. No real forecaster has that help, so **split by time, even when you have many places**.
#
# The honest curve teaches something too. Its training loss keeps falling while its validation loss
# climbs: overfitting, despite well over a thousand examples. States rise and fall together, so fifty
# states in one wave are much less than fifty waves.
#
# `NetworkForecaster` wraps such a network for the backtest. We switch off its three extras for now,
# and will switch them on one at a time.

# %%
plain = dict(linear_share=0, widen=1, seed=seed)
enter("Network, real data", NetworkForecaster(populations, simulations=0, **plain))

# %% [markdown]
# The network loses badly to the linear model, and does not even beat the baseline. Look at its
# coverage: it is sure of itself, and wrong. With so few waves, flexibility is a handicap.
#
# ### Exercise 3: a smaller network
#
# One remedy is less flexibility. Return a model like `build_mlp`'s with a single hidden layer of 16
# neurons. There is no need to compile it, as the forecaster does that. The bonus enters it in the
# contest.


# %%
def build_small(features, weeks):
    ...  # your code here


exercises.build_small.check(build_small)

# %% [markdown]
# ## 5. Epidemics that never happened (core, 15 min)
#
# The other remedy is more waves, and we can make those. `simulate_panels` invents diseases. Each is a
# *compartment model*: the susceptible, infectious and recovered of lesson 04, as equations, with
# immunity that wanes. Its transmission drifts at random, as it does when behaviour, weather and
# variants change, and partly in step across locations. Most of the diseases have a season, and many
# feel the year-end holidays. Then the reports are delayed, scattered and spoiled with missed weeks and
# dumps.

# %%
invented = simulate_panels(diseases=6, locations=3, weeks=104, seed=seed)
figure, axes = plt.subplots(2, 3, figsize=(9, 4.5), sharex=True)
for ax, counts in zip(axes.flat, invented.counts, strict=True):
    ax.plot(counts, linewidth=1)
figure.suptitle("Six simulated diseases, each in three locations")
figure.supxlabel("Week")
figure.supylabel("Reports a week")
plots.show("Six panels of simulated weekly counts, with waves of differing height, width and noise.")

# %% [markdown]
# None of these is COVID-19, and none needs to be. The aim is variety, so that the real epidemic looks
# like one more of the family. What the network can take from them is what waves have in common: growth
# slows before a peak, a lone spike does not last, and small counts are noisy. Our scale is what makes
# this possible, since a simulated change looks just like a real one.
#
# The forecaster first trains on 600 such diseases, which is called **pre-training**. At each refit it
# starts from those weights and trains briefly on real and simulated examples together, which is called
# **fine-tuning**. The layers are the same as before.
#
# **Predict:** most of what this network sees is made up. Will it do better or worse on real deaths?
# This is the slowest cell in the lesson.

# %%
network = NetworkForecaster(populations, simulations=600, **plain)
enter("Network, simulations first", network)

# %%
_, axes = plt.subplots(1, 2, figsize=(9, 3.8), sharey=True)
for ax, name in zip(axes, ["Network, real data", "Network, simulations first"], strict=True):
    some = entries[name][entries[name]["origin_date"].isin(origins[6:19:2])]
    fan_chart(some, deaths.loc["2020-09":"2021-04"], "Illinois", name, "Deaths in Illinois", ax)
plots.show("Forecast fans through Illinois's winter wave, without and with simulated training data.")

# %% [markdown]
# Much better, and with far more honest intervals. Having seen hundreds of waves, the network knows
# how many ways one can go, and its fans open up. It is still a little behind the linear model, and it
# still calls the end of this wave too soon. A simulator is a way to tell a network what you know, and
# it passes on your blind spots as well: nothing in ours is like a lockdown or a vaccine campaign.
#
# ### Exercise 4: spoil a report
#
# Write one of the simulator's faults. Given an array of weekly counts, return a copy in which week
# number `week`, counting from 0, reports nothing, and its deaths are reported with those of the week
# after.


# %%
def miss_a_week(counts, week):
    ...  # your code here


exercises.miss_a_week.check(miss_a_week)

# %% [markdown]
# ## 6. Average, then widen (core, 8 min)
#
# We now have two decent models that learned in different ways, so they make different mistakes. An
# **ensemble** averages them, quantile by quantile, and where one is too high and the other too low the
# errors cancel. This is the hubs' own secret. We give the linear model a third of the say.
#
# **Predict:** will the average's WIS be better or worse than the average of the two WISs?

# %%
network.linear_share = 1 / 3
enter("Average of the two", network)

# %% [markdown]
# Better, and that is no luck: the pinball loss rewards averaging whenever the two err on opposite
# sides. Here it lands close to the better member, and we did not have to know in advance which that
# would be. Its 50% intervals are still a little narrow, as they tend to be when the next wave is
# unlike those in training. So the last step stretches all intervals around the median, by a factor
# that grows to 1.3 at four weeks ahead.

# %%
network.widen = 1.3
board = enter("Average, widened", network)
_, (left, right) = plt.subplots(1, 2, figsize=(10, 3.8))
plots.bars(board["relative_wis"], "The scoreboard", "Relative WIS", ["Last value"], left)
compared = ["Network, real data", "Network, simulations first", "Average, widened"]
coverage_chart({name: entries[name] for name in compared}, deaths, "Promises kept better", right)
plots.show("Left: linear and the averages tie for best. Right: coverage nears the diagonal.")
board.tail(2)

# %% [markdown]
# Widening does little for the WIS, but it brings the intervals close to their promise. This last row
# is the course's forecaster: it is what `NetworkForecaster(populations)` gives you with no other
# arguments. On these deaths it only draws level with the linear model, which takes a fraction of the
# time. Always run the simple model. The next section shows data on which the network earns its place.
#
# ### Exercise 5: widen a forecast
#
# `quantiles` is a sorted array with the median in the middle. Move each quantile `factor` times as far
# from the median, and let none fall below zero.


# %%
def widen(quantiles, factor):
    ...  # your code here


exercises.widen.check(widen)

# %% [markdown]
# ## 7. A forecast for the hub (core, 7 min)
#
# Now we fit on everything and forecast beyond the end of our data. The table is in the *hubverse*
# format that the hubs share, with one row for each location, horizon and quantile. We write it to a
# file in the folder `my_forecast`, and save the fitted forecaster beside it, for
# `NetworkForecaster.load` to read back.

# %%
forecast = network.fit(deaths).predict(deaths, horizon=4)
folder = Path("my_forecast")
folder.mkdir(exist_ok=True)
forecasting.write_forecasts(forecast, folder / "deaths_forecast.csv")
network.save(folder / "deaths_forecaster.npz")
rows = forecast.query("location == 'Texas' and horizon == 4").iloc[[1, 11, 21]]
print(rows.round({"value": 0}).to_string(index=False))

# %%
title = f"Texas, as forecast on {deaths.index[-1]:%d %B %Y}"
fan_chart(forecast, deaths.loc["2021-03":], "Texas", title, "Deaths a week")
plots.show("Weekly deaths in Texas fall through spring 2021, and a widening fan covers June.")

# %% [markdown]
# The three rows are the median and the ends of the 95% interval for the last of those weeks.
#
# So how near did we get? Our scoreboard cannot say, because the bundled deaths were revised after the
# event, and the hubs' teams had only first reports. The script `benchmarks/hub.py` runs this same
# forecaster on the counts as they stood on each forecast date, corrects them for late reports using
# earlier revisions, and scores it beside what was really submitted. Here is its relative WIS against
# each hub's own baseline, averaged over three seeds:
#
# | | Influenza admissions, 2023 to 2025, 1 to 4 weeks ahead | COVID-19 deaths, 2021, 1 week ahead |
# |---|---|---|
# | The hub's ensemble, in real time | 0.70 | 0.70 |
# | Our linear model alone, retrospective | 0.62 | 0.74 |
# | Our forecaster, retrospective | 0.59 | 0.70 |
#
# On both, adding the network improves on the linear model. Together they are ahead of the ensemble
# on influenza and level with it on deaths, a tie that rests on correcting one state's late reports.
# But give the word **retrospective** its full weight. No forecast used a count from after its
# origin, yet the features, the simulator and the settings were chosen years later, while looking at
# these very scores. The hubs' teams had one try, with a deadline. Expect less on a new season; the
# only real test is to forecast it before it happens.
#
# ## Key points
#
# - Describe counts as changes from a steady anchor, and one model can learn from every location.
# - Locations share their waves. Split by time, and count waves, not rows.
# - With few waves, a linear model beats a network that has only the real data.
# - Pre-training on varied simulations, faults included, gives a network the experience it lacks.
# - Average different models, check the coverage, and say when a score is retrospective.
#
# ## Quiz
#
# **1.** A state's anchor is 200 and the median forecast is a change of 0.1. About how many deaths is
# that?
#
# <details><summary>Answer</summary>
#
# About 220. Small changes read as proportions, so 0.1 is about 10% above the anchor.
#
# </details>
#
# **2.** You have 3,000 counties and one winter. Is that enough for a large network?
#
# <details><summary>Answer</summary>
#
# Probably not. You have many rows but one season, and the network can learn its shape by heart.
# Counties teach it about noise; only more waves, real or simulated, teach it about waves.
#
# </details>
#
# **3.** Why spoil the simulated reports, when clean ones would give a lower training loss?
#
# <details><summary>Answer</summary>
#
# In clean data every jump is real, so the network would learn to follow jumps, and would chase the
# first dump that it met. It can only learn to handle what it has seen.
#
# </details>
#
# **4.** Suppose that our backtest passes the leak test. Can knowledge of the future still have
# helped it?
#
# <details><summary>Answer</summary>
#
# Yes, through us. A design chosen after seeing what happened carries hindsight that no test of the
# code can find.
#
# </details>
#
# ## Going further (bonus, 10 min)
#
# Enter your network from exercise 3, first with `simulations=0` and then with 600:
#
# ```python
# small = NetworkForecaster(populations, build_model=build_small, simulations=0, **plain)
# enter("Small, real data", small)
# ```
#
# Which matters more, the size of the network or what it trains on? Then change `seed` and run the
# lesson again. Which gaps on the scoreboard are larger than the change that a seed makes?
#
# <details><summary>What you should find</summary>
#
# What it trains on. On real data alone the small network is a little less bad than the large one, but
# still far behind the linear model. With simulations the two sizes come out much alike.
#
# A new seed moves a network that has seen simulations by a few hundredths, and one that has not by
# more. The gain from simulations is far larger than that. The gaps among the linear model and the two
# averages are not, so do not rank those three on one run.
#
# </details>
#
# **Next:** lesson 08 trains on simulations again, to ask what an outbreak tells us about the disease.

# %%
progress(exercises)
