"""The watershed by steepest ascent, against scikit-image's, which floods."""

import numpy as np
import pytest
from scipy import ndimage
from skimage.segmentation import watershed

from judging import SAMPLES, sample
from mapkit.analysis.areas.chokes import _basins, _borders, measure_clearance


def merge_levels(basins, squared, count):
    """For every two peaks, the clearance at the narrowest border on the widest way between them."""
    here, there = _borders(basins)
    levels = np.zeros((count, count))
    depth = np.sqrt(np.minimum(squared.flat[here], squared.flat[there]))
    np.maximum.at(levels, (basins.flat[here], basins.flat[there]), depth)
    levels = np.maximum(levels, levels.T)
    for via in range(count):
        levels = np.maximum(levels, np.minimum.outer(levels[via], levels[via]))
    np.fill_diagonal(levels, 0)
    return levels


@pytest.mark.parametrize("name", SAMPLES)
def test_basins_agree_with_a_flooding_watershed(name):
    """The two share out level ground differently, but must find the same saddles between the same peaks."""
    ground = np.pad(sample(name).terrain.walkable, 1)
    squared = measure_clearance(ground).squared
    ours, peaks = _basins(squared)
    assert np.array_equal(ours > 0, ground)
    markers = np.where(squared == peaks[ours], ours, 0)
    assert (squared == ndimage.maximum_filter(squared, 3))[markers > 0].mean() > 0.95
    theirs = watershed(-squared, markers, connectivity=2, mask=ground)
    assert (ours == theirs)[ground].mean() > 0.8
    ours, theirs = (merge_levels(basins, squared, len(peaks)) for basins in (ours, theirs))
    assert np.abs(ours - theirs).max() <= 1
