"""Find the cells whose output depends on MCMC draws.

Seeded draws still differ between machines, so nbval cannot compare these cells' output. The kernel
reports where a sampler really ran (tests/support/fits.py), and names are followed from there.
"""

import ast
import json
from collections.abc import Iterator
from typing import NamedTuple

from ..layout import snapshot_path


class Fit(NamedTuple):
    """A sampler's run. Its cell in the program, and its line in that cell, count from 1."""

    cell: int
    line: int
    checked: bool


def cells_that_sample(page: str) -> int:
    """As recorded in the page's snapshot, for those who must know before it runs."""
    path = snapshot_path(page)
    recorded = json.loads(path.read_bytes())["metadata"] if path.exists() else {}
    return recorded.get("cells_that_sample", 0)


def written(node: ast.AST) -> set[str]:
    """The names that code binds, leaving out those private to a comprehension or function."""
    match node:
        case ast.Name(name, ast.Store()) | ast.FunctionDef(name):
            return {name}
        case ast.comprehension():
            return set()
    return set().union(*map(written, ast.iter_child_nodes(node)))


def read(*nodes: ast.AST) -> set[str]:
    """The names whose earlier values some code uses, taking its parts in the order they run."""
    found: set[str] = set()
    for node in reversed(nodes):
        match node:
            case ast.Name(name, ast.Load()):
                found.add(name)
            case ast.Assign(targets, value):
                found = read(*targets, value) | found - written(node)
            case ast.For(target, items, body):
                found |= read(items) | read(*body) - written(target)
            case ast.With(items, body):
                found |= read(*items) | read(*body) - set().union(*map(written, items))
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                private = set().union(*(written(loop.target) for loop in node.generators))
                found |= read(node.generators[0].iter) | read(*ast.iter_child_nodes(node)) - private
            case ast.FunctionDef() | ast.Lambda():
                private = {part.arg for part in ast.walk(node.args) if isinstance(part, ast.arg)}
                found |= read(node.args) | read(*ast.iter_child_nodes(node)) - private
            case _:  # such as an `if`, any part of which may be skipped
                found = found.union(*map(read, ast.iter_child_nodes(node)))
    return found


def sampled_cells(sources: list[str], fits: list[Fit]) -> Iterator[bool]:
    """Say of each cell whether it reads anything that was computed from draws."""
    sampled: set[str] = set()
    for cell, source in enumerate(sources, 1):
        affected = False
        for statement in ast.parse(source).body:
            lines = range(statement.lineno, (statement.end_lineno or 0) + 1)
            samples = any(fit.cell == cell and fit.line in lines for fit in fits)
            if samples or read(statement) & sampled:
                affected = True
                sampled |= written(statement) | containers_filled(statement)
            else:
                sampled -= written(statement)
        yield affected


def containers_filled(statement: ast.stmt) -> set[str]:
    """The `table` of `table[key] = value`, and the `rows` of `rows.append(value)`."""
    filled: set[str] = set()
    for node in ast.walk(statement):
        match node:
            case (
                ast.Subscript(ctx=ast.Store()) | ast.Attribute(attr="append" | "extend" | "update")
            ):
                filled |= read(node.value)
    return filled
