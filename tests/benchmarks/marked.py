"""Bundles whose report has its figures marked, for scoring the tracer and fitting its weights.

In each, one Markdown file has its right figures marked ⟦so⟧, or ⟬so⟭ if they are known to be worked out from several
values, and any that have no source in the data ⟪so⟫.
"""

import re
import tarfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

MARKED = re.compile("([⟦⟬⟪])(.*?)[⟧⟭⟫]")
FITTING, HELD_OUT = (Path(__file__).parent / f"reports/{name}.tar.xz" for name in ("fitting", "held-out"))
TEST_REPORTS = Path(__file__).parents[1] / "figures/reports"


def for_each_bundle(work, sources):
    """What `work` gives for each bundle of some folders or archives, on all cores."""
    with TemporaryDirectory() as scratch, ProcessPoolExecutor() as pool:
        for source in filter(Path.is_file, sources):
            with tarfile.open(source) as archive:
                archive.extractall(scratch, filter="data")
        folders = [Path(scratch), *filter(Path.is_dir, sources)]
        return list(pool.map(work, [bundle for folder in folders for bundle in sorted(folder.iterdir())]))


def report_of(bundle):
    (path,) = (path for path in bundle.rglob("*.md") if MARKED.search(path.read_text()))
    return path


def digits(text):
    return re.sub(r"\D", "", text)


def slipped(text, rng):
    """One significant digit changed by two to four, so that no rounding explains it."""
    places = [found.start() for found in re.finditer(r"\d", text)]
    place = rng.choice([at for at in places if digits(text[: at + 1]).strip("0")] or places[-1:])
    digit, step = int(text[place]), rng.randint(2, 4)
    return f"{text[:place]}{digit + step if digit + step < 10 else digit - step}{text[place + 1 :]}"
