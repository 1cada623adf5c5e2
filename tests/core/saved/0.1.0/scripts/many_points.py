"""Bayesian regression after 201 points, from Bayescope."""

from pathlib import Path

import bayescope as bs
import matplotlib.pyplot as plt
import numpy as np

points = Path(__file__).with_name('many_points-points.csv')
x, y = np.loadtxt(points, delimiter=',', skiprows=1, unpack=True)

# The default prior is weak, and scaled to the data.
belief = bs.fit(x, y, 'poly:1')

for name, mean, variance in zip(belief.basis.names, belief.mean, belief.covariance.diagonal()):
    print(f'{name:>10}  mean {mean:.10g}  sd {variance**0.5:.10g}')
print('log evidence', belief.log_evidence)
at = [100.0]
print('at', at, 'mean', belief.predict(at).mean, '95%', *belief.predict(at).interval())

figure, axes = plt.subplots(layout='constrained')
grid = np.linspace(-8.0, 208.0, 200)
prediction = belief.predict(grid)
low, high = prediction.interval(0.95)
axes.fill_between(grid, low, high, color='C0', alpha=0.15, lw=0, label='95% new point')
low, high = prediction.function_interval(0.95)
axes.fill_between(grid, low, high, color='C0', alpha=0.35, lw=0, label='95% function')
axes.plot(grid, prediction.mean, color='C0', label='mean')
axes.plot(x, y, 'k.', label='points')
axes.set_ylim(-1.7149999999999994, 27.015)
axes.set_xlabel('x', parse_math=False)
axes.set_ylabel('y', parse_math=False)
axes.set_title('many.csv', parse_math=False)
axes.legend(loc='upper left')
plt.show()
