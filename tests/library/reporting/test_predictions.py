"""Predictions for changed rows, which evaluate only the terms that a change reaches."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import mondays


def simulated(predictors):
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.integers(2, size=(600, predictors))).add_prefix("x")
    return data.assign(age=rng.integers(20, 30, 600), event=rng.integers(2, size=600))


def test_a_term_is_evaluated_no_more_often_beside_more_predictors():
    def evaluations(predictors):
        calls = []

        def noted(age):
            calls.append(len(age))
            return age

        others = " + ".join(f"x{i}" for i in range(predictors))
        mondays.report(smf.ols(f"event ~ noted(age) + {others}", simulated(predictors)).fit())
        return len(calls)

    assert evaluations(6) == evaluations(1)


def test_alike_rows_count_as_often_as_they_occur_and_keep_their_other_terms():
    data = simulated(3)
    fit = smf.logit("event ~ x0 * x1 + x2 + np.log(age) + x0:age", data).fit(disp=False)
    found = mondays.report(fit).compare("x0", reference=0, by="x1")
    expected = [fit.predict(rows.assign(x0=1)).mean() for _, rows in data.groupby("x1")]
    assert found["average"].tolist() == pytest.approx(expected, rel=1e-10)


def test_a_category_whose_term_depends_on_the_other_rows_is_refused():
    data = simulated(1).assign(ward=np.repeat(["A", "B", "C"], [100, 200, 300]))
    with pytest.raises(ValueError, match="depends on the other rows"):
        mondays.report(smf.ols("event ~ x0 + I(ward.map(ward.value_counts()))", data).fit())
