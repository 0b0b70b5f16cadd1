import numba
import numpy as np
import pandas as pd
import pytensor
import pytensor.tensor as pt
import pytest
from pytensor.compile import Mode
from pytensor.graph import Apply, FunctionGraph

import mondays
from checks import close

pytestmark = pytest.mark.xdist_group("pymc")
PYTHON = Mode("py", "minimum_compile")
ROWS = np.random.default_rng(0).normal(size=(20, 3))
GROUPS = np.arange(20) ** 2 % 3


@pytest.fixture(autouse=True)
def settings():
    mondays.set_up_sampling()


def unroll(output):
    """The output after this one rewrite, or None if it was left alone."""
    from mondays.rewrites.unrolling import mondays_unroll

    graph = FunctionGraph(None, [output.astype("float64")], copy_inputs=False)
    before = graph.outputs[0]
    mondays_unroll.rewrite(graph)
    return None if graph.outputs[0] is before else graph.outputs[0]


def table(x):
    return x.reshape((2, 3))


def lines(x):
    return ROWS * x[:3]


def of_undeclared_length(vector):
    return Apply(vector.owner.op, vector.owner.inputs, [pt.dvector()]).out


STEPS = {
    "slices": lambda x: pt.concatenate([x[::-2], x[4:5], table(x).T[1:, 0], x[[2, -1, 2]]]),
    "split": lambda x: pt.split(table(x), [1, 2], axis=1)[1].ravel(),
    "stack": lambda x: pt.stack([x[3], 7, x[0] > 0]),
    "stretch": lambda x: pt.broadcast_to(table(x)[:, :1], (2, 3)).ravel() * np.arange(6),
    "set": lambda x: table(x)[:, ::2].set(x[:2] ** 2).ravel(),
    "add": lambda x: x[[3, 1]].inc(x[0]),
    "running sums": lambda x: (table(x).cumsum(0) * table(x).cumsum(1)).ravel(),
    "reductions": lambda x: table(x).prod(0) + table(x).max(0) + (table(x) > 0).sum(0),
    "columns": lambda x: pt.exp(lines(x)).sum(0) + lines(x).T.max(1) + lines(x).sum(),
    "truths": lambda x: (lines(x) > -1).all(0) + 2 * (lines(x) > 1).any(0),
    "a number for each row": lambda x: pt.broadcast_to(x[:2], (20, 2)).sum(0),
    "groups": lambda x: (x[GROUPS][:, None] * ROWS).sum(0),
    "one of each row": lambda x: (lines(x)[np.arange(20), GROUPS][:, None] * ROWS).sum(0),
    "add to one of each row": lambda x: (lines(x)[np.arange(20), GROUPS].inc(x[5]) * ROWS).sum(0),
    "some rows": lambda x: (lines(x)[3:, 1].set(x[4]) * ROWS).sum(0),
    "out of range": lambda x: pt.switch(x > 0, pt.log(x), -np.inf) + pt.sqrt(x[::-1]),
}


@pytest.mark.parametrize("step", STEPS.values(), ids=STEPS)
def test_a_step_written_out_gives_the_same_numbers(step):
    x, point = pt.dvector(shape=(6,)), np.array([0.3, -1.5, 2, 0.7, -0.2, 1.1])
    with np.errstate(invalid="ignore"):
        ours, theirs = pytensor.function([x], [unroll(step(x)), step(x)], mode=PYTHON)(point)
    np.testing.assert_allclose(ours, theirs, rtol=1e-12)


UNSUITABLE = {
    "large": lambda x: (x[:, None] * np.arange(30_001.0)).sum(1),
    "two long axes": lambda x: (x[0] * np.eye(20)).sum(keepdims=True)[0],
    "rows out of order": lambda x: (lines(x)[::-1] * ROWS).sum(0),
    "fewer rows": lambda x: lines(x)[:15].sum(0),
    "one row": lambda x: lines(x)[0],
    "running down the rows": lambda x: lines(x).cumsum(0).sum(0),
    "changeable": lambda x: x * pytensor.shared(2.0),
    "unknown index": lambda x: x[(x > 0).astype("int64")],
    "unknown step": pt.sort,
    "added to twice": lambda x: x[[0, 0]].inc(x[:2]),
    "rounded by setting": lambda x: pt.as_tensor(np.arange(6))[:2].set(x[:2]),
    "outside": lambda x: x[[0, 6]],
    "stretched without leave": lambda x: x * of_undeclared_length(x[:1]),
}


@pytest.mark.parametrize("step", UNSUITABLE.values(), ids=UNSUITABLE)
def test_other_steps_are_left_to_pytensor(step):
    x = pt.dvector(shape=(6,))
    assert unroll(step(x)) is None


