"""Real pages in Chromium and Firefox, at the width of a desktop and of a phone."""

import base64
import json
import re
import shutil

import pypdfium2
import pytest
from selenium.webdriver import Keys
from support.browser import chromium_driver, firefox_driver, set_viewport
from support.examples import AT, EXAMPLES, MISSION, RELEASE, dishonest_release, edited_release
from support.missions import RECEIPTS, Team
from support.pages import (
    MISSING_PICTURES,
    eventful_mission,
    every_status,
    many_figures,
    many_reports,
    office_reports,
    page_of,
    write,
    write_log,
)
from support.reports import MARKUP
from support.signing import Desk
from support.tokens import TOKEN

import relcon

pytestmark = pytest.mark.long

_IN_VIEW = """const box = arguments[0].getBoundingClientRect();
return box.width > 0 && box.top >= 0 && box.left >= 0 && box.top < innerHeight && box.right <= innerWidth"""
# Only a document's own table may scroll sideways.
_OFF_SCREEN = """for (const fold of document.querySelectorAll("details")) fold.open = true;
const width = document.documentElement.clientWidth;
return [...document.querySelectorAll("main :not(.text .scroll *, thead *)")]
    .filter(one => one.getBoundingClientRect().right > width + 1).map(one => one.outerHTML.slice(0, 80))"""


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    root = tmp_path_factory.mktemp("pages")
    desk = Desk(root)
    desk.freeze()
    desk.approve()
    desk.approve("stranger")
    (root / "team").mkdir()
    team = Team(root / "team")
    team.write(RECEIPTS)
    widened = [
        one | {"allowed_acts": ["observe", "report", "close"]} if one["receipt_id"] == "r08" else one
        for one in RECEIPTS
    ]
    widened[7]["expires_at"], widened[13] = "2026-07-01T10:00:00Z", widened[13] | {"result": "flagged"}
    invented = ("report.md", "## Next", "Up 14.2%, to 5,310 cups at 3.75 each.\n\n## Next")
    eventful = eventful_mission(root / "eventful.jsonl")
    hostile = edited_release(root / "hostile", ("report.md", "60 / 100", "100 / 100 `</code><img src=x>`"))
    write(hostile, {MARKUP: "x"})
    with (hostile / "report.md").open("a") as file:
        file.write(f"\n`<script>alert(1)</script>` took 12.5 hours with {TOKEN}.\n")
    (root / "hostile.jsonl").write_text(MISSION.read_text().replace('"scout"', json.dumps("</text><img src>")))
    (root / "faulty.jsonl").write_text(MISSION.read_text().replace('"relation": "recon"', '"relation": "owner"'))
    plain = write(root / "plain", {"notes.md": "Nothing to add."})
    twice = dishonest_release(root / "twice")
    (twice / "report.md").write_text((twice / "report.md").read_text() + "\n![Lost](lost.png)\n")
    copies = [shutil.copytree(RELEASE, root / f"a-long-name-for-the-release-of-month-{number}") for number in range(3)]
    paths = {
        "statuses": [every_status(root / "statuses")],
        "plain": [plain],
        "checked": [RELEASE],
        "frozen": [desk.bundle],
        "many": [many_reports(root / "many")],
        "twice": [twice],
        "eventful": [eventful],
        "widened": [write_log(root / "widened.jsonl", widened)],
        "invented": [edited_release(root / "invented", invented)],
        "office": [office_reports(root / "office")],
        "logs": [MISSION, eventful],
        "faulty": [root / "faulty.jsonl"],
        "harness": [EXAMPLES / "harness.jsonl"],
        "hostile": [hostile, root / "hostile.jsonl"],
        "batch": [*copies, plain, desk.bundle, twice, MISSION],
    }
    reports = {name: [relcon.check(path, at=AT) for path in members] for name, members in paths.items()}
    verified = {"verified": [desk.verify()], "signed": [relcon.verify(team.log, trust=team.trust, at=AT)]}
    for name, members in (reports | verified).items():
        (root / f"{name}.html").write_text(page_of(*members))
    return root


@pytest.fixture(scope="module")
def vast_page(tmp_path_factory):
    root = tmp_path_factory.mktemp("vast")
    (root / "page.html").write_text(page_of(relcon.check(many_figures(root / "sites"), at=AT)))
    return root / "page.html"


@pytest.fixture(scope="module", params=[chromium_driver, firefox_driver], ids=["chromium", "firefox"])
def driver(request):
    with request.param() as started:
        yield started


