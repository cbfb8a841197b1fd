import re

from support.examples import run_relcon

import relcon
from relcon.release.drafting.draft import draft_manifest

DATA = """\
source,label,parameter,q05,q50,mean
K2_18,K2 18,mass_msun,11.2544,14.7712195,14.7799
K2_18,K2 18,spin,0.72492,0.83636,0.82928
K2_18,K2 18,correlation,,,0.88454
HD_7,HD 7,mass_msun,37270266.7,106263531.2,119836111.7
HD_7,HD 7,spin,0.88979,0.93584,0.93259
"""
REPORT = r"""# Masses

## Summary

| Source | Parameter | 5% | Median |
|---|---|--:|--:|
| K2 18 | \(M\) | 11.25 | 14.77 |
| K2 18 | \(a_*\) | 0.725 | 0.836 |
| HD 7 | \(M\) | \(3.73\times10^7\) | \(1.06\times10^8\) |
| HD 7 | \(a_*\) | 0.890 | 0.936 |

The correlation is 0.88.

## Costs

| Item | Hours |
|---|---|
| Fitting | 7 |
"""


def accept_suggestions(folder):
    manifest = folder / "release.yaml"
    manifest.write_text(re.sub(r"(?m)^( *)# ", r"\1", manifest.read_text("utf-8")), "utf-8")


def test_the_draft_conforms_and_its_suggestions_catch_the_headline_fault(study, faults):
    (study / "release.yaml").unlink()
    assert run_relcon("init", study).returncode == 0
    assert faults(study) == set()
    accept_suggestions(study)
    assert faults(study) == set()
    (study / "report.md").write_text("Score: 100")
    assert faults(study) == {("SIP_RC_ARTIFACT_CONTRADICTION", "report")}


def test_a_table_is_found_under_other_names_and_then_checked_cell_by_cell(bundle):
    folder = bundle({"out/summary.csv": DATA, "report.md": REPORT})
    assert draft_manifest(str(folder)).suggestions == 2
    accept_suggestions(folder)
    assert relcon.check(folder).findings == []
    for right, wrong in [("14.77", "14.78"), ("0.936", "0.836"), ("1.06", "1.60"), ("0.88.", "0.89."), ("(M", "(a_*")]:
        (folder / "report.md").write_text(REPORT.replace(right, wrong, 1))
        assert {one.code for one in relcon.check(folder).findings} == {"SIP_RC_ARTIFACT_CONTRADICTION"}, wrong


def test_awkward_names_survive_the_draft(bundle, faults):
    names = [
        "no",
        "1.10",
        "a: b #c.txt",
        " 图 %20.md",
        "x/data.csv",
        "y/data.csv",
        "x-data.csv",
        "---",
        "[a].json",
        "a\nb",
    ]
    folder = bundle({name: f"{number}\n" for number, name in enumerate(names)})
    assert draft_manifest(str(folder)).artifacts == len(names)
    assert faults(folder) == set()


def test_a_manifest_is_never_overwritten(study):
    (study / "release.yaml").rename(study / "release.yml")
    before = sorted(study.iterdir())
    run = run_relcon("init", study)
    assert (run.returncode, sorted(study.iterdir())) == (2, before)
    assert "already exists" in run.stderr


def test_a_link_in_the_manifests_place_is_not_written_through(bundle, tmp_path):
    folder = bundle({"a.txt": "a"})
    (folder / "release.yaml").symlink_to(tmp_path / "elsewhere.yaml")
    assert run_relcon("init", folder).returncode == 2
    assert not (tmp_path / "elsewhere.yaml").exists()
