"""DSSE envelopes: a typed payload and its signatures. Nothing here reads a file or loads a key."""

from __future__ import annotations

from binascii import a2b_base64, b2a_base64
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from relcon.model.limits import LIMITS

if TYPE_CHECKING:
    from relcon.trust.keys import PrivateKey, PublicKey


class MalformedError(ValueError):
    """Signed data does not have the form that it should. The message says how."""


class Signature(NamedTuple):
    keyid: str  # only a hint: it is not signed
    sig: bytes


class Envelope(NamedTuple):
    payload_type: str
    payload: bytes
    signatures: tuple[Signature, ...] = ()

    @classmethod
    def from_json(cls, document: Any) -> Envelope:
        match document:
            case {"payloadType": str(payload_type), "payload": str(payload), "signatures": list(signatures)}:
                if len(signatures) > LIMITS.signatures:
                    raise MalformedError(f"it has more than {LIMITS.signatures} signatures, which is the limit")
                return cls(payload_type, decode_base64(payload), tuple(map(_signature, signatures)))
        raise MalformedError("it is not a DSSE envelope")

    def to_json(self) -> dict[str, Any]:
        return {
            "payloadType": self.payload_type,
            "payload": encode_base64(self.payload),
            "signatures": [{"keyid": keyid, "sig": encode_base64(sig)} for keyid, sig in self.signatures],
        }

    def signed_by(self, keys: Iterable[PrivateKey]) -> Envelope:
        """This envelope with one signature by each key, beside those of other keys that it has."""
        message = pae(self.payload_type, self.payload)
        added = {key.public.id: Signature(key.public.id, key.sign(message)) for key in keys}
        kept = (signature for signature in self.signatures if signature.keyid not in added)
        return self._replace(signatures=tuple(sorted((*kept, *added.values()))))

    def signing_keys(self, keys: Iterable[PublicKey]) -> list[PublicKey | None]:
        """For each signature, the one of `keys` that made it. A hint only decides which key is tried first."""
        message, known = pae(self.payload_type, self.payload), list(keys)

        def maker(signature: Signature) -> PublicKey | None:
            hinted_first = sorted(known, key=lambda key: key.id != signature.keyid)
            forms = _encodings(signature.sig)
            return next((key for key in hinted_first for form in forms if key.verify(form, message)), None)

        return [maker(signature) for signature in self.signatures]

    def with_signatures_of(self, keys: Iterable[PublicKey]) -> Envelope:
        """This envelope with only what those keys signed, each once and under its true id."""
        made = zip(self.signatures, self.signing_keys(keys), strict=True)
        genuine = {key.id: Signature(key.id, signature.sig) for signature, key in made if key is not None}
        return self._replace(signatures=tuple(sorted(genuine.values())))


def _encodings(signature: bytes) -> list[bytes]:
    """DSSE leaves the form of an ECDSA signature open. Its example gives r and s bare; most tools write DER."""
    if len(signature) != 64:
        return [signature]
    from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature

    return [signature, encode_dss_signature(int.from_bytes(signature[:32]), int.from_bytes(signature[32:]))]


def pae(payload_type: str, payload: bytes) -> bytes:
    """What DSSE signs: the type and the payload, each with its length."""
    kind = payload_type.encode()
    return b"DSSEv1 %d %b %d %b" % (len(kind), kind, len(payload), payload)


def encode_base64(data: bytes) -> str:
    return b2a_base64(data, newline=False).decode()


def decode_base64(text: str) -> bytes:
    """Read either alphabet, padded or not. Spare bits must be zero, so that no edit leaves the bytes the same."""
    text = text.replace("-", "+").replace("_", "/") + "=" * (-len(text) % 4)
    try:
        data = a2b_base64(text, strict_mode=True)
    except ValueError:
        raise MalformedError("it holds text that is not base64") from None
    if not text.endswith(encode_base64(data[len(data) - len(data) % 3 :])):
        raise MalformedError("it holds text that is not base64")
    return data


def _signature(entry: Any) -> Signature:
    """An entry that cannot be read is a signature that no key made, and takes nothing from the others."""
    fields = entry if isinstance(entry, dict) else {}
    keyid, sig = (value if isinstance(value := fields.get(name), str) else "" for name in ("keyid", "sig"))
    try:
        return Signature(keyid, decode_base64(sig))
    except MalformedError:
        return Signature(keyid, b"")
