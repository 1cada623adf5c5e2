"""Bayesian regression after 12 points, from Bayescope."""

import bayescope as bs
import matplotlib.pyplot as plt
import numpy as np

x = np.array([0.81, 1.75, 3.76, 4.77, 5.11, 5.44, 6.07, 8.02, 8.72, 9.02, 9.43, 9.76])
y = np.array([2.22, 3.01, 1.85, 3.06, 2.06, 3.3, 3.72, 5.73, 5.81, 5.7, 5.82, 5.52])
sd = np.array([0.4, 0.4, 0.4, 0.58, 0.34, 0.29, 0.41, 0.46, 0.58, 0.43, 0.31, 0.57])

# The default prior is weak, and scaled to the data.
belief = bs.fit(x, y, 'poly:1', sd=sd)

for name, mean, variance in zip(belief.basis.names, belief.mean, belief.covariance.diagonal()):
    print(f'{name:>10}  mean {mean:.10g}  sd {variance**0.5:.10g}')
print('log evidence', belief.log_evidence)
at = [5.0]
print('at', at, 'mean', belief.predict(at).mean, '95%', *belief.predict(at).function_interval())

figure, axes = plt.subplots(layout='constrained')
grid = np.linspace(0.45200000000000007, 10.118, 200)
prediction = belief.predict(grid)
low, high = prediction.function_interval(0.95)
axes.fill_between(grid, low, high, color='C0', alpha=0.35, lw=0, label='95% function')
axes.plot(grid, prediction.mean, color='C0', label='mean')
axes.errorbar(x, y, sd, fmt='k.', lw=0.8, label='points')
axes.set_ylim(0.7090000000000003, 7.130999999999999)
axes.set_xlabel('load', parse_math=False)
axes.set_ylabel('stretch', parse_math=False)
axes.set_title('errors.csv', parse_math=False)
axes.legend(loc='upper left')
plt.show()
