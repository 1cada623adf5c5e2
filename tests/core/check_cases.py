"""Simulated sets for the checks: those that fit their model, and clear cases of each fault.

Run as a script, it prints the rates that docs/checks.md quotes.
"""

import sys
import time
from collections import Counter

import numpy as np

import bayescope as bs

POINT_KEYWORDS = ("sd", "trials", "exposure")


def line(rng, n, sd=0.5):
    x = rng.uniform(0, 10, n)
    return x, 1 + 2 * x + sd * rng.standard_normal(n)


def grid(rng, n, curve=lambda x: 1 + 2 * x, sd=0.5):
    x = np.linspace(0, 10, n)
    return x, curve(x) + sd * rng.standard_normal(n)


def own_sds(rng, n):
    sd = rng.uniform(0.1, 2, n)
    return *line(rng, n, sd), {"sd": sd}


def guessed_noise(rng, n):
    return *line(rng, n, rng.gamma(2, 1 / (2 * 0.5**2)) ** -0.5), {"noise_sd": "about 0.5"}


def student(rng, n, **keywords):
    x, y = line(rng, n, 0)
    return x, y + 0.5 * rng.standard_t(4, n), {"family": "student", **keywords}


def binomial(rng, n, trials=None):
    x = rng.uniform(-3, 3, n)
    y = rng.binomial(trials or 1, 1 / (1 + np.exp(0.5 - 1.2 * x)))
    return x, y, {"family": "binomial"} | ({"trials": np.full(n, trials)} if trials else {})


def poisson(rng, n, level):
    x = rng.uniform(0, 10, n)
    exposure = rng.uniform(0.5, 2, n)
    return x, rng.poisson(exposure * np.exp(level + 0.2 * x)), {"family": "poisson", "exposure": exposure}


def repeated(rng, n):
    x = np.arange(n) % 3 * 5.0
    y = 1 + 2 * x + rng.standard_normal(n)
    order = np.lexsort((y, x))
    return x[order], y[order], {}


def process(rng, n):
    frequencies = rng.standard_normal(300) / 2
    phases = rng.uniform(0, 2 * np.pi, 300)
    knots = np.linspace(0, 10, 2000)
    truth = np.cos(np.outer(knots, frequencies) + phases).sum(axis=1) * (2 / 300) ** 0.5
    return *grid(rng, n, lambda x: np.interp(x, knots, truth), 0.3), {"basis": "gp:se,2,1"}


def inputs(rng, n):
    x = rng.standard_normal((n, 3))
    return x, x @ [1, -2, 0.5] + rng.standard_normal(n), {}


def power_law(rng, n):
    x = np.exp(rng.uniform(0, 5, n))
    return x, 3 * x**0.7 * np.exp(0.3 * rng.standard_normal(n))


def drawn_from_prior(rng, n, **keywords):
    level, slope = rng.normal([1, 2], [0.5, 0.1])
    return *grid(rng, n, lambda x: level + slope * x), {"prior_mean": [1, 2], "prior_sd": [0.5, 0.1], **keywords}


def changed_long_ago(rng, n):
    x, y = grid(rng, n)
    return x, y + 5 * (np.arange(n) < n - 200), {"forgetting": 0.95}


def rounded(rng, n, written):
    x, y = grid(rng, n, lambda x: 1.234 + 2.071 * x, 10 ** rng.uniform(-3, 0))
    return x, np.array([float(format(value, written)) for value in y]), {}


FITTING = {
    "learned noise": lambda rng, n: (*line(rng, n), {}),
    "known noise": lambda rng, n: (*grid(rng, n), {"noise_sd": 0.5}),
    "own sds": own_sds,
    "guessed noise": guessed_noise,
    "Student-t": student,
    "Student-t, known": lambda rng, n: student(rng, n, noise_sd=0.5),
    "yes/no": binomial,
    "successes": lambda rng, n: binomial(rng, n, 20),
    "rare counts": lambda rng, n: poisson(rng, n, -2.5),
    "counts": lambda rng, n: poisson(rng, n, 1.5),
    "cubic": lambda rng, n: (*grid(rng, n, lambda x: (x - 4) ** 3 / 20), {"basis": "poly:3"}),
    "repeated x": repeated,
    "Gaussian process": process,
    "three inputs": inputs,
    "log–log": lambda rng, n: (*power_law(rng, n), {"x_as": "log(x)", "log_y": True}),
    "forgetting": changed_long_ago,
    "half-life": lambda rng, n: (*line(rng, n), {"half_life": 3}),
    "stated prior": drawn_from_prior,
    "prior and noise": lambda rng, n: drawn_from_prior(rng, n, noise_sd=0.5),
    "one decimal": lambda rng, n: rounded(rng, n, ".1f"),
    "three digits": lambda rng, n: rounded(rng, n, ".3g"),
}