@pytest.mark.filterwarnings("ignore:The intercept is omitted")
@pytest.mark.parametrize(
    ("formula", "family"),
    [("answer ~ x + arm", "cumulative"), ("count ~ x * arm", "negativebinomial")],
)
def test_a_model_becomes_a_few_loops_with_the_same_density_and_gradient(formula, family):
    import bambi as bmb
    import nutpie

    rng = np.random.default_rng(1)
    rows = pd.DataFrame({"x": rng.normal(size=40), "count": rng.poisson(3, 40)})
    rows["answer"] = pd.Categorical(rng.choice(list("abcde"), 40), ordered=True)
    rows["arm"] = rng.choice(list("ABC"), 40)
    model = bmb.Model(formula, rows, family=family)
    model.build()
    model = model.backend.model
    ours = nutpie.compile_pymc_model(model).logp_func
    steps = ours.maker.fgraph.apply_nodes
    assert sum(any(getattr(out.type, "ndim", 0) for out in step.outputs) for step in steps) <= 3
    theirs = model.compile_fn([model.logp(), model.dlogp()], mode="FAST_COMPILE")
    point = {name: at + rng.normal(0, 0.1, at.shape) for name, at in model.initial_point().items()}
    vector = np.concatenate([value.ravel() for value in point.values()])
    for found, expected in zip(ours(vector), theirs(point), strict=True):
        close(found, expected, rel=1e-10)


def test_whole_arrays_are_assigned_as_in_numpy_without_compiling_text_routines():
    @numba.njit
    def assign(target, source, number, other):
        target[...] = source
        number[()] = other

    number = np.array(0.0)
    for target, source in [np.s_[:4, 1:5], np.s_[1:5, :4], np.s_[:4, 2:3], np.s_[:0, :0]]:
        ours, theirs = np.arange(6.0), np.arange(6.0)
        assign(ours[target], ours[source], number, np.array(5.0))
        theirs[target] = theirs[source]
        assert (ours.tolist(), number) == (theirs.tolist(), 5)
    assert "unicode" not in assign.inspect_llvm(assign.signatures[0])
    with pytest.raises(ValueError, match="different size"):
        assign(np.zeros(3), np.zeros(2), number, number)


@pytest.mark.parametrize(("rows", "rewritten"), [(50, True), (50_000, False)])
@pytest.mark.filterwarnings("ignore:Cannot cache compiled function")  # 50,000 rows as a constant
def test_a_plain_product_keeps_a_regressions_gradient(rows, rewritten):
    x, b = np.random.default_rng(0).normal(size=(rows, 3)), np.array([0.5, -1, 2])
    first, rest = pt.vector(shape=(1,)), pt.vector(shape=(2,))
    loss = pt.exp(pt.dot(x, pt.concatenate([first, rest])) / 9).sum()
    gradient = pytensor.function([first, rest], pt.grad(loss, [first, rest]), mode="NUMBA")
    used = {type(node.op).__name__ for node in gradient.maker.fgraph.apply_nodes}
    assert "Split" not in used and ("Dot" not in used) == rewritten
    close(np.concatenate(gradient(b[:1], b[1:])), x.T @ np.exp(x @ b / 9) / 9, rel=1e-10)


@pytest.mark.parametrize(("linker", "rewritten"), [("numba", True), ("vm", False), ("jax", False)])
def test_a_plain_product_is_for_numba_alone(linker, rewritten, capsys):
    b = pt.vector(shape=(3,))
    graph = FunctionGraph([b], [pt.dot(np.arange(150.0).reshape(50, 3), b)])
    with pytensor.config.change_flags(optimizer_verbose=True):
        Mode(linker, "fast_run").excluding("inplace").optimizer.rewrite(graph)
    assert ("mondays_small_product" in capsys.readouterr().out) == rewritten


@pytest.mark.parametrize(("linker", "rewritten"), [("numba", True), ("vm", False), ("jax", False)])
@pytest.mark.filterwarnings("ignore:Loop fusion failed")
def test_unrolling_and_wide_loops_are_for_numba_alone(linker, rewritten):
    x, columns = pt.dvector(shape=(3,)), [pt.dvector() for _ in range(40)]
    short = FunctionGraph([x], [x.cumsum()])
    wide = FunctionGraph(columns, [sum(map(pt.sin, columns))])
    for graph in (short, wide):
        Mode(linker, "fast_run").excluding("inplace").optimizer.rewrite(graph)
    assert any(type(node.op).__name__ == "CumOp" for node in short.apply_nodes) != rewritten
    assert (len(wide.apply_nodes) == 1) == rewritten
