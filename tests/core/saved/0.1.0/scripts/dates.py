"""Bayesian regression after 12 points, from Bayescope."""

import bayescope as bs
import matplotlib.pyplot as plt
import numpy as np

# x counts hours from 1970-01-01.
x = np.array([492959.0, 492963.0, 492967.0, 492971.0, 492975.0, 492979.0, 492985.0, 492989.0,
    492993.0, 492997.0, 493001.0, 493005.0])
y = np.array([2.22, 3.01, 1.85, 3.06, 2.06, 3.3, 3.72, 5.73, 5.81, 5.7, 5.82, 5.52])

# The prior is on the weights of x and y after centring and scaling by these scales.
scales = bs.Scales(x_low=492959.0, x_high=493005.0, y_centre=3.983333333333333,
    y_spread=1.5482534963270351)
model = bs.Model()
prior = bs.prior_belief(model, scales, bs.Columns(time_unit='hour'))
belief = prior.update(x, y)

for name, mean, variance in zip(belief.basis.names, belief.mean, belief.covariance.diagonal()):
    print(f'{name:>10}  mean {mean:.10g}  sd {variance**0.5:.10g}')
print('log evidence', belief.log_evidence)
at = [492994.0]
print('at', at, 'mean', belief.predict(at).mean, '95%', *belief.predict(at).interval())


def dates(x):
    return np.round(x * 3_600_000).astype('datetime64[ms]')


figure, axes = plt.subplots(layout='constrained')
grid = np.linspace(492957.16, 493006.84, 200)
prediction = belief.predict(grid)
low, high = prediction.interval(0.95)
axes.fill_between(dates(grid), low, high, color='C0', alpha=0.15, lw=0, label='95% new point')
low, high = prediction.function_interval(0.95)
axes.fill_between(dates(grid), low, high, color='C0', alpha=0.35, lw=0, label='95% function')
axes.plot(dates(grid), prediction.mean, color='C0', label='mean')
axes.plot(dates(x), y, 'k.', label='points')
axes.set_ylim(1.2545000000000002, 6.415500000000001)
axes.set_xlabel('time', parse_math=False)
axes.set_ylabel('level', parse_math=False)
axes.set_title('table-zoned.csv', parse_math=False)
axes.legend(loc='upper left')
plt.show()
