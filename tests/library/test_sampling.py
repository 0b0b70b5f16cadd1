import os
import subprocess
import sys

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
