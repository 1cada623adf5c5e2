"""Bayesian regression after 5 points, from Bayescope."""

from pathlib import Path

import bayescope as bs
import matplotlib.pyplot as plt
import numpy as np

x = np.array([7.39, 0.42, 9.15, 5.37, 8.2])
y = np.array([4.58, 1.21, 5.81, 3.29, 5.51])

prior = bs.Belief.load(Path(__file__).with_name('start-start.json'))
belief = prior.update(x, y)

for name, mean, variance in zip(belief.basis.names, belief.mean, belief.covariance.diagonal()):
    print(f'{name:>10}  mean {mean:.10g}  sd {variance**0.5:.10g}')
print('log evidence', belief.log_evidence)
at = [5.0]
print('at', at, 'mean', belief.predict(at).mean, '95%', *belief.predict(at).interval())

figure, axes = plt.subplots(layout='constrained')
grid = np.linspace(0.07079999999999997, 10.118, 200)
prediction = belief.predict(grid)
low, high = prediction.interval(0.95)
axes.fill_between(grid, low, high, color='C0', alpha=0.15, lw=0, label='95% new point')
low, high = prediction.function_interval(0.95)
axes.fill_between(grid, low, high, color='C0', alpha=0.35, lw=0, label='95% function')
axes.plot(grid, prediction.mean, color='C0', label='mean')
axes.plot(x, y, 'k.', label='points')
axes.set_ylim(-1.0484905297295313, 9.015157196396197)
axes.set_xlabel('load', parse_math=False)
axes.set_ylabel('stretch', parse_math=False)
axes.set_title('table.json', parse_math=False)
axes.legend(loc='upper left')
plt.show()