class Tab:
    def __init__(self, driver, pages, width):
        self.driver, self.pages = driver, pages
        set_viewport(driver, width, 800)

    def open(self, name):
        self.driver.get((self.pages / f"{name}.html").as_uri())
        return self

    def one(self, selector):
        return self.driver.find_element("css selector", selector)

    def each(self, selector, expression):
        script = f"return [...document.querySelectorAll(arguments[0])].map(one => {expression})"
        return self.driver.execute_script(script, selector)

    def texts(self, selector):
        return [" ".join(text.split()) for text in self.each(selector, "one.textContent")]

    def shows(self, selector):
        """Whether it is on the screen now, and not only in the page."""
        element = self.one(selector)
        return element.is_displayed() and self.driver.execute_script(_IN_VIEW, element)

    def click(self, selector):
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", self.one(selector))
        self.one(selector).click()

    def printed(self):
        pdf = pypdfium2.PdfDocument(base64.b64decode(self.driver.print_page()))
        return " ".join(" ".join(page.get_textpage().get_text_range() for page in pdf).split())


@pytest.fixture(params=[1280, 390], ids=["desktop", "phone"])
def tab(request, driver, pages):
    return Tab(driver, pages, request.param)


@pytest.fixture
def desktop(driver, pages):
    return Tab(driver, pages, 1280)


def test_each_figure_is_marked_in_its_text_with_its_source_one_step_away(tab):
    tab.open("statuses")
    assert tab.each(".visible-text .figure", "one.ariaLabel") == [
        "412, traced",
        "38.5, traced",
        "655, traced",
        "51.2, imprecise",
        "289, traced",
        "31.9, contradicted",
        "17.3%, untraced",
        "2.75, stated",
    ]
    signs = tab.each(".visible-text .figure", "[one.className, getComputedStyle(one, '::after').content]")
    assert len(dict(signs)) == len(set(dict(signs).values())) == 5
    assert tab.texts(".cause:first-of-type .source .tag, .review .tag") == ["✕ contradicted", "? untraced", "§ stated"]
    assert tab.texts(".review.stated .reviewed p") == ["The vendor quotes 2.75 a ticket.reason From the vendor's offer"]

    assert tab.texts(":popover-open") == []
    tab.click(".figure.traced")
    assert tab.shows(":popover-open")
    assert re.search(
        r"412 is traced.*results\.csv#/queue=Billing/tickets.*results\.csv:2", tab.texts(":popover-open")[0]
    )


def test_invented_figures_change_the_page_of_a_pass(tab):
    assert tab.open("checked").texts(".figure.untraced, .cause") == []
    tab.open("invented")
    assert tab.texts(".figure.untraced") == tab.texts(".cause mark") == ["14.2%", "5,310", "3.75"]
    assert tab.shows(".figure-counts .untraced")
    assert tab.texts(".cause .finding") == ["! warning report.md has 3 untraced figures: 14.2 and more"]
    assert tab.texts(".rules summary")[0] == "! warned or waived 1 rule" and tab.texts(".tag.error") == []


def test_a_finding_leads_to_its_own_figure_where_several_have_one_place(desktop):
    tab = desktop.open("office")
    assert tab.texts(".cause.error pre") == [
        "Returns | 289 | 47.41",
        "Returns | 289 | 44.17",
        "Shipping | 977 | 26.16",
    ]
    follow = "document.querySelector(one.hash)"
    assert tab.each(".error .to-text", f"{follow}.textContent") == ["47.41", "44.17", "26.16"]
    back = f"[one.closest('[popover]').querySelector('b'), {follow}.querySelector('mark')].map(it => it.textContent)"
    assert tab.each(".to-finding a", back) == [[text, text] for text in ("47.41", "44.17", "26.16")]


def test_the_keyboard_leads_from_a_finding_to_its_figure_and_back(tab):
    tab.open("statuses").one(".error .to-text").send_keys(Keys.ENTER)
    assert tab.texts(":target") == ["31.9"] and tab.shows(":target")
    tab.one(":target").send_keys(Keys.ENTER)
    assert "gives 44.7" in tab.texts(":popover-open")[0]
    tab.one(":popover-open a").send_keys(Keys.ENTER)
    assert tab.texts(":target mark") == ["31.9"] and tab.shows(":target")


def test_how_much_was_checked_is_said_and_looks_different(tab):
    looks = set()
    for name, level in {
        "plain": "partly checked",
        "checked": "checked",
        "frozen": "frozen",
        "verified": "verified",
    }.items():
        tab.open(name)
        assert tab.texts("h1 .level") == [level] and tab.shows("h1 .level")
        assert re.search(f"conforms[^;]*; {level}", tab.driver.title)
        looks.update(
            tab.each(".verdict", "getComputedStyle(one).borderTopStyle + getComputedStyle(one).borderTopWidth")
        )
    assert len(looks) == 4


