"""Each faster special case against the general one."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from plident.fitting import ascent
from plident.fitting.frame import Frame
from plident.fitting.likelihood import Likelihood
from plident.fitting.products import Product
from plident.fitting.records import Records
from plident.model.ballots import collect
from plident.model.point import Point


def test_shared_pieces_give_the_same_products():
    rng = np.random.default_rng(0)
    columns = 50 * np.arange(9) + rng.integers(2, size=(2000, 9))
    dense = np.zeros((2000, 450))
    np.put_along_axis(dense, columns, np.arange(9) < rng.integers(12, size=(2000, 1)), axis=1)
    product = Product.of(csr_array(dense))
    assert len(product.factors) == 2
    for matrix, same in ((dense, product), (dense.T, product.transposed())):
        table = rng.normal(size=(matrix.shape[1], 2, 3))
        assert same.times(table) == pytest.approx(np.tensordot(matrix, table, 1))


@pytest.mark.parametrize("prior", [0, 0.5])
def test_one_bloc_climbs_as_a_mixture_does(prior, monkeypatch):
    rng = np.random.default_rng(0)
    orders = rng.random((9000, 40)).argsort(axis=1)[:, :3]
    records = Records.of(collect(orders, None, None, map(str, range(40)), "subset"))
    frame = Frame.at(Likelihood(records, prior), Point(np.ones(1), np.full((1, 40), 1 / 40)))
    arguments = frame, rng.gamma(np.tile(records.counts, (3, 1))), np.full(3, -np.inf), 1e-6
    assert ascent._is_one_bloc(frame)
    quick = ascent.ascend(*arguments)
    monkeypatch.setattr(ascent, "_FEW", 0)
    for found, expected in zip(quick, ascent.ascend(*arguments), strict=True):
        assert found == pytest.approx(expected, abs=1e-6)
