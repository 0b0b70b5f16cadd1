import pickle

import numba
import numpy as np
import pandas as pd
import pytensor
import pytensor.tensor as pt
import pytest
from pytensor.compile import Mode
from pytensor.graph import FunctionGraph

import mondays
from checks import close

pytestmark = pytest.mark.xdist_group("pymc")
PYTHON = Mode("py", "minimum_compile")
# One value for each way that arithmetic can go wrong.
AWKWARD = np.array([0, -1.5, np.inf, np.nan, 800, -800, -np.inf, 1, 2, 0.5, 0.25, 3])


@pytest.fixture(autouse=True)
def settings():
    mondays.set_up_sampling()


def operations(graph):
    return [type(node.op).__name__ for node in graph.apply_nodes]


def rewritten(inputs, outputs, linker="numba"):
    graph = FunctionGraph(inputs, outputs)
    Mode(linker, "fast_run").excluding("inplace").optimizer.rewrite(graph)
    return operations(graph)


def same(found, expected):
    for ours, theirs in zip(found, expected, strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-10, atol=1e-12, strict=True)


def rearrangements(x):
    table, cube, repeats = x.reshape((3, 4)), x.reshape((2, 3, 2)), np.array([2, 0, -1, 2, 2])
    return [
        *[x[::-3], x[5:5], x[4:5], x[-1], table.T[1:, ::2], cube.transpose(2, 0, 1)],
        *[x[repeats], table[repeats], table[:, repeats], table[repeats, repeats[::-1]]],
        *[x[repeats[:0]], cube[[1, 0], :, [0, 0]], x[np.arange(12) % 5 == 0]],
        *pt.split(table, [1, 0, 3], axis=1),
        pt.concatenate([table, table[:, :0], table[:, :1], np.ones((3, 2), "int8")], axis=1),
        pt.stack([x[3], 7, x[0]]),
        pt.broadcast_to(table[:, :1], (2, 3, 5)),
        table[:, None] * table[None, :2] + np.arange(4, dtype="uint8"),
        *[table[1:, ::2].set(x[:2]), table[:, 1].inc(x[0]), x[[3, 1]].set(x[:2] ** 2)],
        *[x[repeats].inc(pt.exp(x[:5])), table[repeats].inc(pt.sin(x[:4])), x[:0].inc(x[0])],
        *[table.cumsum(0), table.cumsum(1), table.T.cumsum(1), x[:1].cumsum()],
        *[cube.sum((0, 2)), pt.exp(cube).sum(1), x[:0].sum(), table.prod(0), table.max(1)],
        *[(table > 0).sum(0), (table > -1).all(1), (table > 1).any(0)],
        pt.dot(np.arange(20.0).reshape(5, 4), x[:4]),
    ]


