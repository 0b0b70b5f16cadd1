"""Reading a fitted statsmodels formula model."""

import ast
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import patsy

from .outcomes import event_outcome, measured_outcome
from .regression import Array, Regression, Term

COVARIANCES = ("nonrobust", "HC0", "HC1", "HC2", "HC3", "cluster")
FEWEST_CLUSTERS = 15


def read_statsmodels(fit: Any) -> Regression:
    model = fit.model
    family = _family(fit)
    spec = getattr(model.data, "model_spec", None)
    if not isinstance(spec, patsy.DesignInfo) or not isinstance(model.data.frame, pd.DataFrame):
        raise ValueError(
            "report needs a model made from a formula and a DataFrame, such as "
            'smf.ols("score ~ arm + age", data).fit(), with statsmodels\' usual formula engine.'
        )
    data = model.data.frame.copy()
    used = np.delete(np.arange(len(data)), getattr(model.data, "missing_row_idx", []))
    if len(used) != len(model.exog):
        raise ValueError("The table has changed since the model was fitted. Fit it again.")

    name = patsy.ModelDesc.from_formula(model.formula).lhs_termlist[0].name()
    raw = data.iloc[used][list(_columns(name, data))]
    if np.ndim(model.data.orig_endog) > 1 and model.data.orig_endog.shape[1] > 1:
        raise ValueError(
            f"The event in {name} was never named, and statsmodels would model the first of "
            f"{', '.join(model.data.orig_endog)}. Make one column with 1 for the event and 0 "
            "otherwise, as in data['event'] = data['answer'].map({'Yes': 1, 'No': 0})."
        )
    values = np.asarray(model.endog, dtype=float)
    if name.startswith("Q(") and raw.shape[1] == 1:
        name = raw.columns[0]
    return Regression(
        family=family,
        formulas=[model.formula],
        data=data,
        used=used,
        outcome=event_outcome(name, raw, values)
        if family == "bernoulli"
        else measured_outcome(name, raw, values, family),
        terms=[
            Term(
                term.name(),
                tuple(dict.fromkeys(c for f in term.factors for c in _columns(f.name(), data))),
                spec.column_names[span],
                span,
                any(spec.factor_infos[factor].type == "categorical" for factor in term.factors),
            )
            for term, span in spec.term_slices.items()
        ],
        matrix=np.column_stack([model.exog, np.zeros(len(used))]),
        evaluators=[
            *(partial(_evaluate, spec.subset([term])) for term in spec.terms),
            lambda rows: np.zeros((len(rows), 1)),
        ],
        classical=fit,
    )


def clusters(fit: Any) -> list[Array]:
    """The groups that a fit's standard errors allow for."""
    if fit.cov_type != "cluster":
        return []
    groupings = list(np.asarray(fit.cov_kwds["groups"]).reshape(len(fit.model.exog), -1).T)
    if (fewest := min(len(np.unique(labels)) for labels in groupings)) < FEWEST_CLUSTERS:
        raise ValueError(
            f"With only {fewest} clusters, cluster-robust intervals are too narrow. Fit the model "
            "in Bambi, with a term such as (1|clinic) for the clusters."
        )
    return groupings


def _evaluate(spec: patsy.DesignInfo, rows: pd.DataFrame) -> Array:
    try:
        (matrix,) = patsy.build_design_matrices([spec], rows, patsy.NAAction(NA_types=[]))
    except patsy.PatsyError as error:
        raise ValueError(
            f"The formula cannot make predictions for other rows ({error.message}). Work that "
            "term out as a column of the table, and use the column."
        ) from error
    return np.asarray(matrix)


def _columns(code: str, data: pd.DataFrame) -> tuple[str, ...]:
    """The columns that a piece of a formula uses. Patsy's pieces are Python expressions."""
    nodes = list(ast.walk(ast.parse(code.strip(), mode="eval")))
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    functions = [call.func for call in calls]
    names = [node.id for node in nodes if isinstance(node, ast.Name) and node not in functions]
    names += [ast.literal_eval(c.args[0]) for c in calls if getattr(c.func, "id", "") == "Q"]
    if not (found := tuple(dict.fromkeys(name for name in names if name in data))):
        raise ValueError(
            f"{code} uses no column of the table by name. Add it as a column, and write that "
            "column's name alone in the formula."
        )
    return found


def _family(fit: Any) -> str:
    model = fit.model
    kind = type(model).__name__
    if kind == "GLM":
        kind = f"GLM with {type(model.family).__name__} and {type(model.family.link).__name__}"
    families = {
        "OLS": "gaussian",
        "Logit": "bernoulli",
        "GLM with Binomial and Logit": "bernoulli",
    }
    refused = None if kind in families else kind
    if "Regularized" in type(fit).__name__ or "L1" in type(fit).__name__:
        refused = "regularised fits"
    elif refused is None:
        for name, usual in [("freq_weights", 1), ("var_weights", 1), ("offset", 0)]:
            if (given := getattr(model, name, None)) is not None and np.any(given != usual):
                refused = name
        if fit.cov_type not in COVARIANCES:
            refused = f"cov_type={fit.cov_type!r}"
    if refused:
        raise ValueError(
            f"report does not cover statsmodels' {refused}. It covers smf.ols and smf.logit, "
            "and Bambi's models for counts, ordered grades and groups."
        )
    return families[kind]
