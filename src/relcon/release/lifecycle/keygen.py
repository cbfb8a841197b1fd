"""Make a key pair."""

from __future__ import annotations

import os

from relcon.model.errors import OutputError
from relcon.release.lifecycle.durable import create_new, refuse_existing
from relcon.trust.keys import Passphrase, generate_key, load_private_key, passphrase_bytes


def keygen(path: str, algorithm: str = "ed25519", passphrase: Passphrase = None) -> str:
    """Write a private key that only its owner can read, and `path.pub`. Returns the key's id."""
    refuse_existing(path)
    refuse_existing(f"{path}.pub")
    key = generate_key(algorithm)
    create_new(path, key.to_pem(passphrase_bytes(passphrase)), 0o600)
    try:
        create_new(f"{path}.pub", key.public.to_pem())
    except OutputError:
        os.unlink(path)
        raise
    return key.public.id


def save_public_half(path: str, source: str, passphrase: Passphrase = None) -> str:
    """Write only `path.pub`, for a key that exists. Returns the key's id."""
    refuse_existing(file := f"{path}.pub")
    public = load_private_key(source, passphrase).public
    create_new(file, public.to_pem())
    return public.id
