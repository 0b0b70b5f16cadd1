from types import SimpleNamespace

import numpy as np
import pymc as pm
import pytensor
import pytest
import statsmodels.formula.api as smf
from scipy import stats

import mondays
from checks import close, reference
from mondays import quadratic_approximation as fit
from mondays.quadratic import fidelity
from mondays.quadratic.peaks import Peak

pytestmark = pytest.mark.xdist_group("pymc")


def model_of(build, **options):
    with pm.Model(**options) as model:
        build()
    return model


def globe(water, tosses):
    return lambda: pm.Binomial("k", tosses, pm.Uniform("p", 0, 1), observed=water)


@pytest.mark.parametrize(("k", "n"), [(2, 3), (6, 9), (1, 1000), (271, 630), (4 * 10**8, 10**9)])
def test_a_proportion_is_on_its_own_scale(k, n):
    table = fit(model_of(globe(k, n))).summary()
    close(table.loc["p", ["mean", "sd"]], [k / n, np.sqrt(k / n * (1 - k / n) / n)], rel=1e-5)


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_a_mean_and_sd_in_any_units(scale):
    y = np.random.default_rng(1).normal(50, 3, 200) * scale
    with pm.Model() as model:
        sigma = pm.HalfFlat("sigma")
        pm.Normal("y", pm.Flat("mu"), sigma, observed=y)
    table = fit(model).summary()
    assert list(table.index) == ["sigma", "mu"]
    close(table["mean"], [y.std(), y.mean()])
    close(table["sd"], y.std() / np.sqrt([400, 200]), rel=1e-5)


def test_an_uncentred_quadratic_matches_least_squares():
    rng = np.random.default_rng(2)
    x = np.vander(rng.uniform(1990, 2020, 300), 3)
    y = x @ [0.01, -40, 40_000] + rng.normal(size=300)
    with pm.Model() as model:
        pm.Normal("y", x @ pm.Flat("b", shape=3), 1, observed=y)
    result, inverse = fit(model), np.linalg.pinv(x)
    close(result.mode, inverse @ y, rel=1e-5)
    close(result.covariance, inverse @ inverse.T, rel=1e-4)


def test_a_logistic_regression_matches_the_reference():
    people = mondays.load_heights()
    tall = (people.height >= people.height.median()).astype(int)
    with pm.Model(coords={"term": ["intercept", "weight"]}) as model:
        b = pm.Flat("b", dims="term")
        pm.Bernoulli("tall", logit_p=b[0] + b[1] * people.weight.to_numpy(), observed=tall)
    table = fit(model).summary()
    assert list(table.index) == ["b[intercept]", "b[weight]"]
    close(table["mean"], reference["nhanes"]["tall"]["estimate"])
    close(table["sd"], reference["nhanes"]["tall"]["se"], rel=1e-4)
    assert table["sd"].iloc[1] == pytest.approx(
        smf.logit("tall ~ weight", people.assign(tall=tall)).fit(disp=0).bse.iloc[1], rel=1e-5
    )


def test_shares_that_add_up_to_one():
    counts = np.array([10, 30, 60])
    result = fit(
        model_of(lambda: pm.Multinomial("k", 100, pm.Dirichlet("p", np.ones(3)), observed=counts))
    )
    p = counts / 100
    close(result.mode, p)
    close(result.covariance, (np.diag(p) - np.outer(p, p)) / 100, rel=1e-5)


def test_a_matrix_of_bounded_parameters_and_its_draws():
    shapes = np.array([[3.0, 5], [9, 17]])
    result = fit(model_of(lambda: pm.Gamma("g", shapes, 2)))
    assert list(result.mode.index) == ["g[0, 0]", "g[0, 1]", "g[1, 0]", "g[1, 1]"]
    close(result.mode, (shapes.ravel() - 1) / 2)
    table = result.summary(prob=0.89)
    close(table["sd"], np.sqrt(shapes.ravel() - 1) / 2, rel=1e-5)
    close(table["94.5%"], stats.norm.ppf(0.945, table["mean"], table["sd"]))
    draws = result.draws(100_000, random_seed=1)
    close(draws.mean(), result.mode, abs=0.03)
    close(draws.cov(), result.covariance, abs=0.06)


def test_a_prior_can_rule_out_a_second_peak():
    with pm.Model() as model:
        pm.Normal("y", pm.Normal("x", 2, 1) ** 2, 1, observed=4)
    close(fit(model).summary().iloc[0, :2], [2, 17**-0.5], rel=1e-5)


def line(x, y):
    return lambda: pm.Normal("y", pm.Flat("b") * x + pm.Flat("a"), pm.HalfFlat("s"), observed=y)


def test_a_small_regression_is_rough_but_not_refused():
    x, y = np.random.default_rng(3).normal(size=(2, 15))
    close(fit(model_of(line(x, y))).mode[["b", "a"]], np.polyfit(x, y, 1))


@pytest.mark.parametrize(
    ("mode", "sd", "refused"),
    [
        (0, 1.7, False),
        (0, 1.8, True),
        (1.4, 1, False),
        (1.6, 0.9, True),
        (-0.9, 0.5, False),
        (-1.1, 0.5, True),
    ],
)
def test_the_limits_are_in_the_posteriors_own_sds(mode, sd, refused):
    draws = stats.norm(50, 10).ppf(np.linspace(0, 1, 10_001)[1:-1, None])
    assert fidelity.far_off(np.array([50 + 10 * mode]), np.array([10 * sd]), draws) == [refused]


