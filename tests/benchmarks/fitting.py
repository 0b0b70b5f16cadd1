"""From a new process to a posterior, beside brms on the same rows, priors and draws."""

import subprocess
import sys
import tempfile
import time
from collections import namedtuple
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from timing import cold_compile_cache, compare

import mondays
from r_language import has_packages, run_r

# Each side's `lap` prints when a fit began and ended, and its smallest bulk ESS.
PYTHON_START = """
import sys, time
import arviz as az, numpy as np, pandas as pd, mondays
mondays.set_up_sampling()
import bambi as bmb, nutpie, pymc as pm

def lap(fitting):
    start, fit, end = time.time(), fitting(), time.time()
    print("lap", start, end, min(float(ess.min()) for ess in az.ess(fit).data_vars.values()))

def read(name): return pd.read_csv(f"{sys.argv[1]}/{name}.csv")
def normal(mu, sigma, **more): return bmb.Prior("Normal", mu=mu, sigma=sigma, **more)
def half(sigma): return bmb.Prior("HalfNormal", sigma=sigma)
def log_normal(mu, sigma): return bmb.Prior("LogNormal", mu=mu, sigma=sigma)
sampling = dict(chains=4, random_seed=1974, progressbar=False)
def fit(formula, rows, priors, draws=1000, **family):
    model = bmb.Model(formula, rows, priors=priors, **family)
    return model.fit(draws=draws, inference_method="nutpie", **sampling)

people, others, lungs, seizures, sleep, relapse = map(read, sys.argv[2:])
lungs["grade"] = pd.Categorical(lungs.grade, ordered=True)
line = dict(Intercept=normal(170, 10), common=normal(0, 10), sigma=half(10))
survival = dict(Intercept=normal(5, 1.5), patch=normal(0, 2))

def compiled_line():
    with pm.Model() as model:
        weight, height = pm.Data("weight", people.weight), pm.Data("height", people.height)
        mean = pm.Normal("a", 170, 10) + pm.Normal("b", 0, 10) * (weight - weight.mean())
        pm.Normal("y", mean, pm.HalfNormal("sigma", 10), observed=height)
    return nutpie.compile_pymc_model(model)

def choices():
    gambles = mondays.load_gambles()
    row = gambles.groupby(["instruction", "person"]).ngroup().to_numpy()
    centres, widths, table = [0, 0, 2], [0.5, 0.5, 1], ("person", "parameter")
    with pm.Model(coords={"person": range(30), "parameter": range(3)}):
        typical = pm.Normal("typical", centres, widths, dims="parameter")
        level_sd = pm.HalfNormal("level_sd", widths, dims="parameter")
        level = pm.Normal("level", typical, level_sd, dims=table)
        effect = pm.Normal("effect", 0, 0.3, dims="parameter")
        change_sd = pm.HalfNormal("change_sd", 0.3, dims="parameter")
        z = pm.Normal("z", 0, 1, dims=table)
        change = pm.Deterministic("change", effect + change_sd * z, dims=table)
        both = pm.math.exp(pm.math.concatenate([level - change / 2, level + change / 2]))
        aversion, curvature, consistency = (both[:, column][row] for column in range(3))
        gain, loss, certain = (
            (size > 0) * pm.math.exp(curvature * np.log(np.where(size > 0, size, 1)))
            for size in abs(gambles[["gain", "loss", "certain"]].to_numpy().T) / 5
        )
        lead = 0.5 * gain - 0.5 * aversion * loss - certain
        pm.Bernoulli("gambled", logit_p=consistency * lead, observed=gambles["gambled"])
        return pm.sample(draws=1250, tune=500, nuts_sampler="nutpie", **sampling)
"""
# A process for each chain can cost more than it saves, so brms is timed with one core and with all.
# `refit_lap` takes the quicker. `lap` compiles only once, and takes off what one core would save.
R_LAP = """
suppressMessages(library(brms))
now <- function() as.numeric(Sys.time())
options(mc.cores = parallel::detectCores())
fit <- function(...) brm(..., seed = 1974, refresh = 0, silent = 2)
refits <- function(...) lapply(c(1, parallel::detectCores()), function(cores) {
  start <- now()
  fitted <- update(..., cores = cores, recompile = FALSE, seed = 1974, refresh = 0, silent = 2)
  list(fitted = fitted, seconds = now() - start)
})
announce <- function(fitted, start, seconds) {
  ess <- posterior::summarise_draws(posterior::as_draws_array(fitted), "ess_bulk")
  ess <- ess$ess_bulk[!ess$variable %in% c("lp__", "lprior")]
  cat(sprintf("\\nlap %.3f %.3f %f\\n", start, start + seconds, min(ess, na.rm = TRUE)))
  invisible(fitted)
}
lap <- function(fitted) {
  start <- now()
  force(fitted)
  seconds <- now() - start
  again <- refits(fitted)
  announce(fitted, start, seconds - max(0, again[[2]]$seconds - again[[1]]$seconds))
}
refit_lap <- function(...) {
  both <- refits(...)
  announce(both[[1]]$fitted, now(), min(both[[1]]$seconds, both[[2]]$seconds))
}
"""
R_START = """
lungs$grade <- ordered(lungs$grade)
line <- prior(normal(170, 10), class = Intercept) + prior(normal(0, 10), class = b) +
  prior(normal(0, 10), class = sigma)
survival <- prior(normal(5, 1.5), class = Intercept) + prior(normal(0, 2), class = b)
"""
Fit = namedtuple("Fit", "name goal python r")
FITS = [
    Fit(
        "first posterior, week 7's line",
        5,
        "lap(lambda: fit('height ~ weight', people, line))",
        "first <- lap(fit(height ~ weight, people, prior = line))",
    ),
    Fit(
        "then an ordered outcome",
        5,
        """lap(lambda: fit('grade ~ 0 + arm', lungs, family='cumulative', priors=dict(
            arm=normal(0, 2.5),
            threshold=normal([-2, -1, 0, 1, 2], 5, transform=pm.distributions.transforms.ordered))))
        """,
        """lap(fit(bf(grade ~ arm, center = FALSE), lungs, cumulative(),
            prior(normal(0, 2.5), class = b) +
            set_prior(sprintf("normal(%d, 5)", -2:2), "Intercept", coef = as.character(1:5))))""",
    ),
    Fit(
        "then a negative binomial",
        10,
        """lap(lambda: fit('seizures ~ arm + np.log(baseline)', seizures, family='negativebinomial',
            priors=dict(Intercept=normal(3, 1), common=normal(0, 1), alpha=log_normal(1, 1.5))))""",
        """lap(fit(seizures ~ arm + log(baseline), seizures, negbinomial(),
            prior(normal(3, 1), class = Intercept) + prior(normal(0, 1), class = b) +
            prior(lognormal(1, 1.5), class = shape)))""",
    ),
    Fit(
        "then a mixed model",
        10,
        """lap(lambda: fit('reaction ~ days + (1 | subject)', sleep, {
            'Intercept': normal(300, 100), 'days': normal(0, 20), 'sigma': half(50),
            '1|subject': normal(0, half(50))}))""",
        """lap(fit(reaction ~ days + (1 | subject), sleep, gaussian(),
            prior(normal(300, 100), class = Intercept) + prior(normal(0, 20), class = b) +
            prior(normal(0, 50), class = sigma) + prior(normal(0, 50), class = sd)))""",
    ),
    Fit(
        "then a logistic model",
        10,
        """lap(lambda: fit('tall ~ weight', people, family='bernoulli',
            priors=dict(Intercept=normal(0, 1.5), weight=normal(0, 0.1))))""",
        """lap(fit(tall ~ weight, people, bernoulli(),
            prior(normal(0, 1.5), class = Intercept) + prior(normal(0, 0.1), class = b)))""",
    ),
    Fit(
        "then the line with sex and its own prior",
        10,
        "lap(lambda: fit('height ~ weight + sex', people, line | dict(sex=normal(0, 20))))",
        """lap(fit(height ~ weight + sex, people,
            prior = line + prior(normal(0, 20), coef = sexMale)))""",
    ),
    Fit(
        "then sex and age, for which brms updates the first line",
        1,
        "lap(lambda: fit('height ~ weight + sex + age', people, line))",
        "wider <- refit_lap(first, ~ . + sex + age, newdata = people)",
    ),
    UNCHANGED := Fit(
        "the same formula again, which brms updates",
        None,
        "lap(lambda: fit('height ~ weight + sex + age', people, line))",
        "refit_lap(wider)",
    ),
    Fit(
        "a compiled PyMC line on new data, which brms updates",
        4,
        """compiled = compiled_line(); lap(lambda: nutpie.sample(
            compiled.with_data(weight=others.weight, height=others.height),
            chains=4, seed=1974, progress_bar=False))""",
        "refit_lap(first, newdata = others)",
    ),
    Fit(
        "week 18's constant hazard",
        None,
        """lap(lambda: fit('censored(time, censoring) ~ patch', relapse, survival,
            family='exponential', link='log'))""",
        "lap(fit(time | cens(censoring) ~ patch, relapse, exponential(), survival))",
    ),
    Fit(
        "week 18's Weibull model",
        None,
        """lap(lambda: fit('censored(time, censoring) ~ patch', relapse, draws=2000,
            priors=survival | dict(alpha=log_normal(0, 0.5)), family='weibull', link='log'))""",
        """lap(fit(time | cens(censoring) ~ patch, relapse, weibull(), iter = 3000, warmup = 1000,
            survival + prior(lognormal(0, 0.5), class = shape)))""",
    ),
]
SECONDS_FOR_UNCHANGED = 0.3


