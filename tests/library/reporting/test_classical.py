import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

import mondays
from checks import close, second_term
from mondays.reporting.draws import Estimate
from mondays.reporting.words import three

LIMITS = ["estimate", "low", "high"]


@pytest.fixture(scope="module")
def smokers():
    return mondays.load_smoking_and_weight()


def test_a_trial_matches_r_and_statsmodels():
    fit = smf.ols("month_2 ~ arm + baseline", mondays.load_beat_the_blues()).fit()
    result = mondays.report(fit)
    row, known = result.compare("arm", "Usual care").loc["CBT"], second_term["trial"]["ancova"]
    close(row.estimate, known["estimate"]["treated"])
    close([row.low, row.high], -fit.conf_int().iloc[1, ::-1], rel=1e-5)
    close(row.p, fit.pvalues.iloc[1], rel=1e-5)
    close(row.average - row.reference_average, row.estimate)
    close(result.coefficients[["low", "high"]], fit.conf_int())
    assert result.fit is fit
    for words in [
        "97 of the 100 rows (one for each person)",
        "3 were left out because month_2 was missing",
        "reference level was Usual care for arm",
        "15.1 where arm was CBT and 19.0 where it was Usual care",
        "a difference of -4.0 (95% confidence interval [CI] -7.3 to -0.6; p = 0.023)",
        "statsmodels 0.",
    ]:
        assert words in result.text
    assert str(result).encode("cp1252")


def test_robust_errors_reach_the_comparison():
    trial = mondays.load_beat_the_blues()
    fit = smf.ols("month_2 ~ arm + baseline", trial).fit(cov_type="HC3")
    row = mondays.report(fit).compare("arm", "Usual care").iloc[0]
    close(
        (row.high - row.low) / 2 / 1.959964, second_term["trial"]["ancova"]["treated_se_hc3"], 1e-5
    )


def test_curves_and_an_interaction_are_averaged_over_the_rows(smokers):
    curves = " + ".join(f"{x} + I({x}**2)" for x in ["age", "cigarettes", "years_smoked", "weight"])
    formula = (
        f"weight_gain ~ quit*cigarettes + sex + race + education + exercise + activity + {curves}"
    )
    result = mondays.report(smf.ols(formula, smokers).fit(cov_type="HC3"))
    expected = second_term["causes"]["standardised_with_intensity_interaction"]
    close(result.compare("quit", 0).loc[1, "estimate"], expected)
    assert "Each additional" not in result.results
    assert "Averaged over cigarettes" in result.results
    assert "people" not in result.text
    assert np.isnan(result.compare("quit", 0).loc[1, "ratio"])


def test_a_risk_difference_matches_statsmodels_own(smokers):
    fit = smf.logit("died ~ quit + age + sex", smokers).fit(disp=0)
    result, margins = mondays.report(fit), fit.get_margeff(dummy=True)
    close(
        result.compare("quit", 0).loc[1, LIMITS], [margins.margeff[1], *margins.conf_int()[1]], 1e-4
    )
    close(result.coefficients.estimate, np.exp(fit.params))
    assert f"odds ratio was {np.exp(10 * fit.params['age']):.2f}" in result.results


def test_by_averages_within_each_level_and_sets_a_measurement(smokers):
    fit = smf.logit("died ~ quit * sex + quit * bs(age, df=4)", smokers).fit(disp=0)
    result, men = mondays.report(fit), smokers[smokers.sex == "Male"]

    def difference(rows):
        return (fit.predict(rows.assign(quit=1)) - fit.predict(rows.assign(quit=0))).mean()

    close(result.compare("quit", 0, by="sex").loc[(1, "Male"), "estimate"], difference(men))
    at_60 = result.compare("quit", 0, by="age").loc[(1, 60), "estimate"]
    close(at_60, difference(smokers.assign(age=60)))


