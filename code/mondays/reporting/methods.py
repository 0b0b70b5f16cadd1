"""The methods paragraphs."""

from importlib.metadata import version
from itertools import groupby
from typing import Any

from .findings import event_of
from .fitting import MOST_GROUPS_CHECKED, Sampled
from .from_bambi import parent
from .predictive import PredictiveCheck
from .predictors import Predictor
from .priors import Prior, distribution, read_priors
from .regression import MEASURED, MOST_LEVELS, Regression
from .words import counted, figures, joined, level

MODELS = {
    "gaussian": "linear regression",
    "t": "robust (Student's t) linear regression",
    "bernoulli": "logistic regression",
    "poisson": "Poisson regression",
    "negativebinomial": "negative binomial regression",
    "cumulative": "ordinal (cumulative logit, or proportional odds) regression",
}


def model_name(regression: Regression) -> str:
    bayesian = "Bayesian " if regression.classical is None else ""
    return f"{bayesian}{'multilevel ' if regression.groups else ''}{MODELS[regression.family]}"


def _references(predictors: list[Predictor]) -> str:
    return joined([f"{p.label(p.reference)} for {p.name}" for p in predictors])


def coded_references(recoded: list[Predictor]) -> str:
    """Says where the coefficients run another way than the comparisons."""
    named = _references(recoded)
    return f"Unlike the comparisons, the coefficients use the formula's own reference, {named}."


def model_paragraph(
    regression: Regression, predictors: dict[str, Predictor], recoded: list[Predictor]
) -> str:
    outcome = regression.outcome
    on = f" on {joined(list(predictors))}" if predictors else ", with no predictors"
    formulas = joined([" ".join(formula.split()) for formula in regression.formulas])
    sentences = [
        f"We fitted a {model_name(regression)} of {outcome.name}{on}, using the "
        f"formula{'s' if len(regression.formulas) > 1 else ''} {formulas}."
    ]
    if regression.family == "bernoulli":
        others = joined([level(value) for value in outcome.non_events[:MOST_LEVELS]], "or")
        against = f", rather than {others}" if 0 < len(outcome.non_events) <= MOST_LEVELS else ""
        sentences.append(f"The event modelled was {event_of(regression)}{against}.")
    elif outcome.grades:
        sentences.append(
            f"From lowest to highest, the grades were {joined([*map(level, outcome.grades)])}; an "
            "odds ratio above 1 means that higher grades are more likely."
        )
    if categories := [p for p in predictors.values() if not p.measured]:
        verb = "level was" if len(categories) == 1 else "levels were"
        sentences.append(f"The reference {verb} {_references(categories)}.")
    if recoded:
        sentences.append(coded_references(recoded))
    sentences += _few_whole_numbers(regression, predictors)
    for factor, terms in groupby(regression.groups, lambda term: term.factor):
        same = list(terms)
        own = ["intercept" if term.slope is None else f"slope for {term.slope}" for term in same]
        sentences.append(
            f"Each of the {len(set(same[0].codes)):,} levels of {factor} had its own {joined(own)}"
            f"{', modelled as uncorrelated' if len(own) > 1 else ''}."
        )
    if regression.groups and regression.family in ("bernoulli", "cumulative"):
        sentences.append("Odds ratios are conditional on the group effects.")
    if regression.offsets:
        offset = " + ".join(regression.offsets)
        sentences.append(
            f"The offset was {offset}, and predictions use each row's own value of it."
        )
    if regression.spread_columns:
        sentences.append(
            f"The residual spread could vary with {joined(regression.spread_columns)}."
        )
    if any(p.shape != "line" or p.partners for p in predictors.values()):
        sentences.append(
            "To compare two values of a predictor, we set it to each in turn in every row"
            f"{', keeping the others as observed' if len(predictors) > 1 else ''}, and averaged "
            f"the predictions{' over the population of groups' if regression.groups else ''}."
        )
    return " ".join(sentences)


def _few_whole_numbers(regression: Regression, predictors: dict[str, Predictor]) -> list[str]:
    columns = {
        p.name: regression.rows[p.name] for p in predictors.values() if p.shape in ("line", "curve")
    }
    if regression.family in MEASURED:
        columns[regression.outcome.name] = regression.y
    few = [
        f"{name} ({len(values)} whole numbers from {level(min(values))} to {level(max(values))})"
        for name, column in columns.items()
        if len(values := set(column)) <= MOST_LEVELS and all(value % 1 == 0 for value in values)
    ]
    taken = "a measurement" if len(few) == 1 else "measurements"
    return [f"We treated {joined(few)} as {taken}, not as categories."] if few else []