def test_a_model_that_cannot_be_batched_is_checked_by_one_chain():
    with pm.Model() as model:
        a = pm.LogNormal("a", 0, 2)
        pm.Potential("branch", pytensor.ifelse(a > 0, 0 * a, -a))
    with pytest.raises(ValueError, match="far from a bell in 'a'"):
        fit(model)


def test_the_checks_own_draws_follow_a_skewed_posterior():
    # The log of a Gamma(3) variable, explored from a peak and a scale that are both wrong.
    start = Peak(np.zeros(1), np.eye(1), settled=True)
    gamma = SimpleNamespace(
        chains=16, log_masses=lambda x: ((3 * x - np.exp(x))[:, 0], 3 - np.exp(x))
    )
    draws = fidelity.explore(gamma, start)
    close(
        np.exp([*np.quantile(draws, [0.1, 0.5, 0.9])]), stats.gamma(3).ppf([0.1, 0.5, 0.9]), rel=0.1
    )


def test_a_negligible_peak_near_the_start_is_passed_over():
    y = np.random.default_rng(0).normal(170, 7, 80)
    with pm.Model() as model:
        pm.Normal("y", pm.Cauchy("mu", 0, 1), pm.HalfNormal("s", 50), observed=y)
    close(fit(model).mode, [y.mean(), y.std()], rel=1e-3)

    dose = np.repeat([0, 5, 10, 25, 50, 100], 10)
    y = 20 * dose / (15 + dose) + np.random.default_rng(0).normal(size=60)
    with pm.Model() as model:
        curve = pm.Normal("top", 0, 100) * dose / (pm.LogNormal("half", 0, 3) + dose)
        pm.Normal("y", curve, pm.HalfNormal("s", 10), observed=y)
    close(fit(model).mode, [20, 15, 1], rel=0.15)


def funnel():
    effects = pm.Normal("effect", 0, pm.HalfNormal("tau", 1), shape=3)
    pm.Normal("y", effects, 1, observed=[0.1, -0.2, 0.3])


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (globe(0, 9), "boundary of 'p'"),
        (globe(9, 9), "boundary of 'p'"),
        (lambda: pm.HalfNormal("s", 1), "boundary of 's'"),
        (lambda: pm.Beta("p", 0.5, 0.5), "boundary of 'p'"),
        (lambda: pm.Normal("y", 0, pm.Uniform("s", 0, 1), observed=[5, -5]), "boundary of 's'"),
        (funnel, "'tau'"),
        (lambda: pm.Uniform("p", 0, 1), "no rounded peak in 'p'"),
        (lambda: pm.Normal("y", pm.Flat("a") + pm.Flat("b"), observed=[1, 2]), "in 'a', 'b'"),
        (lambda: pm.Normal("y", pm.Flat("a") * pm.Flat("b"), observed=[1, 2]), "in 'a', 'b'"),
        (lambda: (pm.Normal("a"), pm.Flat("unused")), "no rounded peak in 'unused'"),
        (lambda: pm.Laplace("a", 0, 1), "no rounded peak in 'a'"),
        (lambda: pm.Potential("quartic", -(pm.Flat("a") ** 4)), "failed to settle"),
        (
            lambda: pm.Bernoulli("y", logit_p=pm.Flat("b") * np.array([-1, 1]), observed=[0, 1]),
            "no rounded peak in 'b'",
        ),
        (lambda: pm.Poisson("n", 3), "'n' is discrete"),
        (globe(10, 9), "search failed"),
        (lambda: None, "at least one parameter"),
    ],
)
def test_no_table_without_a_rounded_peak(build, message):
    with pytest.raises(ValueError, match=message):
        fit(model_of(build))


def clinics(count, prior_sd):
    rng, clinic = np.random.default_rng(0), np.repeat(np.arange(count), 10)
    y = rng.normal(size=count)[clinic] + rng.normal(size=len(clinic))

    def build():
        effects = pm.HalfNormal("tau", prior_sd) * pm.Normal("z", shape=count)
        mean = pm.Normal("mu", 0, 10) + effects[clinic]
        pm.Normal("y", mean, pm.HalfNormal("s", prior_sd), observed=y)

    return build


def cauchy(*observed):
    return lambda: pm.Cauchy("y", pm.Normal("m", 0, 1000), 1, observed=observed)


def mixture():
    y = np.random.default_rng(0).normal([-2, 3] * 30)
    pm.NormalMixture("y", w=[0.5, 0.5], mu=pm.Normal("m", 0, 10, shape=2), sigma=1, observed=y)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (clinics(20, 10), "far from a bell in 'tau'"),
        (clinics(5, 1), "far from a bell in 'tau'"),
        (line(*np.random.default_rng(3).normal(size=(2, 8))), "far from a bell in 's'"),
        (lambda: (pm.Normal("fine"), pm.LogNormal("a", 0, 2)), "far from a bell in 'a',"),
        (cauchy(0), "far from a bell in 'm'"),
        (cauchy(-5, 5), "more than one peak in 'm'"),
        (cauchy(*[495, 505] * 5), "more than one peak in 'm'"),
        # The lesser peak holds about 5%, and so the upper end of the true interval.
        (cauchy(-2.5, -2.5, -2.5, 2.5, 2.5), "more than one peak in 'm'"),
        (mixture, "more than one peak in 'm'"),
        (lambda: pm.Normal("y", pm.Flat("x") ** 2, 1, observed=4), "more than one peak in 'x'"),
    ],
)
def test_no_table_when_the_bell_is_far_from_the_posterior(build, message):
    with pytest.raises(ValueError, match=message):
        fit(model_of(build))
