import os
import stat

import pytest
from cryptography.hazmat.primitives.asymmetric import ed25519
from hypothesis import given, settings
from hypothesis import strategies as st
from support.signing import run_program

from relcon.model.errors import InputError, UsageError
from relcon.release.lifecycle.keygen import keygen
from relcon.trust.keys import PublicKey, generate_key, load_private_key, load_public_key, parse_public_key


def ssh_key(folder, kind, passphrase="", *more):
    run_program("ssh-keygen", "-q", "-t", kind, "-N", passphrase, "-a", "1", "-f", folder / "key", *more)
    return str(folder / "key")


def assert_pair_works(path, passphrase=None):
    private, public = load_private_key(path, passphrase), load_public_key(path + ".pub")
    assert private.public.id == public.id
    assert public.verify(private.sign(b"message"), b"message")
    assert not public.verify(private.sign(b"message"), b"massage")
    assert not generate_key().public.verify(private.sign(b"message"), b"message")


@pytest.mark.parametrize("passphrase", ["", "correct hörse"])
@pytest.mark.parametrize("kind", ["ed25519", "ecdsa"])
def test_keys_from_ssh_keygen_work(tmp_path, kind, passphrase):
    assert_pair_works(ssh_key(tmp_path, kind, passphrase), passphrase)


@pytest.mark.parametrize(
    "command",
    [
        "genpkey -algorithm ed25519",
        "genpkey -algorithm ed25519 -aes256 -pass pass:secret",
        "genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -aes256 -pass pass:secret",
        "ecparam -name prime256v1 -genkey",
    ],
)
def test_keys_from_openssl_work(tmp_path, command):
    key = str(tmp_path / "key")
    run_program("openssl", *command.split(), "-out", key)
    run_program("openssl", "pkey", "-in", key, "-passin", "pass:secret", "-pubout", "-out", key + ".pub")
    assert_pair_works(key, "secret")


def test_a_key_has_one_id_however_it_is_saved(tmp_path):
    key = ssh_key(tmp_path, "ecdsa")
    pem = run_program("ssh-keygen", "-e", "-m", "PKCS8", "-f", key + ".pub")
    (tmp_path / "key.pem").write_bytes(pem)
    compressed = run_program("openssl", "ec", "-pubin", "-in", tmp_path / "key.pem", "-conv_form", "compressed")
    (tmp_path / "windows.pem").write_bytes(b"\xef\xbb\xbf" + pem.replace(b"\n", b"\r\n"))
    assert compressed != pem
    ids = {load_public_key(str(tmp_path / name)).id for name in ("key.pub", "key.pem", "windows.pem")}
    assert ids == {parse_public_key(compressed).id}


@pytest.mark.parametrize("maker", ["ssh-keygen", "relcon"])
def test_a_missing_or_wrong_passphrase_is_named(tmp_path, maker):
    key = str(tmp_path / "key")
    keygen(key, passphrase="secret") if maker == "relcon" else ssh_key(tmp_path, "ed25519", "secret")
    with pytest.raises(InputError, match="needs its passphrase"):
        load_private_key(key)
    with pytest.raises(InputError, match="passphrase is wrong"):
        load_private_key(key, "guess")
    assert_pair_works(key, lambda: "secret")


def test_no_passphrase_is_asked_for_a_plain_key(tmp_path):
    keygen(str(tmp_path / "key"))
    assert_pair_works(str(tmp_path / "key"), lambda: pytest.fail("asked"))


@pytest.mark.parametrize(("kind", "bits", "named"), [("rsa", "1024", "RSA"), ("ecdsa", "384", "secp384r1")])
def test_other_algorithms_are_refused_by_name(tmp_path, kind, bits, named):
    key = ssh_key(tmp_path, kind, "", "-b", bits)
    for load, path in ((load_private_key, key), (load_public_key, key + ".pub")):
        with pytest.raises(InputError, match=f"{named} keys are not accepted"):
            load(path)


@pytest.mark.parametrize(
    "point",
    [
        "01" + "00" * 31,
        "00" * 32,
        "00" * 31 + "80",
        "ec" + "ff" * 30 + "7f",
        "ee" + "ff" * 30 + "7f",
        "26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05",
        "c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac03fa",
    ],
)
def test_keys_of_small_order_are_refused(point):
    with pytest.raises(InputError, match="weak"):
        PublicKey(ed25519.Ed25519PublicKey.from_public_bytes(bytes.fromhex(point)))


def test_the_wrong_file_is_named(tmp_path):
    key = str(tmp_path / "key")
    keygen(key)
    (tmp_path / "two").write_bytes(generate_key().public.to_pem() + generate_key().public.to_pem())
    for load, path, cause in [
        (load_private_key, key + ".pub", "a public key"),
        (load_public_key, key, "a private key"),
        (load_public_key, str(tmp_path / "two"), "more than one key"),
        (load_public_key, str(tmp_path / "absent"), "cannot read"),
        (load_private_key, str(tmp_path), "cannot read"),
    ]:
        with pytest.raises(InputError, match=cause):
            load(path)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.sampled_from(["ed25519", "ecdsa-p256"]), st.integers(0, 110), st.binary(max_size=3))
def test_a_damaged_key_loads_or_gives_an_input_error(tmp_path_factory, algorithm, at, junk):
    key, path = generate_key(algorithm), tmp_path_factory.getbasetemp() / "damaged"
    for load, pem in ((load_private_key, key.to_pem()), (load_public_key, key.public.to_pem())):
        path.write_bytes(pem[:at] + junk + pem[at + 1 :])
        try:
            loaded = load(str(path))
        except InputError as error:
            assert error.location.path == str(path)
        else:
            assert len(getattr(loaded, "public", loaded).id) == 64


@pytest.mark.parametrize("algorithm", ["ed25519", "ecdsa-p256"])
def test_keygen_writes_for_the_owner_only_and_openssl_reads_it(tmp_path, algorithm):
    key, before = str(tmp_path / "keys" / "ci"), os.umask(0)
    try:
        key_id = keygen(key, algorithm=algorithm)
    finally:
        os.umask(before)
    assert stat.S_IMODE(os.stat(key).st_mode) == 0o600
    assert parse_public_key(run_program("openssl", "pkey", "-in", key, "-pubout")).id == key_id
    assert load_private_key(key).sign(b"same") == load_private_key(key).sign(b"same")


@pytest.mark.parametrize("taken", ["key", "key.pub"])
def test_keygen_never_overwrites(tmp_path, taken):
    (tmp_path / taken).write_text("precious")
    with pytest.raises(UsageError, match="already exists"):
        keygen(str(tmp_path / "key"))
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {taken: "precious"}


@pytest.mark.parametrize("algorithm", ["ed25519", "ecdsa-p256"])
def test_the_bulk_verifier_gives_the_same_answers(algorithm):
    key = generate_key(algorithm)
    good, verify = key.sign(b"message"), key.public.bulk_verifier()
    assert verify(good, b"message")
    for signature, message in [
        (good, b"other"),
        (good + b"m", b"essage"),
        (good[:-1], good[-1:] + b"message"),
        (b"", b""),
    ]:
        assert not verify(signature, message)
        assert not key.public.verify(signature, message)
