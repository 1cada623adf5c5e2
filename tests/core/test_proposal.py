import numpy as np
from numpy.testing import assert_allclose

from bayescope.inference.weighted.importance import Proposal, WeightedSample


def test_a_proposal_is_matched_to_nodes_that_lie_along_a_line():
    for seed in range(20):
        rng = np.random.default_rng(seed)
        points = np.outer(rng.normal(0, 1e12, 256), rng.normal(size=4))
        root = Proposal.standard(4).matched(WeightedSample(points, np.full(256, 1 / 256), 0.0, 256.0)).root
        assert_allclose(root @ root.T, np.cov(points.T), rtol=0.05)
