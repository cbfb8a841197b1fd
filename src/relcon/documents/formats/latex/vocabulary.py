"""What the commands and environments of LaTeX and its common packages display.

A command that is not listed displays its arguments, so a number is left out only where that is known to be right.
"""

from __future__ import annotations

import re
from functools import cache
from typing import Any


def _by_name(groups: dict[str, str]) -> dict[str, str]:
    return {name: key for key, names in groups.items() for name in names.split()}


# The leading arguments that are not displayed, in the letters of `Stream.drop`.
UNSHOWN_ARGUMENTS = _by_name(
    {
        "o": "toprule midrule bottomrule addlinespace linebreak pagebreak nopagebreak footnotemark printbibliography "
        "hdashline hyperref smash",
        "m": "label vspace hspace phantom hphantom vphantom index bibliography bibliographystyle addbibresource cline "
        "hhline noalign pagestyle thispagestyle pagenumbering hypersetup sisetup geometry lstset tikzset pgfplotsset "
        "setstretch linespread stepcounter refstepcounter nocite includeonly date orcid orcidlink email tag Xhline "
        "hypertarget hyperlink selectlanguage foreignlanguage cdashline arabic roman alph value enlargethispage "
        "adjustbox fontfamily mspace newlength newcounter typeout message markright tnote inst IEEEauthorrefmark "
        "acmDOI acmISBN acmPrice acmYear copyrightyear pacs doi needspace addvspace DeclareGraphicsExtensions",
        "om": "colorbox cellcolor rowcolor columncolor arrayrulecolor rotatebox captionsetup author "
        "affiliation affil address institute todo ccsdesc bibitem setlist fancyhead fancyfoot marginpar SetCell",
        "mm": "setlength addtolength setcounter addtocounter resizebox fontsize markboth fcolorbox numberwithin "
        "settowidth pgfmathsetmacro",
        "omm": "rule colorlet",
        "mo": "scalebox",
        "moo": "raisebox",
        "oo": "makebox framebox",
        "ooom": "parbox",
        "opm": "cmidrule",
        "ommm": "definecolor rowcolors specialrule addcontentsline",
        "mom": "newcolumntype",
        "momo": "newtheorem",
    }
)
ENVIRONMENT_ARGUMENTS = _by_name(
    {
        "om": "tabular longtable supertabular xtabular tblr longtblr NiceTabular array subfigure subtable column",
        "mom": "tabular* tabularx tabulary xltabular",
        "ooom": "minipage",
        "omom": "wrapfigure wraptable",
        "m": "adjustbox multicols spacing alignat alignat* thebibliography otherlanguage",
        "mm": "adjustwidth list CJK CJK*",
    }
)
TABLES = r"(?:long|super|x|xl|Nice)?(?:[Tt]abular[*xy]?|tblr)|longtable\*?|deluxetable\*?"
MATHEMATICS = r"(?:equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|math)\*?"
DRAWINGS = r"tikzpicture|picture|pgfpicture|pspicture|circuitikz|forest|tikzcd"
UNREAD = rf"{DRAWINGS}|thebibliography|references"
CODE = r"algorithmic|alltt"
REFERENCES = r"(?:[cCv]|eq|auto|page|name|sub)?ref|[cC]refrange"
CITATIONS = r"[A-Za-z]{0,6}[cC]ite[A-Za-z]{0,8}"
HEADINGS = {"part": 1, "chapter": 1, "section": 2, "subsection": 3, "subsubsection": 4, "paragraph": 5, "frametitle": 3}
LENGTH = (
    r"[-+]? ?(?:\d*[.,]?\d+\.? ?(?:pt|em|ex|cm|mm|in|bp|pc|mu|fill?)\b|[\d.]* ?\\[a-z]*(?:width|height|skip|sep)\b)"
)
# These take no setting, so a `12 mm` after one is text.
STYLES = (
    r"text(?:bf|it|rm|sf|sc|sl|up|normal)|emph|u(?:nder)?line|[mf]box|hl|bf|it|em|sc|rm|sf|[a-z]+(?:series|shape|family)"
    r"|(?:normal|footnote|script)size|small|tiny|(?i:large|huge)|centering|noindent|hline"
)
_ONLY_LAYOUT = (
    r"\W|(?:new|clear(?:double)?)page|(?:small|med|big)skip|ragged(?:left|right)|[hv]fill|appendix|tableofcontents"
    r"|[Bb]igg?[lr]?|(?:display|text|script)style|math[a-z]{2,4}|boldsymbol|bm|operatorname|no(?:number|tag)|protect"
    r"|(?:text|line|column)width|tabcolsep|arraystretch|end(?:first|last)?(?:head|foot)|(?:begin|end)group"
)

# Files of a TeX distribution, which a document names and its bundle need not hold.
DISTRIBUTED = (
    r"example-(?:image|grid)[\w-]*|glyphtounicode|epsf|psfig|xy|xypic|pdfcolor|amssym|insbox|pictex|.*\.(?:def|fd)"
)

ACCENTS = dict(
    zip("`'^~=u.\"rHvck", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True)
)
_SIGNS = {
    **{name: name for name in "%$&#_{}"},
    **dict.fromkeys((",", "thinspace"), "\u2009"),
    **dict.fromkeys((" ", "\n", "\t", ";", ":", "space", "enspace"), " "),
    **dict.fromkeys(("quad", "qquad", "hfill", "and"), "\t"),
    **dict.fromkeys(("!", "-", "/", "@", "relax", "left", "right", "today", "maketitle"), ""),
    **dict.fromkeys(("sim", "textasciitilde", "texttildelow"), "~"),
    **dict.fromkeys(("euro", "EUR", "texteuro"), "€"),
    **dict.fromkeys(("degree", "textdegree"), "°"),
    **dict.fromkeys(("checkmark", "cmark"), "✓"),
    "textminus": "−",
    "pounds": "£",
    "textpm": "±",
    "ast": "*",
    "le": "≤",
    "ge": "≥",
    "lt": "<",
    "gt": ">",
    "textless": "<",
    "textgreater": ">",
    "cdot": "·",
    "to": "→",
    "textpercent": "%",
    "odot": "⊙",
    "sqrt": "√",
}
_PREFIXES = "pico:p nano:n micro:μ milli:m centi:c deci:d kilo:k mega:M giga:G tera:T kibi:Ki mebi:Mi gibi:Gi"
_UNITS = (
    "percent:% meter:m metre:m second:s gram:g kilogram:kg kelvin:K mole:mol ampere:A hertz:Hz newton:N pascal:Pa "
    "joule:J watt:W volt:V ohm:Ω tesla:T farad:F liter:L litre:L hour:h minute:min degreeCelsius:°C celsius:°C "
    "degree:° electronvolt:eV byte:B decibel:dB angstrom:Å tonne:t per:/ squared:² cubed:³"
)
SIUNITX = dict(pair.split(":") for pair in f"{_PREFIXES} {_UNITS}".split())


@cache
def symbol(name: str) -> str | None:
    """The characters that a command without arguments stands for."""
    if name in _SIGNS:
        return _SIGNS[name]
    spec = _symbols().get_macro_spec(name)
    shown = spec and spec.simplify_repl
    return shown if isinstance(shown, str) and shown and not re.search(r"[%\d\n]", shown) else None


def is_standard(name: str) -> bool:
    """Whether a command is known to print no number of its own."""
    return _symbols().get_macro_spec(name) is not None or re.fullmatch(_ONLY_LAYOUT, name) is not None


@cache
def _symbols() -> Any:
    from pylatexenc.latex2text import get_default_latex_context_db

    return get_default_latex_context_db()
