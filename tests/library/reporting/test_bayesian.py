"""Real fits, each compiled once, held to R's classical estimates."""

import os
import re
import subprocess
import sys

import bambi as bmb
import numpy as np
import pandas as pd
import pymc as pm
import pytest
import statsmodels.formula.api as smf
from bs4 import BeautifulSoup

import mondays
from checks import close, converged, second_term
from mondays.reporting import fitting

pytestmark = pytest.mark.xdist_group("report")
FORMULA = "`month 2` ~ T(arm, ref='Usual care') + I(baseline / 10)"
GRADES = [
    "Death",
    "Considerable deterioration",
    "Moderate deterioration",
    "No change",
    "Moderate improvement",
    "Considerable improvement",
]


def matches(row, known, name, scale=lambda values: values):
    estimate, low, high = scale(row[["estimate", "low", "high"]].to_numpy(float))
    se = known["se"][name]
    close(estimate, known["estimate"][name], abs=0.25 * se)
    close((high - low) / 3.92, se, rel=0.15)


def prints(cells, expected):
    """The numbers in some cells of a table are these, rounded."""
    printed = re.findall(r"-?[\d.]*\d", " ".join(cells).replace("−", "-").replace(",", ""))
    for text, value in zip(printed, expected, strict=True):
        close(float(text), value, abs=0.501 * 10 ** -len(text.partition(".")[2]))


def tells_one_story(result, column, level, reference, percent=False):
    """The tables and the figure give `compare`'s numbers, each under the right name."""
    found = result.compare(column, reference).loc[level]
    found = found[["average", "reference_average", "estimate", "low", "high"]] * 100**percent
    page = BeautifulSoup(result._repr_html_(), "html.parser")
    rows = [[cell.text for cell in row.find_all("td")] for row in page.find_all("tr")]
    pair = f"{level} vs {reference}"
    row = next(row for row in rows if row[:1] == [f"{column}: {pair}"])
    profile, *_, forest = result.figure(column).axes
    if found.ndim == 2:
        for grade, own in found.iterrows():
            prints(next(row[2:] for row in rows if row[:2] == [pair, grade]), own)
        cut = re.search(r"probability of (.+?) or higher", result.results)[1]
        # The table has the median of a sum, which is only near the sum of the medians.
        close(row[1:3], found.loc[cut:, ["average", "reference_average"]].sum(), abs=1.5)
    else:
        prints(row[1:4], found)
        drawn = [bar.get_height() for bar in profile.patches] or profile.lines[0].get_ydata()
        heights = dict(zip([t.get_text() for t in profile.get_xticklabels()], drawn, strict=True))
        close([heights[str(level)], heights[str(reference)]], found.iloc[:2], rel=1e-3)
    (dots,) = (line for line in forest.lines if line.get_marker() == "o")
    (low, _), (high, _) = forest.collections[0].get_segments()[0]
    prints(row[3:4], [dots.get_xdata()[0], low, high])


def trial_model(**options):
    trial = mondays.load_beat_the_blues().rename(columns={"month_2": "month 2"})
    return bmb.Model(FORMULA, trial, dropna=True, **options)


@pytest.fixture(scope="module")
def trial():
    model = trial_model()
    return model, mondays.report(model)


def test_a_trial(trial):
    _, result = trial
    converged(result.fit)
    known = second_term["trial"]["ancova"]
    matches(result.compare("arm", "Usual care").loc["CBT"], known, "treated")
    matches(result.coefficients.loc["T(arm, ref='Usual care')[CBT]"], known, "treated")
    tells_one_story(result, "arm", "CBT", "Usual care")
    for words in ["default priors", "for sigma", "R-hat", "95% equal-tailed", "nutpie 0."]:
        assert words in result.methods


@pytest.mark.parametrize("outcome", ["weight", "np.log(weight)", "died"])
def test_a_classical_report_tells_one_story_too(outcome):
    formula, smokers = f"{outcome} ~ sex + age", mondays.load_smoking_and_weight()
    binary = outcome == "died"
    fit = smf.logit(formula, smokers).fit(disp=0) if binary else smf.ols(formula, smokers).fit()
    tells_one_story(mondays.report(fit), "sex", "Male", "Female", percent=binary)


def test_a_plain_script_gives_the_same_report(trial, tmp_path):
    script = (
        "import bambi as bmb, mondays\n"
        "trial = mondays.load_beat_the_blues().rename(columns={'month_2': 'month 2'})\n"
        f"print(mondays.report(bmb.Model({FORMULA!r}, trial, dropna=True)).results)"
    )
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, env=environment)
    assert run.stdout.decode("cp1252").split() == trial[1].results.split(), run.stderr


def test_a_fit_is_accepted_only_with_its_own_model(trial):
    model, result = trial
    assert mondays.report(model, result.fit).results == result.results
    narrow = trial_model(priors={"I(baseline / 10)": bmb.Prior("Normal", mu=0, sigma=1)})
    for name, term in model.parameters["mu"].terms.items():
        if term.alias:
            narrow.set_alias({name: term.alias})
    for other in (narrow, bmb.Model("`month 2` ~ arm", model.data, dropna=True)):
        with pytest.raises(ValueError, match="not made from this model"):
            mondays.report(other, result.fit)


def test_a_bad_fit_is_replaced_once_and_never_worded(trial, monkeypatch):
    model, result = trial
    short = result.fit.isel(draw=slice(30), missing_dims="ignore")
    second = mondays.report(model, short)
    converged(second.fit)
    assert "after a first run had failed to converge" in second.methods
    every_draw = second.fit.posterior["Intercept"]
    assert every_draw.size == 16_000
    close(second.coefficients.loc["Intercept", "estimate"], np.median(every_draw), rel=1e-12)
    monkeypatch.setattr(fitting, "_sample", lambda *arguments, **settings: short)
    with pytest.raises(ValueError, match="not converged.*effective sample size"):
        mondays.report(model)