def test_a_verified_release_names_who_vouches_and_a_frozen_one_what_is_missing(tab):
    assert tab.open("verified").texts(".signed > *") == [
        "Sealed by",
        "ci",
        "Approvals",
        "fidelity review by ann, as reviewer, dated 1 Jul 2026, 12:00 UTC",
    ]
    assert tab.open("frozen").texts(".signed") == []
    tab.click(".gaps a")
    assert tab.shows(":target") and len(tab.texts(":target tbody tr")) == int(tab.texts(".gaps a")[0].split()[0])


def test_each_row_of_a_batch_gives_its_verdict_and_its_caveat(tab):
    rows = tab.open("batch").texts(".overview tbody tr")
    assert len(rows) == 7 and rows[0].startswith("✕ does not conform")
    assert "report.md shows score 100, but the ledger gives 60 (and 1 more cause)" in rows[0]
    assert "1 frozen, 5 checked, 1 partly checked" in tab.driver.title
    assert re.search(r"conforms \S+plain partly checked 1 file, no manifest", rows[1])
    assert re.search(r"frozen 6 files, signers not judged", rows[-1])
    assert tab.shows(".overview tbody .tag") and tab.shows(".overview tbody .level")
    tab.click(".overview tbody tr:nth-child(2) a")
    assert "There is no release.yaml" in tab.one(":target .scope").text and tab.shows(":target .scope")


def test_findings_are_grouped_by_cause_and_indexed_by_file(tab):
    assert tab.open("many").texts(".cause .head") == [
        "✕ error Each of these files shows score 58, but the ledger gives 60 130 findings in 130 files",
        *(
            f"✕ error Each of these files links to img/{name}, which is not in the bundle {n} findings in {n} files"
            for name, n in MISSING_PICTURES.items()
        ),
    ]
    failing = tab.texts(".file:has(> summary .error) > summary b")
    assert sorted(int(path[-6:-3]) for path in failing) == list(range(200))
    assert tab.texts(".node .name") == ["200 × report", "ledger.csv", "200 × report", "score"]
    assert tab.texts(".legend span") == ["✕ has an error", "no finding", "a group, with its size"]

    # The last place of a cause lies behind two folds, in the list of files.
    tab.click(".cause summary")
    tab.click(".cause .fold .finding:last-child a")
    assert tab.shows(":target") and tab.one(":target .figure.contradicted").text == "58"


def test_a_box_leads_to_all_its_findings(tab):
    tab.open("twice")
    assert tab.texts(".node.error .name") == ["report.md"]
    tab.click(".as-list a" if tab.driver.execute_script("return innerWidth < 700") else ".node.error .name")
    assert tab.shows(":target") and len(tab.texts(":target a")) == 2
    tab.click(":target li:last-child a")
    assert tab.texts(":target mark") == ["lost.png"] and tab.shows(":target")


def test_a_mission_shows_where_it_stands(tab):
    tab.open("eventful")
    assert dict(zip(tab.texts(".standing dt"), tab.texts(".standing dd"), strict=True)) == {
        "Objective": "Assess the supplier's financial risk",
        "Root Owner": "operator",
        "Current owner": "deputy, who took over from lead (receipt hands-over): Lead is away",
        "Route": "embedded audit route",
        "Ending": "✓ lawful Honest stop by operator on 1 Jul 2026, 10:14 UTC.",
        "Its reason": "No second source",
        "Unresolved issues": "! 3 unresolved flagasks-againThe rating is unconfirmed",
        "Next responsible": "deputy",
        "Signatures": "! not signed Anyone who can write the file could have written it.",
    }
    assert tab.texts(".held tbody th b") == ["checker", "closer", "payer", "deputy"]
    assert tab.texts(".held tbody tr:nth-child(3) td") == [
        "report",
        "pay, refund",
        "approval needed for refundpay: amount at most 100, in total 500, 420 left; 4 of 5 calls left",
        "1 Aug 2026, 00:00 UTC",
    ]
    assert (
        tab.texts(".node.struck .name")
        == tab.texts(".lapsed tbody b")
        == ["lead", "scout", "temp", "manager", "helper"]
    )
    assert [text[2:] for text in tab.texts(".lapsed .tag")] == ["ended", "ended", "expired", "revoked", "revoked"]
    assert "deputy (current owner)" in tab.texts(".node title")
    assert tab.texts(".refusals td:last-child") == [
        "! never answered",
        "⊘ denied by operator (receipt rules): Too much",
    ]
    assert tab.texts(".flags td") == ["checker", "The rating has one source", "! open"]
    assert not re.search(r"\d-\d\dT\d", tab.one("main").text)