@contextmanager
def tables():
    """A folder of the rows that both sides read, and the files' names."""
    people, others = (mondays.load_heights().sample(1000, random_state=seed) for seed in (1974, 1))
    lungs, relapse = mondays.load_streptomycin(), mondays.load_relapse()
    worst_first = lungs.outcome.unique().tolist()[::-1]
    patients = mondays.load_seizures().groupby(["patient", "arm", "baseline"], as_index=False)
    frames = {
        "people": people.assign(tall=(people.height >= people.height.median()).astype(int)),
        "others": others,
        "lungs": lungs.assign(grade=lungs.outcome.map(worst_first.index)),
        "seizures": patients.seizures.sum(),
        "sleep": mondays.load_sleep_study(),
        "relapse": relapse.assign(
            time=relapse.days.clip(lower=0.5),
            patch=(relapse.arm == "Patch").astype(int),
            censoring=relapse.relapsed.map({1: "none", 0: "right"}),
        ),
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, frame in frames.items():
            frame.to_csv(Path(folder, f"{name}.csv"), index=False)
        yield Path(folder).as_posix(), list(frames)


def laps(program):
    """Each lap's seconds and smallest bulk ESS. The first includes starting the process."""
    launch, results = time.time(), []
    for line in program().splitlines():
        if line.startswith("lap "):
            start, end, ess = map(float, line.split()[1:])
            results.append((end - (start if results else launch), ess))
    return results


def r_laps(code):
    """Time each `lap(fit(...))` of some R code in a new process. `fit` takes `brm`'s arguments."""
    return laps(lambda: run_r(R_LAP + code))


@cache
def brms_laps():
    if not has_packages("brms"):
        return [(None, None)] * len(FITS)
    with tables() as (folder, names):
        reading = [f'{name} <- read.csv("{folder}/{name}.csv")' for name in names]
        return r_laps("\n".join([*reading, R_START, *(fit.r for fit in FITS)]))


def our_laps():
    program = "\n".join([PYTHON_START, *(fit.python for fit in FITS), "lap(choices)"])
    with tables() as (folder, names), cold_compile_cache() as environment:
        command = [sys.executable, "-c", program, folder, *names]
        return laps(lambda: subprocess.check_output(command, env=environment, text=True))


def run():
    *ours, choices = our_laps()
    for fit, (taken, ess), (peer, peer_ess) in zip(FITS, ours, brms_laps(), strict=True):
        compare(fit.name, taken, "brms", peer, faster=fit.goal)
        if fit is UNCHANGED:
            compare("the same", taken, "its goal", SECONDS_FOR_UNCHANGED, within=1)
        print(f"    smallest bulk ESS {ess:.0f}" + (f"; brms {peer_ess:.0f}" if peer else ""))
    print("  week 20's model of choices: {:.3g} s\n    smallest bulk ESS {:.0f}".format(*choices))
