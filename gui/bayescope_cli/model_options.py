"""The command-line options that choose a model, or a saved belief to go on from."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

import numpy as np

from bayescope.inference.families.noise import checked_noise
from bayescope.inference.prior import Prior
from bayescope.models.belief import Belief
from bayescope.models.model import BASES, NOISE_FORMS, Model, parse_basis, parse_noise_prior
from bayescope.models.scales import Scales
from bayescope.words import parse_number, parse_numbers


def add_model_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(
        "the model", "By default the prior is weak and scaled to the data, and the noise is learned."
    )
    forms = ", ".join(kind.form for kind in BASES.values())
    group.add_argument("--basis", metavar="SPEC", help=f"{forms}, or several joined by + (default: poly:1)")
    group.add_argument(
        "--prior-precision", metavar="A[,A…]", help="one value, or one per weight, in the file's own units; 0 is flat"
    )
    group.add_argument("--prior-mean", metavar="M[,M…]", help="goes with --prior-precision (default: 0)")
    noise = group.add_mutually_exclusive_group()
    noise.add_argument("--noise-precision", metavar="B", help="known noise: 1 / sd², in the file's own units")
    noise.add_argument("--noise-prior", metavar="PRIOR", help=f"unknown noise, under {NOISE_FORMS}")
    group.add_argument("--forgetting", metavar="L", help="a point k before the newest counts L^k times (default: 1)")
    group.add_argument("--from", dest="belief", metavar="BELIEF", help="start from a saved belief")
    group.add_argument(
        "--again", action="store_true", help="with --from: also absorb rows that the belief has absorbed"
    )
    group.add_argument(
        "--at", action="append", default=[], metavar="X", help="predict at X, a number or a date; may be repeated"
    )


def chosen_model(options: Namespace, model: Model) -> Model:
    """`model`, with whatever the options say in its place."""
    if options.basis is not None:
        model = replace(model, basis="".join(options.basis.lower().split()))
    if options.prior_precision is not None:
        precision = parse_numbers(options.prior_precision)
        model = replace(
            model, prior_precision=precision, prior_mean=(0.0,) if model.scaled else model.prior_mean, scaled=False
        )
    if options.prior_mean is not None:
        if model.scaled:
            raise ValueError("--prior-mean needs --prior-precision, which says how sure of it you are")
        model = replace(model, prior_mean=parse_numbers(options.prior_mean))
    if options.sd is not None and (options.noise_precision or options.noise_prior):
        raise ValueError("--sd gives the noise of each point, so --noise-precision and --noise-prior do not apply")
    if options.noise_precision is not None:
        model = replace(model, noise=checked_noise(parse_number(options.noise_precision)))
    if options.noise_prior is not None:
        model = replace(model, noise=parse_noise_prior(options.noise_prior))
    if options.forgetting is not None:
        model = replace(model, forgetting=parse_number(options.forgetting))
    return model


def check_agreement(options: Namespace, belief: Belief) -> None:
    """Options may repeat what a belief already says, but not contradict it."""
    held, record = belief.engine, belief.record
    wanted = chosen_model(options, Model(noise=held.noise, forgetting=held.forgetting))
    clashes = []
    if options.basis is not None:
        basis = parse_basis(wanted.basis, record.scales or Scales(), record.columns)
        x = np.linspace(*(record.scales or Scales()).domain, 7)
        if basis.names != held.basis.names or not np.allclose(basis(x), held.basis(x)):
            own = record.model.basis if record.model else ", ".join(held.basis.names)
            clashes.append(f"--basis {options.basis}: its basis is {own}")
    if not wanted.scaled and not clashes:
        ours, theirs = (Prior.of(wanted.prior_precision, wanted.prior_mean, held.conversion).rows, held.prior.rows)
        if not np.allclose(ours.T @ ours, theirs.T @ theirs, rtol=1e-9, atol=0):
            clashes.append("--prior-precision or --prior-mean: it was started under another prior")
    if wanted.noise != held.noise:
        known = (
            f"known, with precision {held.noise:g}"
            if isinstance(held.noise, float)
            else f"learned, under a {type(held.noise).__name__} prior"
        )
        clashes.append(f"--noise-{'prior' if options.noise_prior else 'precision'}: its noise is {known}")
    if wanted.forgetting != held.forgetting:
        clashes.append(f"--forgetting {options.forgetting}: its forgetting is {held.forgetting:g}")
    if clashes:
        raise ValueError(
            f"the belief fixes the model, and contradicts {'; and '.join(clashes)}. "
            "Leave that out, or fit all the data afresh"
        )
