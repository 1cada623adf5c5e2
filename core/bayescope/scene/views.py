"""The table of views, the pages that group them, and the scene that they make.

To add a view, write a function from a `SceneContext` to a panel or a list of them, and give it a row in `VIEWS`. It can
then be exported by name. Name it in one of the `PAGES` or `OTHER_PAGES` to show it in the window.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

from bayescope.arrays import Span
from bayescope.inference.engine import Capability
from bayescope.late import late
from bayescope.scene.context import SceneContext, ViewState
from bayescope.scene.marks import Panel
from bayescope.scene.notes import said_once
from bayescope.study.fit import Fit
from bayescope.study.study import Study


def _pointer(context: SceneContext) -> object:
    return context.view_state.pointer, context.view_state.preview


def _point_or_weights(context: SceneContext) -> object:
    pointer = context.view_state.pointer
    return context.hovered_point if not pointer or "x" in pointer.at else pointer


class ViewKind(NamedTuple):
    """A row of `VIEWS`.

    Attributes
    ----------
    title : str
        Its name in menus.
    make : callable
        Gives its panel or panels.
    pointed : callable
        Gives what the view takes from the pointer. While that stays the same, so do its panels.
    needs : Capability or None
        What the engine must be able to give. A page leaves the view out if it cannot.
    unless : Capability or None
        What makes the view untrue.
    prefix : str or None
        How the names of its panels begin, where they are not the view's own.
    """

    title: str
    make: Callable[[SceneContext], Panel | list[Panel]]
    pointed: Callable[[SceneContext], object] = lambda _: None
    needs: Capability | None = None
    unless: Capability | None = None
    prefix: str | None = None

    def suits(self, offers: frozenset[Capability]) -> bool:
        """Whether an engine with these capabilities can give the view."""
        return (self.needs is None or self.needs in offers) and self.unless not in offers


def _view(path: str) -> Callable[..., Any]:
    """A function within `scene`, which is imported when its view is first shown."""
    return late(f"bayescope.scene.{path}")


def _pen(context: SceneContext) -> object:
    pointer = context.view_state.pointer
    return pointer.panel if pointer and pointer.pressed else None


_QUANTITY = Capability.QUANTITY
_GROUPS = Capability.GROUPS
_PROCESS = Capability.PROCESS

VIEWS: dict[str, ViewKind] = {
    "samples": ViewKind(
        "Sampled functions", _view("regression.functions.samples_panel"), _pointer, needs=Capability.FUNCTION
    ),
    "prediction": ViewKind(
        "Prediction", _view("regression.prediction.prediction_panel"), _pointer, needs=Capability.FUNCTION
    ),
    "before": ViewKind(
        "Belief before the step", _view("beliefs.before_panel"), _point_or_weights, needs=Capability.WEIGHT_SPACE
    ),
    "likelihood": ViewKind(
        "Likelihood", _view("likelihood.likelihood_panel"), _point_or_weights, needs=Capability.WEIGHT_SPACE
    ),
    "posterior": ViewKind("Posterior", _view("beliefs.posterior_panel"), _pointer, needs=Capability.WEIGHT_SPACE),
    "equations": ViewKind(
        "Update equations", _view("regression.equations.equations_panel"), needs=Capability.EQUATIONS
    ),
    "marginals": ViewKind("Marginals", _view("marginals.marginal_panels"), prefix="marginal "),
    "residuals": ViewKind("Residuals", _view("regression.along_x.residuals_panel"), needs=Capability.FUNCTION),
    "basis": ViewKind(
        "Basis functions", _view("regression.along_x.basis_panel"), needs=Capability.FUNCTION, unless=_PROCESS
    ),
    "kernel": ViewKind("Kernel", _view("regression.kernel.kernel_panel"), needs=_PROCESS),
    "landscape": ViewKind(
        "Evidence over length and noise", _view("regression.landscape.landscape_panel"), needs=_PROCESS
    ),
    "information": ViewKind(
        "Information gain", _view("regression.active_learning.information_panel"), needs=Capability.FUNCTION
    ),
    "weights": ViewKind(
        "History of the weights",
        _view("history.weight_history_panels"),
        needs=Capability.WEIGHT_SPACE,
        prefix="history ",
    ),
    "sd": ViewKind("History of the sd", _view("history.sd_panel")),
    "evidence": ViewKind("History of the evidence", _view("history.evidence_panel")),
    "surprise": ViewKind("Surprise", _view("history.surprise_panel")),
    "band": ViewKind("Width of the band", _view("regression.active_learning.band_panel"), needs=Capability.FUNCTION),
    "models": ViewKind(
        "Compared predictions", _view("regression.functions.models_panel"), _pointer, needs=Capability.FUNCTION
    ),
    "probabilities": ViewKind("Model probabilities", _view("comparison.probabilities_panel")),
    "factors": ViewKind("Bayes factors", _view("comparison.factors_panel")),
    "belief": ViewKind("Before, likelihood and after", _view("quantity.belief.belief_panel"), _pen, _QUANTITY),
    "earlier": ViewKind("From prior to posterior", _view("quantity.prior.earlier_panel"), _pen, _QUANTITY),
    "outcomes": ViewKind("Outcomes", _view("quantity.outcomes.outcomes_panel"), needs=_QUANTITY),
    "interval": ViewKind(
        "Interval against N", _view("quantity.narrowing.interval_panel"), needs=_QUANTITY, prefix="hypotheses"
    ),
    "outlook": ViewKind("Next outcomes", _view("quantity.outlook.outlook_panel"), needs=_QUANTITY),
    "arithmetic": ViewKind("Update arithmetic", _view("quantity.arithmetic.arithmetic_panel"), needs=_QUANTITY),
    "priors": ViewKind("Compared priors", _view("quantity.rivals.priors_panel"), needs=_QUANTITY),
    "groups": ViewKind("Every group", _view("quantity.groups.groups_panel"), _pen, _GROUPS),
    "highest": ViewKind("Highest group", _view("quantity.groups.highest_panel"), needs=_GROUPS),
    "difference": ViewKind("Difference of two groups", _view("quantity.groups.difference_panel"), needs=_GROUPS),
}


@dataclass(frozen=True)
class Page:
    """Views that are shown together.

    Attributes
    ----------
    title : str
    views : tuple of str
        Keys of `VIEWS`.
    columns : int or None
        Of the grid. None leaves the number to `marks.arrange`.
    """

    title: str
    views: tuple[str, ...]
    columns: int | None = None


PAGES = {
    "overview": Page("Overview", ("samples", "prediction", "posterior", "likelihood")),
    "update": Page("Update", ("before", "likelihood", "posterior", "prediction", "equations")),
    "history": Page("History", ("prediction", "weights", "sd", "evidence", "surprise"), 3),
    "marginals": Page("Marginals", ("marginals",)),
    "residuals": Page("Result", ("prediction", "residuals"), 2),
    "batches": Page("Batches", ("prediction", "residuals", "posterior", "marginals"), 3),
    "basis": Page("Basis", ("prediction", "basis"), 1),
    "choice": Page("Where next", ("prediction", "posterior", "information", "band")),
    "compare": Page("Compare", ("models", "probabilities"), 1),
}
"""Every page, as a model with a function shows it."""
RESULT = "residuals"
"""The page on which a user's own table opens."""

