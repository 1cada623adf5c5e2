"""Words and numbers in commands that plain pdfLaTeX knows, as far as there are any."""

import re
import unicodedata
from itertools import groupby

_NUMBER = re.compile(r"(?P<mantissa>-?\d+(?:\.\d+)?)(?:e\+?(?P<sign>-?)0*(?P<exponent>\d+))?")
_SHIFTED = {"<super>": "textsuperscript", "<sub>": "textsubscript"}
"""By the tag of a character's Unicode decomposition."""
_COMPATIBLE = ("<compat>", "<noBreak>", "<wide>", "<square>", "<font>")
"""The tags of characters that are only another form of plainer ones, such as ℃."""
_MATHS = re.findall(
    r"(\S)(\w+)",
    "αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu ξxi πpi ρrho ςvarsigma "
    "σsigma τtau υupsilon φvarphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi "
    "ΩOmega ≤leq ≥geq ≈approx ≠neq ∞infty √surd ∆Delta ∂partial ⋅cdot ′prime ∑Sigma",
)
"""Signs that LaTeX has only in mathematics, each with its command."""
_TEXT_COMMANDS = {
    "\\": "textbackslash",
    "^": "textasciicircum",
    "~": "textasciitilde",
    "<": "textless",
    ">": "textgreater",
    "|": "textbar",
    '"': "textquotedbl",
    "'": "textquotesingle",
    "`": "textasciigrave",
}
_ESCAPES = str.maketrans(
    {sign: "\\" + sign for sign in "#$%&_{}"}
    | {sign: "{" + sign + "}" for sign in "[]*-"}  # after \\ these are options, and in pairs ligatures
    | {sign: f"\\{command}{{}}" for sign, command in _TEXT_COMMANDS.items()}
    | {sign: f"\\ensuremath{{\\{command}}}" for sign, command in _MATHS}
    | {"–": "--", "−": "$-$"}
)


def latex_words(text: str) -> str:
    """Return any text as one line of LaTeX that prints it, and runs none of it as a command."""
    escaped = unicodedata.normalize("NFC", " ".join(text.splitlines())).translate(_ESCAPES)
    parts = []
    for tag, signs in groupby(escaped, _decomposition_tag):
        run = "".join(signs)
        plain = unicodedata.normalize("NFKC", run)
        if tag in _SHIFTED:
            parts.append(f"\\{_SHIFTED[tag]}{{{latex_words(plain)}}}")
        elif tag in _COMPATIBLE and plain != run:
            parts.append(latex_words(plain))
        else:
            parts.append(run)
    return "".join(parts)


def _decomposition_tag(sign: str) -> str:
    tag, _, _ = unicodedata.decomposition(sign).partition(" ")
    return tag


def latex_cell(text: str) -> str:
    """Return a number such as 1.5e-08 as mathematics, and anything else as words."""
    match = _NUMBER.fullmatch(text)
    if not match:
        return latex_words(text)
    if not match["exponent"]:
        return f"${text}$"
    return f"${match['mantissa']} \\times 10^{{{match['sign']}{match['exponent']}}}$"
