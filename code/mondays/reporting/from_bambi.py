"""Reading a Bambi model."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from .outcomes import event_outcome, measured_outcome, ordered_outcome, unnamed_event
from .regression import Array, GroupTerm, Outcome, Regression, Term, spans

LINKS = {
    "gaussian": "identity",
    "t": "identity",
    "bernoulli": "logit",
    "poisson": "log",
    "negativebinomial": "log",
    "cumulative": "logit",
}


def read_bambi(model: Any) -> Regression:
    _check_supported(model)
    main, data = parent(model), model.data.copy()
    common, grouped = coefficient_terms(main), list(main.group_specific_terms.values())
    offsets = list(main.offset_terms.values())
    sigma = model.conditional_parameters.get("sigma")

    def columns(terms: Iterable[Any]) -> tuple[str, ...]:
        parts = [part for term in terms for part in getattr(term, "components", ())]
        for part in parts:
            if part.kind != "offset" and not part.var_names & set(data):
                raise ValueError(f"{part.name} uses no column of the table. Add it as a column.")
        names = (name for part in parts for name in data if name in part.var_names)
        return tuple(dict.fromkeys(names))

    # The terms that add up to each part of the matrix.
    sums = [[t.term] for t in common] + [[t.term for t in offsets]]
    sums += [[t.term.expr] for t in grouped]
    used = np.flatnonzero(data[list(main.design.data)].notna().all(axis=1))
    size = len(main.design.data)
    if len(used) != size:
        raise ValueError("The table has changed since the model was made. Make the model again.")
    if sigma and not sigma.design.data.index.equals(main.design.data.index):
        raise ValueError(
            "The two formulas leave out different rows. Drop the incomplete rows first, with "
            f"data.dropna(subset={sorted({*main.design.data, *sigma.design.data})})."
        )
    labels = [_labels(term) for term in common]
    widths = [_floats(term.predictor, size).shape[1] for term in grouped]
    return Regression(
        family=model.family.name,
        formulas=model.formula.get_all_formulas(),
        data=data,
        used=used,
        outcome=_outcome(model, data.iloc[used][list(columns([model.response_term.term]))]),
        terms=[
            Term(term.name, columns([term.term]), names, span, term.categorical)
            for term, names, span in zip(common, labels, spans([*map(len, labels)]), strict=True)
        ],
        matrix=np.hstack([_total([term.data for term in terms], size) for terms in sums]),
        evaluators=[partial(_evaluate, terms) for terms in sums],
        groups=[
            GroupTerm(
                factor=term.term.factor.name,
                factor_columns=columns([term.term.factor]),
                slope=None if term.kind == "intercept" else term.term.expr.name,
                labels=["Intercept"] if term.kind == "intercept" else term.term.expr.labels,
                columns=columns([term.term.expr]),
                codes=np.asarray(term.group_index),
                span=span,
            )
            for term, span in zip(grouped, spans(widths, sum(map(len, labels)) + 1), strict=True)
        ],
        offsets=[term.name.removeprefix("offset(").removesuffix(")") for term in offsets],
        offset_columns=columns(term.term for term in offsets),
        spread=np.hstack([_floats(t.data, size) for t in coefficient_terms(sigma)])
        if sigma
        else None,
        spread_columns=columns(term.term for term in coefficient_terms(sigma)) if sigma else (),
    )


def parent(model: Any) -> Any:
    """The part of the model that its main formula describes."""
    return model.parameters[model.family.likelihood.parent]


def coefficient_terms(component: Any) -> list[Any]:
    intercept = [component.intercept_term] if component.intercept_term else []
    return [*intercept, *component.common_terms.values()]


def fitted_name(part: Any) -> str:
    return part.alias or part.name


def plain_name(name: str) -> str:
    """nutpie splits names at commas, a fit can hold no slash, and Bambi drops any *_offset."""
    plain = name.replace(",", ";").replace("/", "÷")
    return f"{plain}_" if plain.endswith("_offset") else plain


def _floats(values: Any, size: int) -> Array:
    return np.asarray(values, dtype=float).reshape(size, -1)


def _total(parts: list[Any], size: int) -> Array:
    return sum((_floats(values, size) for values in parts), np.zeros((size, 1)))


def _evaluate(terms: list[Any], rows: pd.DataFrame) -> Array:
    return _total([term.eval_new_data(rows) for term in terms], len(rows))


def _labels(term: Any) -> list[str]:
    """The coefficients' names, as ArviZ prints them."""
    levels = next(iter(term.coords.values()), None)
    name = term.name if term.alias in (None, plain_name(term.name)) else term.alias
    return [name] if levels is None else [f"{name}[{level}]" for level in levels]


def _outcome(model: Any, raw: pd.DataFrame) -> Outcome:
    response, family = model.response_term, model.family.name
    values, part = np.asarray(response.data, dtype=float), response.term.components[0]
    if family == "cumulative":
        return ordered_outcome(response.name, raw, values, list(part.levels))
    if family != "bernoulli":
        return measured_outcome(response.name, raw, values, family)
    named = getattr(part, "reference", None)
    outcome = event_outcome(response.name, raw, values, named)
    call = getattr(part, "call", None)
    takes_first = call and call.callee in ("B", "binary") and len(call.args) + len(call.kwargs) == 1
    if named is None and (response.categorical or takes_first) and outcome.event != 1:
        raise unnamed_event(outcome)
    return outcome


def _check_supported(model: Any) -> None:
    family, main = model.family.name, parent(model)
    if family not in LINKS:
        cure = ' Make a row for each case, and use "bernoulli".' if family == "binomial" else ""
        raise ValueError(
            f"report does not cover the {family} family. It covers {', '.join(LINKS)}.{cure}"
        )
    refused = [
        f"the {link.name} link for {name}"
        for name, link in model.family.link.items()
        if name in model.conditional_parameters
        and link.name != (LINKS[family] if name == main.name else "log")
    ]
    refused += [
        f"a {kind} outcome"
        for kind in ("censored", "constrained", "truncated", "weighted")
        if getattr(model.response_term, f"is_{kind}")
    ]
    refused += ["potentials"] if model.potentials else []
    for name, part in model.conditional_parameters.items():
        refused += [f"the Gaussian process {term}" for term in part.hsgp_terms]
        if name not in (main.name, "sigma"):
            refused.append(f"a formula for {name}")
        elif name == "sigma":
            extras = [*part.group_specific_terms, *part.offset_terms]
            refused += [f"{term} in the formula for sigma" for term in extras]
    for name, term in main.group_specific_terms.items():
        centre = term.prior.args.get("mu", 0)
        if term.prior.name not in ("Normal", "StudentT") or np.any(centre != 0):
            refused.append(f"a prior for {name} that is not a bell curve centred on 0")
        elif not hasattr(term.prior.args.get("sigma"), "args"):
            refused.append(f"a prior for {name} with no prior for its sigma")
    if refused:
        raise ValueError(
            f"report does not cover {' or '.join(refused)}. Make the model without it, or "
            "summarise the fit with ArviZ."
        )