_QUANTITY_PAGES = {
    "overview": Page("Overview", ("belief", "earlier", "outcomes", "interval", "outlook"), 3),
    "update": Page(PAGES["update"].title, ("belief", "earlier", "arithmetic", "outcomes"), 3),
    "history": Page("History", ("interval", "sd", "evidence", "surprise"), 2),
    "compare": Page("Compare", ("priors", "factors", "outcomes"), 2),
}
_GROUP_PAGES = _QUANTITY_PAGES | {
    "overview": Page("Overview", ("groups", "highest", "outcomes", "interval", "difference"), 3),
    "update": Page(PAGES["update"].title, ("belief", "earlier", "arithmetic", "outlook"), 3),
}
_PROCESS_PAGES = {key: page for key, page in PAGES.items() if key != "basis"} | {
    "overview": Page("Overview", ("samples", "prediction", "landscape", "kernel")),
    "choice": Page(PAGES["choice"].title, ("prediction", "samples", "information", "band")),
}
OTHER_PAGES = {_GROUPS: _GROUP_PAGES, _QUANTITY: _QUANTITY_PAGES, _PROCESS: _PROCESS_PAGES}
"""The pages of an engine that has one of these capabilities, in place of PAGES. The first that it has counts."""


def can_show(study: Study, view: str) -> bool:
    """Whether the study's engine gives what the named view needs."""
    return VIEWS[view].suits(study.engine.offers)