def spiked(rng, n, count, **keywords):
    x, y = grid(rng, n)
    y[rng.choice(n, count, replace=False)] += 6
    return x, y, keywords


def wandering(rng, n, memory):
    x, noise = grid(rng, n, lambda x: 0 * x)
    for k in range(1, n):
        noise[k] += memory * noise[k - 1]
    return x, noise, {}


def fanning(rng, n):
    x = np.linspace(0, 10, n)
    return x, x - 5 + (0.1 + 0.3 * x) * rng.standard_normal(n), {}


def small_counts(rng, n):
    x = rng.uniform(0, 10, n)
    return x, rng.poisson(np.exp(-1 + 0.25 * x)), {}


def clumped_counts(rng, n):
    x = rng.uniform(0, 10, n)
    return x, rng.poisson(np.exp(2 + 0.1 * x) * rng.gamma(2, 0.5, n)), {"family": "poisson"}


def bent_counts(rng, n):
    x = rng.uniform(0, 10, n)
    return x, rng.poisson(np.exp(3 - 0.1 * (x - 5) ** 2)), {"family": "poisson"}


def bent_odds(rng, n):
    x = rng.uniform(-3, 3, n)
    return x, rng.binomial(1, 1 / (1 + np.exp(x**2 - 3))), {"family": "binomial"}


def skewed(rng, n):
    x, y = grid(rng, n, sd=0)
    return x, y - 5 + rng.exponential(1, n), {}


FAULTY = {
    "one spike": ("outliers", lambda rng, n: spiked(rng, n, 1)),
    "spikes": ("outliers", lambda rng, n: spiked(rng, n, n // 15 + 1)),
    "spike, known noise": ("outliers", lambda rng, n: spiked(rng, n, 1, noise_sd=0.5)),
    "parabola": ("shape", lambda rng, n: (*grid(rng, n, lambda x: 0.3 * x**2 - 5), {})),
    "exponential": ("shape", lambda rng, n: (*grid(rng, n, lambda x: np.exp(x / 2)), {})),
    "step": ("shape", lambda rng, n: (*grid(rng, n, lambda x: x + 5 * (x > 6)), {})),
    "cycle": ("shape", lambda rng, n: (*grid(rng, n, lambda x: x + 3 * np.sin(3 * x)), {})),
    "slow wave": ("shape", lambda rng, n: (*grid(rng, n, lambda x: 3 * np.sin(x), 0.2), {})),
    "bent odds": ("shape", bent_odds),
    "bent counts": ("shape", bent_counts),
    "random walk": ("dependence", lambda rng, n: wandering(rng, n, 1.0)),
    "correlation 0.7": ("dependence", lambda rng, n: wandering(rng, n, 0.7)),
    "fan": ("spread", fanning),
    "errors too small": ("noise", lambda rng, n: (*line(rng, n), {"sd": np.full(n, 0.5 / 90)})),
    "noise too large": ("noise", lambda rng, n: (*line(rng, n), {"noise_sd": 5})),
    "wrong prior": ("prior", lambda rng, n: (*line(rng, n), {"prior_mean": [0, 20], "prior_sd": [1, 0.1]})),
    "counts as Gaussian": ("family", small_counts),
    "clumped counts": ("family", clumped_counts),
    "skewed noise": ("family", skewed),
}


def failed(x, y, keywords):
    """The checks that fail on a set."""
    belief = bs.fit(x, y, **keywords)
    return belief.diagnose(x, y, **{name: keywords[name] for name in POINT_KEYWORDS if name in keywords})


def first_names(case, n, sets, seed=0):
    """How often each check is the first to fail. None counts the sets that pass."""
    rng = np.random.default_rng([seed, n])
    return Counter(next((check.name for check in failed(*case(rng, n))), None) for _ in range(sets))


def main(which, *plan):
    """`fitting` or `faulty`, then POINTS:SETS for each column."""
    cases = FITTING if which == "fitting" else {name: case for name, (_, case) in FAULTY.items()}
    for name, case in cases.items():
        began = time.perf_counter()
        counts = [first_names(case, *map(int, column.split(":"))) for column in plan]
        cells = (" ".join(f"{first} {count}" for first, count in each.most_common() if first) for each in counts)
        print(f"{name} | {' | '.join(cells)} | {time.perf_counter() - began:.0f} s", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
