import os
import subprocess
import sys

import numpy as np
import pytensor
import pytensor.tensor as pt
import pytest
from pytensor.compile import Mode
from pytensor.graph import FunctionGraph

import mondays
from checks import close

SCRIPT = """
import arviz as az, pandas as pd, mondays

az.rcParams["stats.ci_prob"], az.rcParams["stats.ci_kind"] = 0.5, "hdi"
mondays.set_up_sampling()
import bambi as bmb

coin = pd.DataFrame({"heads": ["Yes"] * 271 + ["No"] * 359 + [None]})
model = bmb.Model("heads ~ 1", coin, family="bernoulli", dropna=True)
coin = coin.dropna()
fit = model.fit(inference_method="nutpie", chains=4, random_seed=1974, progressbar=False)
print(*az.summary(fit).columns[2:4])
try:
    bmb.Model("heads ~ 1", coin, family="bernoulli", priors={"intercept": bmb.Prior("Normal")})
except ValueError:
    print("refused")
"""


def test_a_plain_script_samples_quietly_with_no_compiler_or_main_guard(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    environment = os.environ | {"PATH": os.path.dirname(sys.executable)}
    result = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert result.stderr == ""
    assert result.stdout.splitlines() == [
        "Automatically removing 1/631 rows from the dataset.",
        "Modeling the probability that heads==No",
        "eti95_lb eti95_ub",
        "refused",
    ]


@pytest.mark.xdist_group("pymc")
@pytest.mark.parametrize(("rows", "rewritten"), [(50, True), (50_000, False)])
@pytest.mark.filterwarnings("ignore:Cannot cache compiled function")  # 50,000 rows as a constant
def test_the_rewrites_keep_a_regressions_gradient(rows, rewritten):
    mondays.set_up_sampling()
    x, b = np.random.default_rng(0).normal(size=(rows, 3)), np.array([0.5, -1, 2])
    first, rest = pt.vector(shape=(1,)), pt.vector(shape=(2,))
    loss = pt.exp(pt.dot(x, pt.concatenate([first, rest])) / 9).sum()
    gradient = pytensor.function([first, rest], pt.grad(loss, [first, rest]), mode="NUMBA")
    used = {type(node.op).__name__ for node in gradient.maker.fgraph.apply_nodes}
    assert "Split" not in used and ("Dot" not in used) == rewritten
    close(np.concatenate(gradient(b[:1], b[1:])), x.T @ np.exp(x @ b / 9) / 9, rel=1e-10)


@pytest.mark.parametrize(("linker", "rewritten"), [("numba", True), ("vm", False), ("jax", False)])
def test_the_rewrites_are_for_numba_alone(linker, rewritten, capsys):
    mondays.set_up_sampling()
    b = pt.vector(shape=(3,))
    graph = FunctionGraph([b], [pt.dot(np.arange(150.0).reshape(50, 3), b)])
    with pytensor.config.change_flags(optimizer_verbose=True):
        Mode(linker, "fast_run").excluding("inplace").optimizer.rewrite(graph)
    assert ("mondays_small_product" in capsys.readouterr().out) == rewritten