def prior_subject(model: Any, prior: Prior) -> str:
    centred = " at the predictors' means" if model.center_predictors else ""
    if prior.role == "intercept":
        has_slopes = parent(model).common_terms
        return f"the intercept{centred if has_slopes else ''}"
    if prior.role == "spread":
        return f"{'the intercept' if prior.key == 'Intercept' else prior.key} in log sigma"
    if prior.role == "group":
        effects = parent(model).terms[prior.key].prior
        kind = "Normal" if effects.name == "Normal" else f"Student's t (nu = {effects.args['nu']})"
        return f"the SD of the {kind} group effects {prior.key}"
    named = {
        "threshold": "the thresholds",
        "nu": "the degrees of freedom nu",
        "alpha": "the shape alpha (variance = mean + mean²/alpha)",
    }
    return prior.key if prior.role == "slope" else named.get(prior.key, prior.key)


def bayesian_paragraph(model: Any, regression: Regression, sampled: Sampled) -> str:
    priors = read_priors(model, regression)
    sentences: list[str] = []
    for default, lead in [(False, "We set the priors to"), (True, "Bambi's default priors were")]:
        subjects: dict[str, list[str]] = {}
        for prior in priors:
            if prior.default == default:
                subjects.setdefault(distribution(prior.prior), []).append(
                    prior_subject(model, prior)
                )
        if parts := [f"{name} for {joined(same)}" for name, same in subjects.items()]:
            if default and sentences:
                lead = "Otherwise we kept Bambi's defaults:"
            sentences.append(f"{lead} {joined(parts)}.")
    if regression.family not in MEASURED:
        logs = "log odds" if regression.family in ("bernoulli", "cumulative") else "log count"
        sentences.append(f"Priors for coefficients are on the {logs} scale.")
    found = sampled.diagnostics
    seed = f" (seed {sampled.seed})" if sampled.seed else ""
    again = ", after a first run had failed to converge" if sampled.replaced else ""
    sentences += [
        f"We ran {found.chains} chains of the No-U-Turn sampler{seed} and kept {found.draws:,} "
        f"draws from each{again}.",
        convergence(regression, sampled),
        "Estimates are posterior medians with 95% equal-tailed credible intervals.",
    ]
    return " ".join(sentences)


def convergence(regression: Regression, sampled: Sampled) -> str:
    found = sampled.diagnostics
    many = any(term.codes.max() >= MOST_GROUPS_CHECKED for term in regression.groups)
    among = f" (checking up to {MOST_GROUPS_CHECKED} effects of each group term)" if many else ""
    return (
        f"The largest R-hat was {found.r_hat:.3f}, the smallest effective sample size was "
        f"{found.effective:,.0f}{among}, and no transitions diverged."
    )


def classical_paragraph(regression: Regression) -> str:
    fit = regression.classical
    method = "least squares" if regression.family == "gaussian" else "maximum likelihood"
    errors = {"nonrobust": "conventional", "cluster": "cluster-robust"}.get(
        fit.cov_type, f"heteroscedasticity-robust ({fit.cov_type})"
    )
    delta = ""
    if regression.family != "gaussian" or regression.outcome.log_scale:
        delta = " Intervals for differences come from the delta method."
    return (
        f"The model was fitted by {method}. The 95% confidence intervals and two-sided p-values "
        f"use {errors} standard errors and the {'t' if fit.use_t else 'normal'} distribution, and "
        f"are not adjusted for multiple comparisons.{delta}"
    )


def predictive_sentences(regression: Regression, check: PredictiveCheck) -> str:
    kind = "posterior predictive" if regression.classical is None else "predictive"
    topics = list(dict.fromkeys(feature.topic for feature in check.features))
    opening = (
        f"A {kind} check compared the outcome with {counted(check.simulations, 'data set')} "
        f"simulated from the model, on {joined(topics)}."
    )
    misses = [
        f"{f.name} (observed {figures(f.observed)}, "
        f"simulated {figures(f.low)} to {figures(f.high)})"
        for f in check.features
        if not f.reproduced
    ]
    if misses:
        return f"{opening} The model did not reproduce {joined(misses, 'or')}."
    return f"{opening} Every observed value lay within the middle 99% of the simulated ones."


def software(sampled: Sampled | None) -> str:
    packages = ["statsmodels", "mondays"]
    if sampled is not None:
        sampler = sampled.fit.posterior.attrs.get("inference_library", "pymc")
        packages = ["Bambi", "PyMC", *([] if sampler == "pymc" else [sampler]), "ArviZ", "mondays"]
    return (
        f"We used the Python packages {joined([f'{name} {version(name)}' for name in packages])}."
    )
