"""From each released format to the next. A migration works on JSON's types, and never changes once it is released."""

from collections.abc import Callable
from typing import Any

Content = dict[str, Any]

_CLASSES_OF_FORMAT_1 = {
    "Polynomial": ("polynomial", {"degree", "intercept", "domain"}),
    "Gaussian": ("bumps", {"centres", "width", "intercept"}),
    "Sigmoid": ("sigmoids", {"centres", "width", "intercept"}),
    "Fourier": ("fourier", {"harmonics", "period", "intercept"}),
    "Spline": ("spline", {"count", "domain", "degree", "intercept"}),
    "Linear": ("linear", {"inputs", "intercept"}),
    "Sum": ("sum", {"parts"}),
    "Gamma": ("gamma", {"shape", "rate"}),
    "LogUniform": ("loguniform", {"low", "high"}),
    "Tabulated": ("table", {"log_precision", "log_densities"}),
}
"""The tag and the fields of each built-in basis and noise prior."""
_UNTAGGED_SINCE_FORMAT_1 = {
    *("Assumptions", "Prior", "Summary", "Record", "Columns", "Scales", "Model", "Absorbed", "Fingerprint"),
    *("Batch", "View", "Generator", "Drawn"),
}


def _tag_classes(value: Any, key: str = "") -> Any:
    """Format 1 named the class of every object. Format 2 tags bases and noise priors, and nothing else."""
    if isinstance(value, list):
        return [_tag_classes(item, key) for item in value]
    if not isinstance(value, dict):
        return value
    content = {name: _tag_classes(item, name) for name, item in value.items() if name != "kind"}
    if "kind" not in value or (value["kind"] in _UNTAGGED_SINCE_FORMAT_1 and key not in ("basis", "parts")):
        return content
    tag, known_fields = _CLASSES_OF_FORMAT_1.get(value["kind"], ("", set()))
    built_in = bool(tag) and content.keys() == known_fields
    return {"kind": tag if built_in else f"own:{value['kind']}"} | content


def _about_zero(*models: Content | None) -> None:
    """In format 1, weights were those of x itself, and so for dates about 1970."""
    for model in models:
        if model is not None:
            model["origin"] = 0.0


def _study_1_to_2(old: Content) -> Content:
    content: Content = _tag_classes(old)
    study = content["study"]
    _about_zero(study.setdefault("model", {}), *study.get("rivals", []))
    # A caption was a step and its words, and stayed until the next. It now keeps a scene, which is the study's own.
    scene = {name: study[name] for name in ("view", "model", "rivals", "columns") if name in study}
    captions = sorted(study.get("captions", []))
    study["captions"] = [{"step": step, "text": text, "lasts": True} | scene for step, text in captions]
    return content


def _belief_1_to_2(old: Content) -> Content:
    """Format 1 knew one engine, and kept the kind of noise in two places."""
    content: Content = _tag_classes(old)
    record = content["record"]
    _about_zero(record.get("model"))
    engine = content.pop("assumptions")
    noise = engine.pop("noise")
    family: Content
    if record.get("columns", {}).get("known_sd"):
        family = {"kind": "noise per point"}
    elif isinstance(noise, dict):
        family = {"kind": "learned noise", "prior": noise}
    else:
        family = {"kind": "known noise", "precision": noise}
    content["engine"] = {"kind": "gaussian", "family": family} | engine
    content["statistics"] = {"kind": "triangle"} | content.pop("data")
    for batch in record.get("batches", []):
        if summary := batch.pop("summary", None):
            batch["statistics"] = {"kind": "triangle"} | summary
    return content


MIGRATIONS: dict[str, list[Callable[[Content], Content]]] = {"belief": [_belief_1_to_2], "study": [_study_1_to_2]}
"""For each kind of document, the step from format 1 to format 2, then that from 2 to 3, and so on."""


def current_version(form: str) -> int:
    """The format in which a belief or a study is saved."""
    return len(MIGRATIONS[form]) + 1


def migrate(form: str, content: Content, version: int) -> Content:
    """A document of an earlier `version` in the current format."""
    for step in MIGRATIONS[form][version - 1 :]:
        content = step(content)
    return content