def views_for(study: Study) -> list[str]:
    """The names of all the views that the study's engine can give."""
    return [name for name in VIEWS if can_show(study, name)]


def pages_for(study: Study) -> dict[str, Page]:
    """The pages that have something to show for the study's model, by their keys in `PAGES`.

    Each is without the views that the model cannot give.
    """
    return dict(_pages_with(study.engine.offers))


@cache
def _pages_with(offers: frozenset[Capability]) -> dict[str, Page]:
    pages = next((pages for need, pages in OTHER_PAGES.items() if need in offers), PAGES)
    shown = {}
    for key, page in pages.items():
        views = tuple(name for name in page.views if VIEWS[name].suits(offers))
        if views or key == "overview":
            shown[key] = replace(page, views=views)
    return shown


def page_of(study: Study) -> Page:
    """The study's page, or the overview if its model has no such page."""
    pages = pages_for(study)
    return pages.get(study.view.page, pages["overview"])


def scene(
    fit: Fit,
    views: Sequence[str] | None = None,
    view_state: ViewState | None = None,
    kept: dict[str, tuple[object, list[Panel]]] | None = None,
) -> list[Panel]:
    """The panels of the named views, or of the study's page. Nothing else is computed.

    Parameters
    ----------
    fit : Fit
    views : sequence of str, optional
        Keys of `VIEWS`. All of them together stand for those that the model can give. Without any, a page that has
        the study's enlarged panel gives only that.
    view_state : ViewState, optional
    kept : dict, optional
        Remembers panels between calls. Its owner empties it when anything but the pointer changes.

    Raises
    ------
    ValueError
        If a view needs what the model cannot give.
    """
    context = SceneContext(fit, view_state or ViewState())
    kept = {} if kept is None else kept
    if views and set(views) == set(VIEWS):
        views = [name for name in views if can_show(fit.study, name)]
    if views:
        return _panels(context, views, kept)
    on_page = page_of(fit.study).views
    enlarged = fit.study.view.enlarged
    makers = [name for name in on_page if enlarged.startswith((name, VIEWS[name].prefix or name))]
    alone = [replace(panel, width=1) for panel in _panels(context, makers, kept) if panel.name == enlarged]
    return alone or _panels(context, on_page, kept)


def _panels(context: SceneContext, views: Sequence[str], kept: dict[str, tuple[object, list[Panel]]]) -> list[Panel]:
    panels = []
    for name in views:
        if not can_show(context.study, name):
            others = ", ".join(views_for(context.study))
            raise ValueError(f"the view “{name}” does not apply to this model: choose from {others}")
        pointed = VIEWS[name].pointed(context)
        was_pointed, made = kept.get(name, (None, None))
        if made is None or was_pointed != pointed:
            made = _panels_of(VIEWS[name], context)
            kept[name] = pointed, made
        panels += made
    return said_once(panels)


def _panels_of(view: ViewKind, context: SceneContext) -> list[Panel]:
    made = view.make(context)
    return made if isinstance(made, list) else [made]


def common_spans(scenes: Iterable[list[Panel]]) -> dict[str, Span]:
    """Ranges by link that hold those of every scene, for `ViewState.spans`. Provisional ones count only if all are."""
    panels = [panel for each in scenes for panel in each]
    provisional: dict[str, Span] = {}
    firm: dict[str, Span] = {}
    for axis in (axis for panel in panels for axis in (panel.x, panel.y)):
        spans = provisional if axis.provisional else firm
        low, high = axis.span
        lowest, highest = spans.get(axis.link, axis.span)
        spans[axis.link] = min(lowest, low), max(highest, high)
    common = provisional | firm
    for links in {(panel.x.link, panel.y.link) for panel in panels if panel.square}:
        half_width = max(common[link][1] - common[link][0] for link in links) / 2
        common |= {link: (sum(common[link]) / 2 - half_width, sum(common[link]) / 2 + half_width) for link in links}
    return common


def on_result(study: Study) -> Study:
    """A user's own table or belief, on the page that it opens on."""
    return study if study.columns.outcomes else study.showing(page=RESULT)
