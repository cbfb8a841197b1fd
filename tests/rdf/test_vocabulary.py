import re

from support.examples import MISSION, dishonest_release
from support.vocabulary_page import PAGE, vocabulary_page

from relcon import check
from relcon.rdf.export import serialize


def test_the_page_is_up_to_date():
    assert PAGE.read_text("utf-8") == vocabulary_page(), "run python tests/support/vocabulary_page.py"


def test_every_term_of_an_export_is_on_the_page(tmp_path):
    text = b"".join(
        b"".join(serialize(check(path), "nquads")) for path in (MISSION, dishonest_release(tmp_path / "lie"))
    )
    used = set(re.findall(r"<https://w3id.org/relcon#(\w+)>", text.decode()))
    listed = set(re.findall(r"^(?:### |\| `(?:rc:)?)(\w+)", vocabulary_page(), re.MULTILINE))
    assert len(used) > 100
    assert used <= listed
