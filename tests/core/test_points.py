from weakref import WeakKeyDictionary

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose, assert_array_equal

from bayescope.data.generator import SPACINGS, Generator
from bayescope.data.points import Points, table_of
from bayescope.formula import evaluate
from tests.core import direct


def random_table(rng, count):
    return table_of(rng.random(count), rng.random(count))


@given(direct.seeds)
def test_the_tree_behaves_like_one_array_under_any_edits(seed):
    rng = np.random.default_rng(seed)
    cache = WeakKeyDictionary()
    table = random_table(rng, rng.choice([0, 3, 3000]))
    points = Points.of(table.copy())
    for _ in range(12):
        new = random_table(rng, rng.choice([0, 1, 1, 700]))
        start = int(rng.integers(points.count + 1))
        stop = min(points.count, start + int(rng.choice([0, 1, 900])))
        if rng.random() < 0.3:
            points = points + Points.of(new)
            table = np.hstack([table, new])
        else:
            points = points.spliced(start, stop, new)
            table = np.hstack([table[:, :start], new, table[:, stop:]])
        start, stop = sorted(rng.integers(points.count + 1, size=2).tolist())
        assert_array_equal(points.table(), table)
        assert_array_equal(points.spread(start, stop, 50), table[:, start : stop : max(1, -((start - stop) // 50))])
        assert points.fold(stop, 600, cache, lambda part: part[0].sum(), sum) == pytest.approx(table[0, :stop].sum())


def test_an_edit_to_one_point_of_many_reads_one_block_again():
    points = Points.of(random_table(np.random.default_rng(0), 200_000))
    cache = WeakKeyDictionary()
    points.fold(points.count, 512, cache, len, sum)
    edited = points.spliced(12_345, 12_346, table_of(0.0, 0.0))
    assert 0 < edited.uncached(512, cache) <= 512
    assert sum(not any(block.base is old.base for old in points.blocks()[:1]) for block in edited.blocks()) == 1


def test_the_tree_stays_shallow_under_endless_appends():
    points = Points()
    block = Points.of(random_table(np.random.default_rng(0), 300))
    for _ in range(5000):
        points += block

    def depth(node):
        return 1 + max(map(depth, node._halves)) if node._halves else 0

    assert depth(points) <= 14


@pytest.mark.parametrize("spacing", SPACINGS)
def test_a_generator_gives_the_same_points_however_they_are_asked_for(spacing):
    generator = Generator("x^2", 2.0, 5.0, 0.5, spacing, seed=3)
    whole = generator.points(0, 5000)
    assert_array_equal(np.hstack([generator.points(a, b) for a, b in ((0, 1), (1, 1024), (1024, 5000))]), whole)
    assert_array_equal(generator.points_at(np.array([4000, 3, 1024])), whole[:, [4000, 3, 1024]])
    assert 2 <= whole[0].min() < 2.1 < 4.9 < whole[0].max() <= 5
    assert np.std(whole[1] - whole[0] ** 2) == pytest.approx(0.5, rel=0.04)


def test_formulas_are_read_as_people_write_them():
    x = np.array([0.5, 2.0])
    assert_allclose(evaluate(" −2^-1 * x² + ln(e) + sin(π*x)", x), -0.5 * x**2 + 1 + np.sin(np.pi * x))
    assert_array_equal(evaluate("9^9^9^9", x), np.inf)


@pytest.mark.parametrize(
    "text",
    ["", "y", "sin", "sin()", "x.real", "open('f')", "[x]*9", "'a'*9", "1<<99999", "lambda: 1", "1j", "-" * 999 + "x"],
)
def test_anything_but_arithmetic_is_refused(text):
    with pytest.raises(ValueError, match="formula"):
        evaluate(text, np.zeros(2))
