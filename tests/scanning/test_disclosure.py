import io

import pytest
from support.hiding import SECRET

from relcon.model.errors import InputError
from relcon.scanning.disclosure import Scanner, mask

KEY = "-----BEGIN RSA PRIVATE" + " KEY-----\nMIIEowIBAAKCAQEAx9f2\nq8Zr1w==\n-----END RSA PRIVATE KEY-----"
ALL = Scanner(("credential", "email", "phone", "ip"), {"case": r"案件-\d+"})


@pytest.mark.parametrize(
    ("template", "secret", "category"),
    [
        ("{}", KEY, "credential"),
        ('"key": "{}"', KEY.replace("\n", "\\n"), "credential"),
        ("use {} here", SECRET, "credential"),
        ("id {}", "AKIA" + "Q7ZP2M4X9TB1LK3D", "credential"),
        ("{}", "sk-proj-" + "Ab3dE6gH9jK2mN5pQ8sT", "credential"),
        ("postgres://app:{}@db.example.org/x", "t0psecret", "credential"),
        ("secret: https://app:{}@example.org", "t0psecret", "credential"),
        ("Password: {}", "hunter22", "credential"),
        ("DB_PASSWORD={}", "correcthorse", "credential"),
        ('"client_secret": "{}"', "plainletters", "credential"),
        ("Authorization: Bearer {}", "f3a9c1d07b2e4a68b5d2", "credential"),
        ('["password = \\"{}\\"\\n"]', "hunter22", "credential"),
        ("export CI_TOKEN={}", "f3a9c1d07b2e4a68b5d2c7e9", "credential"),
        ("postgres://admin:{}@db.example.org", "admin", "credential"),
        ("write to {}.", "first.last+x@example.co.uk", "email"),
        ("call {} now", "+44 20 7946 0958", "phone"),
        ("call {}", "(202) 555-0143", "phone"),
        ("a,{},b", "202-555-0143", "phone"),
        ("at {}:80", "192.0.2.17", "ip"),
        ("at {}", "2001:db8::17", "ip"),
        ("见{}。", "案件-17", "case"),
    ],
)
def test_found_located_and_masked(template, secret, category):
    text = "é\n" + template.format(secret)
    [found] = ALL.scan(text.encode(), "notes")
    assert (found.category, *found.location[1:3]) == (category, 2, template.index("{}") + 1)
    assert secret not in repr(found)
    masked = ALL.mask(text)
    assert masked == "é\n" + template.format(f"[{category.upper()}]")
    assert ALL.scan(masked.encode(), "notes") == []


@pytest.mark.parametrize(
    "text",
    [
        "Password: required. The secret: patience, always.",
        "password = os.environ['DB_PASSWORD']; api_key = settings.api_key",
        'password: ${DB_PASSWORD}\napi_key: "<your key>"\nsecret: "********"',
        "https://user:password@localhost and https://example.org:8080/a@b",
        "AWS_SECRET_ACCESS_KEY=wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY",
        'postgres://postgres:postgres@localhost, api_key="REPLACE_ME", API_KEY=paste-it-here, secret="test-secret-key"',
        'EOS_TOKEN="endoftextendoftextendoftext"',
        "A key starts with -----BEGIN PRIVATE KEY----- and ends likewise.",
        "risk-assessment-of-the-2026-market and sk-learn-is-a-library-for-2026",
        "sha256: 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08",
        "13800000000.0, 0.13800138000, +1.23456789012, 2026-07-01 12:30:45, 1 234 567 890",
        "version 1.2.3.4, 1.2.3.4.5, 999.1.1.1, logo@2x.png, git@example.org:a/b",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert ALL.scan(text.encode(), "notes.txt") == []


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("r.md", f"a\n<!-- {SECRET} -->".encode()),
        ("r.md", ("a\n" + SECRET.replace("_", "\\_")).encode()),
        ("r.md", b"a\n**Password:** hunter22"),
        ("r.md", f"a\n`{SECRET}`".encode()),
        ("r.html", f"a\n{SECRET[:9]}<b>{SECRET[9:]}</b>".encode()),
        (".env", f"a\r\n{SECRET}".encode("utf-16")),
        ("broken.json", f"é\n{SECRET}".encode("cp1252")),
    ],
)
def test_however_it_is_written(name, data):
    assert [found.location.line for found in Scanner().scan(data, name)] == [2]


def test_only_the_categories_asked_for_and_no_binaries():
    assert mask("a@example.org") == "a@example.org"
    assert Scanner().scan(bytes(range(32)) + SECRET.encode(), "a.bin") == []


def test_masking_keeps_every_other_byte():
    assert Scanner().mask_bytes(b"\xe9\r\n" + SECRET.encode()) == b"\xe9\r\n[CREDENTIAL]"
    assert Scanner().mask_bytes(SECRET.encode("utf-16")) == "[CREDENTIAL]".encode("utf-16")


def test_a_stream_counts_lines_across_chunks():
    stream = io.BytesIO((b"a" * 99 + b"\n") * 200_000 + SECRET.encode())
    assert [found.location.line for found in Scanner().scan_stream(stream, "big.log")] == [200_001]


def test_a_policy_pattern_cannot_hang_the_scan():
    assert Scanner([], {"slow": "(a+)+$"}).scan(b"a" * 100_000 + b"!", "a.txt") == []


@pytest.mark.parametrize("pattern", ["(", "(?<=a)b", "a*"])
def test_a_bad_pattern_is_named(pattern):
    with pytest.raises(InputError, match="`own`"):
        Scanner([], {"own": pattern})


def test_a_token_of_the_exact_form_counts_whatever_it_spells():
    assert [found.category for found in Scanner().scan(b"id AKIA" + b"IOSFODNN7EXAMPLE", "notes.txt")] == ["credential"]