def test_counts_from_the_readers_own_fit():
    totals = mondays.load_seizures().groupby(["patient", "arm", "baseline"]).seizures.sum()
    formula = "seizures ~ log(baseline) + arm + offset(log(weeks))"
    model = bmb.Model(formula, totals.reset_index().assign(weeks=8), family="negativebinomial")
    mondays.set_up_sampling()
    fit = model.fit(inference_method="nutpie", chains=4, random_seed=1974, progressbar=False)
    result = mondays.report(model, fit)
    known = second_term["counts"]["negative_binomial"]
    matches(result.coefficients.loc["arm[Progabide]"], known, "treated", np.log)
    row = result.compare("arm", "Placebo").loc["Progabide"]
    close(row.ratio, result.coefficients.estimate["arm[Progabide]"], rel=1e-4)
    placebo = model.predict(fit, data=model.data.assign(arm="Placebo"), inplace=False)
    close(row.reference_average, placebo.posterior["mu"].mean("__obs__").median())
    assert result.fit is fit
    assert "for each row's own weeks" in result.results
    assert "did not reproduce" not in result.methods
    tells_one_story(result, "arm", "Progabide", "Placebo")


def test_ordered_grades():
    trial = mondays.load_streptomycin()
    trial["outcome"] = pd.Categorical(trial.outcome, GRADES, ordered=True)
    ordered = pm.distributions.transforms.ordered
    priors = {"threshold": bmb.Prior("Normal", mu=[-2, -1, 0, 1, 2], sigma=5, transform=ordered)}
    model = bmb.Model("outcome ~ 0 + arm", trial, family="cumulative", priors=priors)
    result, known = mondays.report(model), second_term["ordered"]["cumulative_logit"]
    matches(result.coefficients.iloc[0], known, "treated", np.log)
    table = result.compare("arm", "Control").loc["Streptomycin"]
    assert list(table.index) == GRADES
    *thresholds, shift = known["estimate"].values()
    below = 1 / (1 + np.exp(shift - np.array(thresholds)))
    close(table.average, np.diff(below, prepend=0, append=1), abs=0.015)
    assert "sigma = 5) for the thresholds" in result.methods
    assert "did not reproduce" not in result.methods
    tells_one_story(result, "arm", "Streptomycin", "Control", percent=True)
    legend = mondays.report(model, result.fit).figure().axes[0].get_legend()
    assert [text.get_text() for text in legend.texts] == GRADES[::-1]


def test_visits_within_people():
    visits = mondays.load_beat_the_blues().melt(
        ["patient", "arm", "baseline"], ["month_2", "month_3", "month_5", "month_8"], "month", "bdi"
    )
    model = bmb.Model("bdi ~ baseline + month + month:arm + (1|patient)", visits, dropna=True)
    result = mondays.report(model)
    table = result.compare("arm", "Usual care", by="month").loc["CBT"]
    known = second_term["over_time"]["effect_by_visit_reml"]
    for month in (2, 8):
        matches(table.loc[f"month_{month}"], known, f"factor(month){month}:treated")
    assert "280 of the 400 rows, from 97 people" in result.results


def test_a_slope_for_each_group_keeps_the_populations_uncertainty():
    sleep = mondays.load_sleep_study()
    model = bmb.Model("reaction ~ days + (days|subject)", sleep)
    result = mondays.report(model)
    slopes = sleep.groupby("subject").apply(lambda one: np.polyfit(one.days, one.reaction, 1)[0])
    known = {"estimate": {"days": slopes.mean()}, "se": {"days": 1.05 * slopes.sem()}}
    matches(mondays.report(model, result.fit).compare("days", 0).loc[1], known, "days")


def test_a_formula_for_sigma_gives_welchs_interval():
    rng = np.random.default_rng(5)
    rows = pd.DataFrame({"arm": ["A"] * 120 + ["B"] * 30, "sex": ["F", "M"] * 75})
    rows["grams"] = rng.normal(3000, np.where(rows.arm == "B", 900, 250))
    result = mondays.report(bmb.Model(bmb.Formula("grams ~ arm", "sigma ~ arm"), rows))
    arms = rows.groupby("arm").grams
    known = {"estimate": {"B": arms.mean().diff()["B"]}, "se": {"B": np.hypot(*arms.sem())}}
    matches(result.compare("arm", "A").loc["B"], known, "B")
    assert "did not reproduce" not in result.methods
    tells_one_story(result, "arm", "B", "A")
    with pytest.raises(ValueError, match=r"sigma ~ sex \+ arm"):
        mondays.report(bmb.Model(bmb.Formula("grams ~ arm", "sigma ~ sex"), rows))


def test_a_default_prior_cannot_stand_in_for_separated_data():
    rows = pd.DataFrame({"arm": np.repeat([0, 1], 30), "y": np.repeat([0, 1], [15, 45])})
    with pytest.raises(ValueError, match="default prior"):
        mondays.report(bmb.Model("y ~ arm", rows, family="bernoulli"))


def test_group_terms_do_not_excuse_counts_that_are_still_too_spread():
    rng = np.random.default_rng(2)
    rows = pd.DataFrame({"clinic": np.arange(240) // 12, "arm": np.arange(240) % 2})
    rows["y"] = rng.poisson(np.exp(rng.normal(2, 0.6, 20))[rows.clinic] * rng.gamma(2, 0.5, 240))
    with pytest.raises(ValueError, match="far too spread"):
        mondays.report(bmb.Model("y ~ arm + (1|clinic)", rows, family="poisson"))
