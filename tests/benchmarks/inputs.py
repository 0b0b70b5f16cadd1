"""Simulated inputs of any size."""

import numpy as np
import pandas as pd
from scipy.special import expit

import mondays

TRIAL_PREDICTORS = "arm + sex + center(age) + center(baseline)"


def comparisons(items, rows, seed=0):
    rng = np.random.default_rng(seed)
    strength, names = rng.normal(size=items), np.array([f"item {i}" for i in range(items)])
    left = rng.integers(items, size=rows)
    right = (left + rng.integers(1, items, size=rows)) % items
    choice = np.where(rng.random(rows) < expit(strength[left] - strength[right]), left, right)
    return pd.DataFrame({"left": names[left], "right": names[right], "choice": names[choice]})


def survey(rows, seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "id": np.arange(rows),
            "Height": rng.normal(168, 9, rows).round(1),
            "Weight": np.where(rng.random(rows) < 0.05, np.nan, rng.normal(75, 14, rows).round(1)),
            "Age35g": rng.integers(1, 22, rows),
            "Sex": rng.integers(1, 3, rows),
            "pain": rng.choice(["Mild", "Moderate", "Severe"], rows),
        }
    )


def trial(rows, seed=0):
    """Three arms, with an outcome of each kind, and a clinic for about every 20 patients."""
    rng = np.random.default_rng(seed)
    arm, sex, clinic = (rng.integers(levels, size=rows) for levels in (3, 2, rows // 20))
    age, baseline = rng.normal(size=(2, rows))
    effect = -0.25 * arm + 0.1 * sex + 0.15 * age + 0.4 * baseline
    in_clinic = effect + rng.normal(0, 0.7, rows // 20)[clinic]
    return pd.DataFrame(
        {
            "patient": np.arange(rows),
            "clinic": [f"clinic {number}" for number in clinic],
            "arm": np.array(["Control", "Low dose", "Top dose"])[arm],
            "sex": np.array(["Female", "Male"])[sex],
            "age": (52 + 11 * age).round(),
            "baseline": (20 + 5 * baseline).round(2),
            "score": (20 + 5 * rng.normal(effect)).round(1),
            "sleep": (7 + effect + rng.standard_t(4, rows)).round(1),
            "relapsed": rng.binomial(1, expit(effect)),
            "visits": rng.poisson(3 * np.exp(effect)),
            "falls": rng.poisson(3 * np.exp(effect) * rng.gamma(2, 1 / 2, rows)),
            "grade": 1 + np.digitize(rng.logistic(effect), [-1.5, -0.5, 0.5, 1.5]),
            "admitted": rng.binomial(1, expit(in_clinic)),
        }
    )


def answers(rows, seed=0):
    """Twenty items scored from 1 to 5, with a few gaps."""
    rng = np.random.default_rng(seed)
    items = pd.DataFrame(rng.integers(1, 6, (rows, 20))).add_prefix("q")
    return items.mask(rng.random(items.shape) < 0.02)


def calculate(formulas):
    """Show a calculator with this many formulas, each of which depends on what is typed."""
    calculator = mondays.Calculator("Doses", weight=mondays.Field("Weight (kg)", 70, above=0))
    calculator.work_out(**{f"dose{i}": f"pow(weight, 0.75) * {i}" for i in range(formulas)})
    calculator.show("Give {dose1:.1f} mg")
