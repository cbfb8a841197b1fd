import base64

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from relcon.model.limits import LIMITS
from relcon.trust.dsse import Envelope, MalformedError, Signature, decode_base64, pae
from relcon.trust.keys import generate_key

FIRST, SECOND = generate_key(), generate_key("ecdsa-p256")
KEYS = [FIRST.public, SECOND.public]


def test_both_type_and_payload_are_signed():
    assert pae("té", b"a b") == "DSSEv1 3 té 3 a b".encode()
    envelope = Envelope("a", b"payload").signed_by([FIRST])
    assert envelope.signing_keys(KEYS) == [FIRST.public]
    assert envelope._replace(payload_type="b").signing_keys(KEYS) == [None]
    assert envelope._replace(payload=b"other").signing_keys(KEYS) == [None]


@pytest.mark.parametrize("hint", ["", "nonsense", FIRST.public.id], ids=["empty", "nonsense", "another key's"])
def test_the_key_id_is_only_a_hint(hint):
    envelope = Envelope("a", b"payload").signed_by([SECOND])
    hinted = envelope._replace(signatures=(Signature(hint, envelope.signatures[0].sig),))
    assert hinted.signing_keys(KEYS) == [SECOND.public]
    assert hinted.signing_keys([FIRST.public]) == [None]


def test_signing_again_keeps_one_signature_for_each_key():
    envelope = Envelope("a", b"payload").signed_by([FIRST, FIRST]).signed_by([SECOND]).signed_by([FIRST])
    assert sorted(key.id for key in envelope.signing_keys(KEYS)) == sorted(key.id for key in KEYS)


@pytest.mark.parametrize("entry", [None, {}, {"sig": 5}, {"keyid": [], "sig": "!"}])
def test_an_unreadable_signature_takes_nothing_from_the_others(entry):
    document = Envelope("a", b"payload").signed_by([FIRST]).to_json()
    document["signatures"].append(entry)
    assert Envelope.from_json(document).signing_keys(KEYS) == [FIRST.public, None]


@pytest.mark.parametrize(
    "document",
    [
        [],
        {"payloadType": "a", "payload": "YQ=="},
        {"payloadType": "a", "payload": "Y Q==", "signatures": []},
        {"payloadType": "a", "payload": "YR==", "signatures": []},
        {"payloadType": "a", "payload": "é", "signatures": []},
        {"payloadType": "a", "payload": "YQ==", "signatures": [{}] * (LIMITS.signatures + 1)},
    ],
)
def test_a_malformed_envelope_is_refused(document):
    with pytest.raises(MalformedError):
        Envelope.from_json(document)


@settings(derandomize=True)
@given(st.binary())
def test_both_alphabets_decode_with_or_without_padding(data):
    for text in (base64.b64encode(data).decode(), base64.urlsafe_b64encode(data).decode()):
        assert decode_base64(text) == decode_base64(text.rstrip("=")) == data
