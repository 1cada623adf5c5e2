"""Bayesian regression after 12 points, from Bayescope."""

import bayescope as bs
import matplotlib.pyplot as plt
import numpy as np

# Made up for this test.
x = np.array([0.81, 1.75, 3.76, 4.77, 5.11, 5.44, 6.07, 8.02, 8.72, 9.02, 9.43, 9.76])
y = np.array([2.22, 3.01, 1.85, 3.06, 2.06, 3.3, 3.72, 5.73, 5.81, 5.7, 5.82, 5.52])

# The prior is on the weights of x and y after centring and scaling by these scales.
scales = bs.Scales(x_low=0.81, x_high=9.76, y_centre=3.983333333333333, y_spread=1.5482534963270351)
model = bs.Model(basis='poly:2', prior_precision=(0.5,), prior_mean=(0.1,), noise=bs.Gamma(shape=2.0, rate=0.5), forgetting=0.95)
prior = bs.prior_belief(model, scales, bs.Columns())
belief = prior.update(x, y)

for name, mean, variance in zip(belief.basis.names, belief.mean, belief.covariance.diagonal()):
    print(f'{name:>10}  mean {mean:.10g}  sd {variance**0.5:.10g}')
print('log evidence', belief.log_evidence)
at = [5.0]
print('at', at, 'mean', belief.predict(at).mean, '95%', *belief.predict(at).interval())

figure, axes = plt.subplots(layout='constrained')
grid = np.linspace(0.45200000000000007, 10.118, 200)
prediction = belief.predict(grid)
low, high = prediction.interval(0.95)
axes.fill_between(grid, low, high, color='C0', alpha=0.15, lw=0, label='95% new point')
low, high = prediction.function_interval(0.95)
axes.fill_between(grid, low, high, color='C0', alpha=0.35, lw=0, label='95% function')
axes.plot(grid, prediction.mean, color='C0', label='mean')
axes.plot(x, y, 'k.', label='points')
axes.set_ylim(1.2545000000000002, 6.415500000000001)
axes.set_xlabel('load', parse_math=False)
axes.set_ylabel('stretch', parse_math=False)
axes.set_title('table.csv', parse_math=False)
axes.legend(loc='upper left')
plt.show()