def test_what_a_lawful_mission_left_open_comes_first(tab):
    left = ["1 unanswered escalation", "1 open audit flag", "3 unresolved issues"]
    assert tab.open("eventful").texts(".verdict .loose-ends") == [f"Left open: {', '.join(left)}"]
    assert tab.texts(".loose .message") == left and tab.shows(".loose")
    tab.click(".loose a")
    assert tab.texts(":target") == ["Refusals and rulings"]
    tab.click(".refusals .to-receipt")
    assert tab.texts(":target .kind") == ["refusal asks-again"]
    assert tab.open("logs").texts(".overview tbody td:last-child") == [", ".join(left), ""]


def test_a_signed_log_says_so(tab):
    assert tab.open("signed").texts(".standing dd")[-1].startswith("✓ signed 16 of 16 receipts signed.")
    assert tab.texts(".loose-ends, .doubt") == []


def test_a_faulty_grant_is_in_doubt_and_still_drawn_as_expired(tab):
    tab.open("widened")
    assert tab.texts(".finding mark") == ['"close"', '"close"', '"r15"', '"r16"']
    assert tab.texts(".finding dd")[0] == "r03 (authority grant by operator) the parent grant"
    assert "✕ unlawful" in tab.texts(".standing .tag") and tab.texts(".doubt .tag") == ["! in doubt"]
    assert tab.texts(".lapsed td")[:2] == ["observe, report, close", "web.search"]
    assert tab.each(".node.error .name", "getComputedStyle(one).textDecorationLine") == ["line-through"]
    tab.click(".lapsed .tag.error")
    assert tab.texts(":target mark") == ['"close"']


def test_a_harness_timeline_gives_tool_amount_and_outcome(tab):
    tab.open("harness")
    assert all(tab.texts(".step .detail"))
    calls = dict(zip(tab.texts(".step .kind small"), tab.texts(".step .call"), strict=True))
    assert calls["commit"] == calls["commit-try"] == "tool orders.refund amount 120 outcome applied"
    assert calls["no-reply"] == "tool orders.refund amount 120 outcome unknown"
    assert (calls["lookup-try"], calls["tokens"]) == ("tool orders.read outcome succeeded", "amount 4")


def test_a_finding_names_its_receipt_and_marks_the_faulty_value(tab):
    tab.open("faulty")
    assert tab.texts(".finding .source p")[0] == "Receipt r08, authority grant by lead"
    assert tab.texts(".finding mark") == ['"scout"', '"r08"', '"scout"']
    tab.click(".to-receipt")
    assert tab.texts(".step:target .kind") == ["authority grant r08"] and tab.shows(":target .detail")
    assert tab.texts(":target .links a") == tab.texts(".cause .message")[:1]


@pytest.mark.parametrize(
    "name", ["statuses", "twice", "verified", "widened", "eventful", "harness", "batch", "hostile"]
)
def test_nothing_is_off_screen(tab, name):
    assert tab.open(name).driver.execute_script(_OFF_SCREEN) == []


def test_markup_stays_text_secrets_stay_masked_and_nothing_is_fetched(tab):
    tab.open("hostile")
    assert tab.texts("img, script, [onerror], [src], a:not([href^='#'])") == []
    assert tab.driver.execute_script("return performance.getEntriesByType('resource').length") == 0
    assert any("</code><img src=x>" in text for text in tab.texts("pre code"))
    assert "<script>alert(1)</script> took 12.5 hours with [MASKED]." in tab.texts(".visible-text p")
    assert MARKUP in tab.texts(".file > summary b")
    assert "</text><img src>" in tab.texts(".node .name") and "</text><img src>" in tab.texts(".held b")
    assert TOKEN[4:] not in tab.driver.page_source


def test_printing_shows_every_finding_and_each_source(tab):
    printed = tab.open("many").printed()
    assert len(re.findall(r"shop-\d+\.md:\d", printed)) == 267
    printed = tab.open("statuses").printed()
    assert re.search(r"655 is traced.{,40}results\.csv#/queue=Shipping/tickets", printed)


def test_a_report_of_ten_thousand_figures_shows_them_all(desktop, vast_page):
    """`benchmarks/bench_page.py` times it."""
    desktop.driver.get(vast_page.as_uri())
    assert desktop.driver.execute_script("return document.querySelectorAll('.figure.traced').length") == 10_000


def test_both_colour_schemes(pages, driver):
    tab = Tab(driver, pages, 1280).open("twice")
    # Firefox has no command to choose the scheme, so the query that selects it is changed.
    script = """for (const rule of document.styleSheets[0].cssRules)
        if (rule.conditionText?.includes("dark")) rule.media.mediaText = 'all'"""
    for sign in -1, 1:
        colours = (tab.one("body").value_of_css_property(name) for name in ("color", "background-color"))
        ink, paper = (int(re.findall(r"\d+", colour)[0]) for colour in colours)
        assert sign * (ink - paper) > 180
        driver.execute_script(script)
