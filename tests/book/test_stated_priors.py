"""The priors that a page's prose names are the ones that its models have."""

import ast
import re
from itertools import product

import pytest

from bookbuild.execute.program import EVAL, is_hidden, parse
from bookbuild.layout import executable_pages, source_of

ARGUMENTS = {
    "Normal": ["mu", "sigma"],
    "LogNormal": ["mu", "sigma"],
    "HalfNormal": ["sigma"],
    "Uniform": ["lower", "upper"],
}
NAMED = re.compile(r"\b(log-normal|HalfNormal|Normal|Uniform)\}?\(([-\d., ]+)\)")
# Distributions that the prose names and no model on the page has.
NOT_FITTED = {
    "interlude-gaussian-models": {
        "Normal(178, 20)",
        "Normal(7.5, 1)",
        "Normal(0, 0.5)",
        "HalfNormal(2)",
    },
    "08-bayesian-regression": {"Normal(0, 0.05)"},
    "12-randomised-trial": {"Normal(18, 10)"},
    "15-counts": {"Normal(0, 10)"},
    "16-ordered-answers": {"Normal(-2, 1)"},
}
# Priors that the prose leaves to the code, or gives in words.
NOT_NAMED = {
    "interlude-gaussian-models": {"Normal(178, 100)", "Normal(0, 0.02)"},
    "16-ordered-answers": {"Normal(-2, 5)", "Normal(-1, 5)", "Normal(1, 5)", "Normal(2, 5)"},
    "own-data": {"Normal(0, 2.5)"},
    "from-r": {"Normal(0, 1)"},
}


def written(family, *numbers):
    # A log-normal prior is a normal one for the logarithm, and the prose may call it either.
    family = "Normal" if family in ("LogNormal", "log-normal") else family
    return f"{family}({', '.join(f'{float(number):g}' for number in numbers)})"


def arguments_of(call, names):
    given = dict(zip(names, call.args, strict=False))
    return given | {keyword.arg: keyword.value for keyword in call.keywords}


def origins(name, code):
    """Every expression that the page assigns or passes to a name."""
    for node in ast.walk(code):
        match node:
            case ast.Assign(targets=[ast.Tuple(elts=targets)], value=ast.Tuple(elts=values)):
                pairs = zip(targets, values, strict=True)
                yield from (value for target, value in pairs if ast.unparse(target) == name)
            case ast.Assign(targets=[ast.Name(id=target)]) if target == name:
                yield node.value
            case ast.For(target, values) | ast.comprehension(target, values):
                if name in re.findall(r"\w+", ast.unparse(target)):
                    yield values
            case ast.FunctionDef() if name in (names := [each.arg for each in node.args.args]):
                defaults = dict(zip(names[::-1], node.args.defaults[::-1], strict=False))
                for call in ast.walk(code):
                    if isinstance(call, ast.Call) and ast.unparse(call.func) == node.name:
                        given = defaults | arguments_of(call, names)
                        yield from [given[name]] if name in given else []


def numbers_in(node, code, followed=()):
    """The typed numbers that an argument can stand for. A parameter of the model has none."""
    match node:
        case ast.Constant(value=int() | float()) | ast.UnaryOp(ast.USub(), ast.Constant()):
            return {ast.literal_eval(node)}
        case ast.Name(id=name) if name not in followed:
            parts, followed = origins(name, code), (*followed, name)
        case ast.List(elts=parts) | ast.Tuple(elts=parts) | ast.Dict(values=parts):
            pass
        case ast.Call(func=ast.Attribute(value=table, attr="items")):
            parts = [table]
        case _:
            parts = []
    return {number for part in parts for number in numbers_in(part, code, followed)}


def priors_in(code):
    """For each prior in the code, the set of priors that it can be."""
    for call in ast.walk(code):
        match call:
            case ast.Call(func=ast.Attribute(attr="Prior"), args=[ast.Constant(family), *_]):
                pass
            case ast.Call(func=ast.Attribute(value=ast.Name("pm"), attr=family)):
                pass
            case _:
                continue
        if family in ARGUMENTS:
            given = arguments_of(call, ["label", *ARGUMENTS[family]])
            choices = [numbers_in(given.get(name), code) for name in ARGUMENTS[family]]
            if all(choices) and "observed" not in given:
                possible = {written(family, *numbers) for numbers in product(*choices)}
                # Where two arguments vary, not every pairing is used.
                paired = sum(len(numbers) > 1 for numbers in choices) > 1
                yield from [possible] if paired else ({prior} for prior in possible)


@pytest.mark.parametrize("page", executable_pages())
def test_prose_and_models_have_the_same_priors(page):
    cells = [cell for cell in parse(source_of(page)).cells if not is_hidden(cell)]
    code = ast.parse("\n".join(cell.source for cell in cells if cell.cell_type == "code"))
    prose = EVAL.sub("", source_of(page)).replace("−", "-").replace("\\ ", " ")
    named = {written(family, *numbers.split(",")) for family, numbers in NAMED.findall(prose)}
    if priors := list(priors_in(code)):
        name = page.partition("/")[2]
        assert named - set().union(*priors) == NOT_FITTED.get(name, set())
        assert {min(each) for each in priors if not each & named} == NOT_NAMED.get(name, set())
