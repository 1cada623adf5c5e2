"""The families without sufficient statistics, against a sampler and against a point estimate."""

import warnings

import numpy as np

import bayescope as bs
from tests.benchmarks.timing import faster, side_by_side

FAMILIES = ("binomial", "poisson", "student")
PRIOR_SD = 5.0


def made_up(family, count, weights, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.standard_normal((count, weights - 1))
    eta = 0.3 + x @ rng.normal(0, (weights - 1) ** -0.5, weights - 1)
    if family == "student":
        return x, eta + 0.3 * rng.standard_t(4, count)
    return x, rng.binomial(1, 1 / (1 + np.exp(-eta))) if family == "binomial" else rng.poisson(np.exp(eta))


def compiled_model(family, x, y):
    import nutpie
    import pymc as pm

    with pm.Model() as model:
        eta = np.column_stack([np.ones(len(y)), x]) @ pm.Normal("w", 0, PRIOR_SD, shape=x.shape[1] + 1)
        if family == "binomial":
            pm.Bernoulli("y", logit_p=eta, observed=y)
        elif family == "poisson":
            pm.Poisson("y", pm.math.exp(eta), observed=y)
        else:
            pm.StudentT("y", nu=4, mu=eta, sigma=pm.math.exp(pm.Uniform("log_scale", -7, 7)), observed=y)
    return nutpie.compile_pymc_model(model)


def against_sampler(family, count, weights):
    """Ours includes the summary table. The sampler's time is that of its default run, without one."""
    import nutpie

    x, y = made_up(family, count, weights)
    compiled = compiled_model(family, x, y)
    ours, theirs = side_by_side(
        lambda: bs.fit(x, y, family=family, prior_sd=PRIOR_SD).summary(),
        lambda: nutpie.sample(compiled, progress_bar=False),
    )
    return faster(f"{family}, {count} points, {weights} weights", ours, theirs, "nutpie")


def against_estimate(family, count, weights):
    import statsmodels.api as sm

    x, y = made_up(family, count, weights)
    design = sm.add_constant(x)
    theirs_family = sm.families.Binomial() if family == "binomial" else sm.families.Poisson()
    ours, theirs = side_by_side(
        lambda: bs.fit(x, y, family=family).summary(), lambda: sm.GLM(y, design, theirs_family).fit(), rounds=3
    )
    return faster(f"{family}, {count:,} points, {weights} weights", ours, theirs, "statsmodels")


def run():
    warnings.simplefilter("ignore", FutureWarning)
    for family in FAMILIES[:2]:
        for weights in (2, 8):
            yield against_estimate(family, 1_000_000, weights)
    for family in FAMILIES:
        for count, weights in ((20, 2), (30, 8), (200, 8)):
            yield against_sampler(family, count, weights)