def arithmetic(x):
    counts = np.arange(-4, 8, dtype="int8")
    return [
        *[
            1 / x,
            x / x[::-1],
            pt.log(x),
            pt.sqrt(x),
            x ** abs(counts),
            pt.sigmoid(x),
            pt.softplus(x),
        ],
        pt.switch(x > 0, pt.log(x), -1),
        pt.switch(pt.isnan(x) | pt.isinf(x), counts, x),
        *[(x > 0) * counts // 3, (x > 0).astype("int8") / counts, (x > 1) + (x > 0)],
        *[x.reshape((6, 2)).max(1), x.reshape((6, 2)).sum(1), x[7:9].astype("float32") * 2],
    ]


@pytest.mark.parametrize(
    ("steps", "point"),
    [(rearrangements, np.random.default_rng(0).normal(size=24)[::2]), (arithmetic, AWKWARD)],
)
def test_a_kernel_agrees_with_numpy(steps, point):
    x = pt.dvector(shape=(12,))
    outputs = [x[1] * 2, pt.concatenate([step.ravel().astype("float64") for step in steps(x)])]
    function = pytensor.function([x], outputs, mode="NUMBA")
    assert operations(function.maker.fgraph) == ["Kernel"]
    with np.errstate(all="ignore"):
        expected = pytensor.function([x], outputs, mode=PYTHON)(point)
    first = function(point)
    function(point + 1)
    same(first, expected)


def test_a_kernel_survives_being_sent_to_another_process():
    x = pt.dvector(shape=(1,))
    function = pytensor.function([x], pt.exp(x) + 1, mode="NUMBA")
    assert operations(function.maker.fgraph) == ["Kernel"]
    close(pickle.loads(pickle.dumps(function))([0.0]), [2])


def test_a_kernel_passes_on_an_error_in_its_arithmetic():
    x = pt.dvector(shape=(2,))
    function = pytensor.function([x], x ** np.array([-3, 3]), mode="NUMBA")
    close(function([2.0, 2.0]), [1 / 8, 8])
    with pytest.raises(ArithmeticError, match="cannot be evaluated"):
        function([0.0, 2.0])


@pytest.mark.filterwarnings("ignore:The intercept is omitted")
@pytest.mark.parametrize(
    ("formula", "family"),
    [
        ("answer ~ x + arm", "cumulative"),
        ("count ~ x + arm + (x | person)", "negativebinomial"),
        ("censored(time, status) ~ arm", "weibull"),
    ],
)
def test_a_model_keeps_its_density_and_gradient(formula, family):
    import bambi as bmb
    import nutpie

    rng = np.random.default_rng(1)
    rows = pd.DataFrame({"x": rng.normal(size=40), "count": rng.poisson(3, 40)})
    rows["answer"] = pd.Categorical(rng.choice(list("abcd"), 40), ordered=True)
    rows["arm"], rows["person"] = rng.choice(list("ABC"), 40), rng.integers(6, size=40)
    rows["time"], rows["status"] = rng.exponential(size=40), rng.choice(["none", "right"], 40)
    model = bmb.Model(formula, rows, family=family)
    model.build()
    model = model.backend.model
    compiled = nutpie.compile_pymc_model(model)
    for function in (compiled.logp_func, compiled.expand_func):
        assert operations(function.maker.fgraph) == ["Kernel"]
    plain = model.compile_fn([model.logp(), model.dlogp()], mode="FAST_COMPILE")
    point = {
        name: start + rng.normal(0, 0.1, start.shape)
        for name, start in model.initial_point().items()
    }
    same(compiled.logp_func(np.concatenate([v.ravel() for v in point.values()])), plain(point))


@pytest.mark.parametrize(
    "step",
    [
        lambda x: x[0] * np.arange(30_001.0),
        lambda x: x * pytensor.shared(2.0),
        lambda x: x[(x > 0).astype("int64")],
        lambda x: pt.sort(x),
        lambda x: x[[0, 0]].set(x[1:]),
        lambda x: x[[0, 3]],
        lambda x: (x > 0).astype("int64"),
    ],
    ids=["large", "changeable", "unknown index", "unknown step", "set twice", "outside", "whole"],
)
def test_other_functions_are_left_to_pytensor(step):
    x = pt.dvector(shape=(3,))
    output = step(x)
    assert "Kernel" not in rewritten(None, [output])


def test_a_kernel_is_for_numba_alone_and_a_known_length():
    known, unknown = pt.dvector(shape=(3,)), pt.dvector()
    assert rewritten([known], [pt.exp(known)]) == ["Kernel"]
    assert rewritten([known], [pt.exp(known)], "vm") == ["Elemwise"]
    assert rewritten([unknown], [pt.exp(unknown)]) == ["Elemwise"]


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


@pytest.mark.parametrize(("rows", "plain"), [(50, True), (50_000, False)])
@pytest.mark.filterwarnings("ignore:Cannot cache compiled function")  # 50,000 rows as a constant
def test_a_plain_product_keeps_a_regressions_gradient(rows, plain):
    x, b = np.random.default_rng(0).normal(size=(rows, 3)), np.array([0.5, -1, 2])
    first, rest = pt.vector(shape=(1,)), pt.vector(shape=(2,))
    loss = pt.exp(pt.dot(x, pt.concatenate([first, rest])) / 9).sum()
    gradient = pytensor.function([first, rest], pt.grad(loss, [first, rest]), mode="NUMBA")
    used = {type(node.op).__name__ for node in gradient.maker.fgraph.apply_nodes}
    assert "Split" not in used and ("Dot" not in used) == plain
    close(np.concatenate(gradient(b[:1], b[1:])), x.T @ np.exp(x @ b / 9) / 9, rel=1e-10)


@pytest.mark.parametrize(("linker", "plain"), [("numba", True), ("vm", False), ("jax", False)])
def test_a_plain_product_is_for_numba_alone(linker, plain, capsys):
    b = pt.vector(shape=(3,))
    graph = FunctionGraph([b], [pt.dot(np.arange(150.0).reshape(50, 3), b)])
    with pytensor.config.change_flags(optimizer_verbose=True):
        Mode(linker, "fast_run").excluding("inplace").optimizer.rewrite(graph)
    assert ("mondays_small_product" in capsys.readouterr().out) == plain
