"""Our envelopes in other people's verifiers, and theirs in ours."""

import json
from hashlib import sha256

import pytest
from cryptography.hazmat.primitives.serialization import load_pem_private_key, load_pem_public_key
from google.protobuf.json_format import Parse
from in_toto_attestation.v1 import statement_pb2
from in_toto_attestation.v1.statement import Statement
from securesystemslib.dsse import Envelope
from securesystemslib.exceptions import VerificationError
from securesystemslib.signer import CryptoSigner, SSlibKey
from support.signing import SEAL, contents, run_program

from relcon.api import lifecycle


@pytest.mark.parametrize("algorithm", ["ed25519", "ecdsa-p256"])
def test_securesystemslib_verifies_our_envelopes(desk, algorithm):
    key_id = lifecycle.keygen(desk.root / "key", algorithm=algorithm)
    key = SSlibKey.from_crypto(load_pem_public_key((desk.root / "key.pub").read_bytes()), keyid=key_id)
    desk.freeze("key")
    for path in (desk.bundle / SEAL, desk.approve("key")):
        envelope = Envelope.from_dict(json.loads(path.read_bytes()))
        assert list(envelope.verify([key], 1)) == [key_id]
        envelope.payload += b" "
        with pytest.raises(VerificationError):
            envelope.verify([key], 1)


def test_we_verify_a_signature_by_securesystemslib(desk):
    desk.freeze("stranger")
    envelope = Envelope.from_dict(json.loads((desk.bundle / SEAL).read_bytes()))
    assert not desk.verify().publishable
    envelope.sign(CryptoSigner(load_pem_private_key((desk.root / "ci").read_bytes(), None)))
    desk.write(SEAL, json.dumps(envelope.to_dict()))
    assert desk.verify().publishable


def test_the_in_toto_bindings_parse_our_statements(desk):
    digests = {path: sha256(data).hexdigest() for path, data in contents(desk.bundle).items()}
    desk.freeze()
    for path, subjects in (
        (desk.bundle / SEAL, digests),
        (desk.approve(artifact="report"), {"artifact:report": digests["report.md"]}),
    ):
        message = Parse(Envelope.from_dict(json.loads(path.read_bytes())).payload, statement_pb2.Statement())
        Statement.copy_from_pb(message).validate()
        assert {subject.name: subject.digest["sha256"] for subject in message.subject} == subjects


def test_a_release_is_frozen_and_verified_with_an_openssh_key_written_into_the_trust_file(desk):
    run_program("ssh-keygen", "-q", "-t", "ed25519", "-N", "secret", "-a", "1", "-f", desk.root / "ssh")
    desk.freeze("ssh", passphrase="secret")
    line = (desk.root / "ssh.pub").read_text()
    desk.trust.write_text(f"relcon: 1\nsigners:\n  - id: ci\n    roles: [releaser]\n    key: {line}")
    assert desk.verify().publishable
