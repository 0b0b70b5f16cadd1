"""A whole analysis, from a file to a saved report, beside brms only fitting the same model.

Each runs in a new process with nothing compiled, and keeps its own default priors.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

from inputs import TRIAL_PREDICTORS, trial
from timing import cold_compile_cache, compare, seconds, watch

from r_language import has_packages, run_r

ROWS = 600
# Each family's name in Bambi, its outcome, its name in brms, and statsmodels' function for it.
FAMILIES = [
    ("gaussian", "score", "gaussian", "ols"),
    ("t", "sleep", "student", None),
    ("bernoulli", "relapsed", "bernoulli", "logit"),
    ("poisson", "visits", "poisson", None),
    ("negativebinomial", "falls", "negbinomial", None),
    ("cumulative", "grade", "cumulative", None),
]
BAMBI = """
import mondays
mondays.set_up_sampling()
import bambi as bmb
data = mondays.read_table("trial.csv")
data["grade"] = data["grade"].astype("category").cat.as_ordered()
result = mondays.report(bmb.Model("{formula}", data, family="{kind}"))
"""
STATSMODELS = """
import mondays
import statsmodels.formula.api as smf
data = mondays.read_table("trial.csv")
result = mondays.report(smf.{kind}("{formula}", data).fit())
"""
WRITE_UP = """
result.compare("arm", reference="Control")
result.save("{kind}.docx")
"""
BRMS = """
suppressMessages(library(brms))
center <- function(x) x - mean(x)
fit <- brm({formula}, read.csv("{path}"), {kind}(), cores = parallel::detectCores(), seed = 1974,
           refresh = 0, silent = 2)
stopifnot(ndraws(fit) == 4000)
"""


def time_report(program, formula, kind, folder):
    code = (program + WRITE_UP).format(formula=formula, kind=kind)
    with cold_compile_cache() as environment:
        return watch([sys.executable, "-c", code], cwd=folder, env=environment)[0]


def time_brms(formula, kind, path):
    if not has_packages("brms"):
        return None
    return seconds(partial(run_r, BRMS.format(formula=formula, kind=kind, path=path.as_posix())))


def run():
    with tempfile.TemporaryDirectory() as folder:
        trial(ROWS).to_csv(path := Path(folder, "trial.csv"), index=False)
        for family, outcome, in_brms, classical in FAMILIES:
            formula = f"{outcome} ~ {TRIAL_PREDICTORS}"
            peer = time_brms(formula, in_brms, path)
            ours = time_report(BAMBI, formula, family, folder)
            compare(f"Bambi, {family}", ours, "brms, the fit alone", peer, faster=3)
            if classical:
                ours = time_report(STATSMODELS, formula, classical, folder)
                compare(f"statsmodels, {classical}", ours, "the same", peer, faster=3)
