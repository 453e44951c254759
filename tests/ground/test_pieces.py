"""Pieces found on runs are those that scipy finds on cells."""

import numpy as np
import pytest
from scipy import ndimage

from mapkit.ground.pieces import Pieces


@pytest.mark.parametrize("diagonals", [False, True])
@pytest.mark.parametrize("share", [0, 0.3, 0.6, 1])
@pytest.mark.parametrize("shape", [(1, 1), (1, 20), (20, 1), (37, 53)])
def test_labels_sizes_and_bounds_match_scipy(shape, share, diagonals):
    mask = np.random.default_rng(1).random(shape) < share
    labels, count = ndimage.label(mask, np.ones((3, 3)) if diagonals else None)
    pieces = Pieces(mask, diagonals=diagonals)
    assert np.array_equal(pieces.labels(), labels)
    assert pieces.sizes.tolist() == [0, *((labels == n).sum() for n in range(1, count + 1))]
    boxes = [(x.start, y.start, x.stop - 1, y.stop - 1) for y, x in ndimage.find_objects(labels)]
    assert list(zip(*pieces.bounds(), strict=True))[1:] == boxes