def test_a_logged_outcome_is_compared_by_geometric_means(smokers):
    table = smokers.rename(columns={"weight": "body weight"})
    result = mondays.report(smf.ols("np.log10(Q('body weight')) ~ 0 + sex", table).fit())
    means = np.exp(np.log(smokers.weight).groupby(smokers.sex).mean())
    close(result.compare("sex", "Female").loc["Male", ["reference_average", "average"]], means)
    assert "geometric mean of body weight" in result.results


def test_it_says_how_columns_were_taken(smokers):
    table = smokers.assign(schooling=pd.factorize(smokers.education)[0] + 1)
    result = mondays.report(smf.ols("weight_gain ~ schooling + I(age > 50)", table).fit())
    assert "schooling (5 whole numbers from 1 to 5) as a measurement" in result.methods
    assert "where age was 51 to 74" in result.results


def test_the_predictive_check_finds_a_missed_curve():
    rng = np.random.default_rng(1)
    table = pd.DataFrame({"x": rng.uniform(-1, 1, 300)})
    table["y"] = 3 * table.x**2 + table.x + rng.normal(size=300)
    assert "did not reproduce the mean" in mondays.report(smf.ols("y ~ x", table).fit()).methods
    assert "did not" not in mondays.report(smf.ols("y ~ x + I(x**2)", table).fit()).methods


@pytest.mark.parametrize("sd", [0.05, 20])
def test_the_predictive_check_passes_a_true_model_in_any_units(sd):
    rng = np.random.default_rng(1)
    table = pd.DataFrame({"x": rng.uniform(-1, 1, 300)})
    table["y"] = sd * (5 + table.x + rng.normal(size=300))
    table["grown"] = np.exp(table.y / 10)
    for formula in ("y ~ x", "np.log(grown) ~ x"):
        assert "did not" not in mondays.report(smf.ols(formula, table).fit()).methods


def test_a_curve_is_drawn_from_the_whole_formula(smokers):
    fit = smf.ols("weight ~ age + I(age**2)", smokers).fit()
    x, y = mondays.report(fit).figure().axes[0].lines[0].get_data()
    close(y, fit.predict({"age": x}))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("height", 1), "not a predictor"),
        (("sex", "male"), "no level 'male'"),
        (("age", 5), "runs from 25 to 74"),
        (("sex", "Male", "sex"), "another column"),
        (("sex", "Male", "race"), "not a predictor"),
    ],
)
def test_a_comparison_that_the_model_cannot_make_is_refused(smokers, arguments, message):
    result = mondays.report(
        smf.ols("weight ~ age + sex", smokers[:300].assign(age=[25, 50, 74] * 100)).fit()
    )
    with pytest.raises(ValueError, match=message):
        result.compare(*arguments)


def test_changing_the_table_afterwards_changes_nothing(smokers):
    table = smokers.copy()
    fit = smf.ols("weight_gain ~ quit * age", table).fit(cov_type="HC3")
    result = mondays.report(fit)
    before = result.compare("quit", 0)
    table["age"] *= 12
    pd.testing.assert_frame_equal(result.compare("quit", 0), before)
    with pytest.raises(ValueError, match="table has changed"):
        mondays.report(fit)


def test_a_paired_design_is_about_the_condition_and_not_the_people():
    change = np.array([1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 6.6, 1.4])
    rows = pd.DataFrame({"id": [*range(10)] * 2, "drug": np.repeat(["A", "B"], 10)})
    rows["y"] = rows.id + np.r_[np.zeros(10), change]
    result = mondays.report(smf.ols("y ~ drug + C(id)", rows).fit())
    row = result.compare("drug", "A").loc["B"]
    close(row.p, stats.ttest_1samp(change, 0).pvalue, rel=1e-4)
    assert "where id was" not in result.results


def test_a_ratio_that_rounds_up_gains_no_digit():
    assert three(Estimate(0.28, 0.0998, 9.998), ratio=True) == ["0.28", "0.10", "10.0"]


def test_gaps_that_overlap_are_said_to():
    fit = smf.ols("month_8 ~ month_5", mondays.load_beat_the_blues()).fit(cov_type="HC3")
    assert "(some lacked more than one)" in mondays.report(fit).results
