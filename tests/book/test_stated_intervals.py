"""An interval has the mass that the words beside it give it."""

import ast
import re

import pytest

from bookbuild.execute.program import EVAL, is_hidden, parse
from bookbuild.layout import executable_pages, source_of

USUAL = 95
IN_WORDS = {90: "nine (estimates )?in ten", 50: "middle half"}
CLAIM = re.compile(r"(\d+)% (?:of|equal|interval|predictive|credible|confidence|Wald|HDI|ETI)")


def masses_in(source):
    """The percentage inside each interval whose limits are typed in some code."""
    for call in ast.walk(ast.parse(source)):
        match call:
            case ast.Call(func=ast.Attribute(attr="quantile" | "ppf" | "percentile" as name)):
                for argument in call.args:
                    shares = [
                        getattr(each, "value", None) for each in getattr(argument, "elts", [])
                    ]
                    if shares and all(isinstance(share, int | float) for share in shares):
                        scale = 1 if name == "percentile" else 100
                        low, high = scale * min(shares), scale * max(shares)
                        if 0.1 < low < 50 < high:  # any wider, and it is the range of an axis
                            assert round(low + high, 6) == 100, f"Unequal tails in {shares}"
                            yield round(high - low)
            case ast.Call(func=ast.Attribute(attr="interval"), args=[ast.Constant(mass), *_]):
                yield round(100 * mass)
            case ast.keyword("ci_prob" | "prob" | "confidence_level", ast.Constant(mass)):
                yield round(100 * mass)
            case ast.Dict(keys, values):
                for key, value in zip(keys, values, strict=True):
                    if getattr(key, "value", None) == "ci_prob":
                        yield round(100 * value.value)
            case (
                ast.Call(func=ast.Attribute(attr="conf_int"), args=[ast.Constant(alpha)])
                | ast.Call(
                    func=ast.Attribute(attr="conf_int"),
                    keywords=[ast.keyword("alpha", ast.Constant(alpha))],
                )
            ):
                yield round(100 - 100 * alpha)


@pytest.mark.parametrize("page", executable_pages())
def test_an_interval_is_called_what_it_is(page):
    cells = [cell for cell in parse(source_of(page)).cells if not is_hidden(cell)]
    wrong = []
    for position, cell in enumerate(cells):
        own = f"{cell.source} {cell.metadata.get('caption', '')}"
        if cell.cell_type == "code":
            masses = set(masses_in(cell.source))
            claimed = set(map(int, CLAIM.findall(own)))
        else:
            masses = set(masses_in("\n".join(EVAL.findall(cell.source))))
            claimed = set()
        around = own + " ".join(each.source for each in cells[max(0, position - 1) : position + 3])
        unnamed = {
            mass
            for mass in masses - {USUAL}
            if not re.search(f"{mass}%|{IN_WORDS.get(mass, '$^')}", around, re.IGNORECASE)
        }
        if unnamed or (masses and claimed and not masses & claimed):
            wrong.append((masses, cell.source))
    assert wrong == []
