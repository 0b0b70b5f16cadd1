"""The `growth` section's rows for `report`, `compare` and `save`."""

import warnings
from functools import partial
from itertools import cycle

import arviz as az
import bambi as bmb
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from inputs import TRIAL_PREDICTORS, trial

import mondays

ROWS = 300


def bayesian(outcome, family, rows, groups=""):
    """A model whose `fit` gives simulated draws at once, so that all but the sampler is timed."""
    data = trial(rows)
    data["grade"] = data["grade"].astype("category").cat.as_ordered()
    with warnings.catch_warnings(action="ignore"):  # that an ordinal model has no intercept
        model = bmb.Model(f"{outcome} ~ {TRIAL_PREDICTORS}{groups}", data, family=family)
    centres = {
        "Intercept": data[outcome].astype(float).mean(),
        "arm": [0, 0],
        "sex": [0],
        "center(age)": 0,
        "center(baseline)": 0,
        "sigma": data["score"].std(),
        "threshold": [-1.5, -0.5, 0.5, 1.5],
        "1|clinic": np.zeros(data["clinic"].nunique()),
        "1|clinic_sigma": 0.7,
    }
    noise = partial(np.random.default_rng(0).normal, scale=0.01)
    fit = az.from_dict(
        {
            "posterior": {k: noise(v, size=(4, 1000, *np.shape(v))) for k, v in centres.items()},
            "sample_stats": {"diverging": np.zeros((4, 1000), bool)},
        },
        dims={"1|clinic": ["clinic__factor_dim"]},
    )
    model.fit = lambda **_: fit
    return model


def classical(outcome, kind, rows):
    return kind(f"{outcome} ~ {TRIAL_PREDICTORS}", trial(rows)).fit()


def wide(predictors):
    values = np.random.default_rng(0).normal(size=(2000, predictors + 1))
    data = pd.DataFrame(values).add_prefix("x")
    return smf.ols(f"x0 ~ {' + '.join(data.columns[1:])}", data).fit()


def compare(result, references):
    """Each call names another reference, for which the report is written again."""
    result.compare("arm", next(references))


def cases(k, folder):
    rows = ROWS * k
    models = {
        "linear": partial(bayesian, "score", "gaussian", rows),
        "logistic": partial(bayesian, "relapsed", "bernoulli", rows),
        "logistic with groups": partial(bayesian, "admitted", "bernoulli", rows, " + (1|clinic)"),
        "ordinal": partial(bayesian, "grade", "cumulative", rows),
        "smf.ols": partial(classical, "score", smf.ols, rows),
        "smf.logit": partial(classical, "relapsed", smf.logit, rows),
        "smf.ols, predictors": partial(wide, 2 * k),
    }

    def logistic(argument):
        return lambda: (mondays.report(models["logistic"]()), argument())

    found = {
        f"report, {name}": (mondays.report, lambda make=make: (make(),))
        for name, make in models.items()
    }
    found["compare, logistic"] = compare, logistic(lambda: cycle(["Top dose", "Control"]))
    for kind in ("docx", "html"):
        found[f"save, logistic, {kind}"] = (
            lambda result, path: result.save(path),
            logistic(lambda kind=kind: folder / f"report.{kind}"),
        )
    return found
