"""The lines of an exported script that rebuild the posterior of one quantity, and plot it."""

from pathlib import Path

import numpy as np

from bayescope.export.script_data import start_line
from bayescope.export.script_source import folded, font_lines, source_of
from bayescope.inference.families.outcomes import Measurements
from bayescope.inference.quantity_priors import GammaPrior
from bayescope.models.columns import Outcomes
from bayescope.scene.style import level_label
from bayescope.study.fit import Fit
from bayescope.study.prior_pen import editable_prior
from bayescope.study.study import Study

_PLOTTED_SHARES = (0.0005, 0.9995)
_GRID = 400


def quantity_paragraphs(fit: Fit, outcomes: Outcomes, path: Path) -> list[list[str]]:
    """Return what follows the points in the script at `path`: the lines that make, print and plot `belief`."""
    study = fit.study
    making = [*_prior_lines(study, outcomes, path), *_update_lines(study, outcomes)]
    posterior = fit.posterior(study.step)
    if not posterior.usable:
        return [making, [f"print({f'There are no numbers yet: {posterior.shortfall}.'!r})"]]
    discrete = posterior.marginals(fit.engine.conversion[:1]).discrete
    return [making, _printing_lines(study), _plotting_lines(study, discrete)]


def _prior_lines(study: Study, outcomes: Outcomes, path: Path) -> list[str]:
    prior = editable_prior(study)
    if prior is None:
        return [start_line(path)]
    arguments = [f"bs.Gamma({prior.shape!r}, {prior.rate!r})" if isinstance(prior, GammaPrior) else source_of(prior)]
    family = study.engine.family
    if isinstance(family, Measurements):
        arguments.append(f"noise_precision={source_of(family.noise)}")
    if study.model.forgetting < 1:
        arguments.append(f"forgetting={study.model.forgetting!r}")
    if outcomes.groups:
        arguments.append("groups=groups")
    return folded(f"prior = bs.{outcomes.quantity.capitalize()}({', '.join(arguments)})")


def _update_lines(study: Study, outcomes: Outcomes) -> list[str]:
    family = study.engine.family
    arguments = ["y"]
    if family.weight_of(np.ones(1)) is not None:
        arguments.append(f"{family.size_name}={family.size_name}")
    if outcomes.groups:
        arguments.append("by=np.array(groups)[group.astype(int)]")
    return [f"belief = prior.update({', '.join(arguments)})"]


def _printing_lines(study: Study) -> list[str]:
    level = study.view.level
    lines = [
        "marginals = [belief.marginal(name) for name in belief.names]",
        "for marginal in marginals:",
        "    print(ascii(marginal.name), 'mean', marginal.mean, 'sd', marginal.sd)",
        f"    print('{level_label(level)}', marginal.interval({level!r}))",
    ]
    lines += [f"    print('above {value!r}', 1 - marginal.cdf({value!r}))" for value in study.view.above]
    if study.engine.basis.size > 1:
        lines.append("print('highest', ascii(belief.highest()))")
    return [*lines, "print('log evidence', belief.log_evidence)"]


def _plotting_lines(study: Study, discrete: bool) -> list[str]:
    if discrete:
        values = "marginal.distribution.knots"
        style = ", 'o'"
    else:
        values = f"np.linspace(*marginal.quantile({list(_PLOTTED_SHARES)}), {_GRID})"
        style = ""
    return [
        *font_lines("".join([study.title, study.columns.subject, *study.engine.basis.names])),
        "figure, axes = plt.subplots(layout='constrained')",
        "for marginal in marginals:",
        f"    values = {values}",
        f"    axes.plot(values, marginal.density(values){style})",
        "axes.set_ylim(bottom=0)",
        f"axes.set_xlabel({study.columns.subject!r}, parse_math=False)",
        f"axes.set_ylabel({'probability' if discrete else 'density'!r})",
        f"axes.set_title({study.title!r}, parse_math=False)",
        "for label in axes.legend(axes.lines, belief.names).get_texts():",
        "    label.set_parse_math(False)",
        "plt.show()",
    ]
