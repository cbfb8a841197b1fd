import os
import subprocess

import pytest
from support.signing import RELCON, SEAL, contents, errors

from relcon.model.errors import RelconError, UsageError
from relcon.release.lifecycle import durable


def test_only_what_trusted_signers_vouch_for_is_published(desk):
    desk.write("assets/run.sh", "true\n")
    (desk.bundle / "assets/run.sh").chmod(0o4755)
    (desk.bundle / "assets/sealed/empty").mkdir(parents=True)
    desk.freeze()
    desk.approve()
    clean = contents(desk.bundle)
    desk.freeze("stranger", cosign=True)
    desk.approve("stranger")
    desk.edit_envelope(SEAL, lambda envelope: envelope.update(smuggled="text"))
    for path in (
        ".git/config",
        "assets/.DS_Store",
        "__MACOSX/x",
        ".relcon/approvals/x.json",
        f".relcon/.{'0' * 16}.tmp",
    ):
        desk.write(path, "smuggled")
    (desk.bundle / "smuggled").mkdir()
    report, out = desk.publish(), desk.root / "out"
    assert (report.state, contents(out)) == ("published", clean)
    assert sum(note.startswith("Left out") for note in report.notes) == 7
    assert ((out / "assets/sealed/empty").is_dir(), (out / "smuggled").exists()) == (True, False)
    assert (out / "assets/run.sh").stat().st_mode & 0o4100 == 0o100
    assert desk.verify(out).findings == []


@pytest.mark.parametrize("path", [".relcon/run.sh", ".relcon/approvals/run.sh", ".relcon/approvals/more/x.json"])
def test_a_stray_file_in_the_control_folder_is_refused(desk, path):
    desk.freeze()
    desk.write(path, "smuggled")
    assert errors(desk.publish()) == {("RELEASE_FILE_UNDECLARED", path)}
    assert not (desk.root / "out").exists()


def test_an_unfrozen_bundle_is_not_published(desk):
    assert errors(desk.publish()) == {("RELEASE_STATE_INVALID", "market-study")}
    assert not (desk.root / "out").exists()


@pytest.mark.parametrize("make", [os.mkdir, lambda path: os.symlink("nowhere", path), lambda path: path.touch()])
@pytest.mark.parametrize("appears", ["before", "while publishing"])
def test_nothing_is_ever_replaced(desk, monkeypatch, make, appears):
    desk.freeze()
    out, put_in_place = desk.root / "out", durable.Staging.put_in_place
    if appears == "before":
        make(out)
    else:
        monkeypatch.setattr(durable.Staging, "put_in_place", lambda self: make(out) or put_in_place(self))
    with pytest.raises(UsageError, match="already exists"):
        desk.publish()
    assert os.path.lexists(out)
    assert not (out / "report.md").exists()
    assert not list(desk.root.glob(".relcon-staging*"))


def test_publishing_works_where_the_system_has_no_exclusive_rename(desk, monkeypatch):
    desk.freeze()
    monkeypatch.setattr(durable, "_RENAME_NOREPLACE", 1 << 20)  # refused with EINVAL, as NFS refuses the real flag
    assert desk.publish("new/folders/out").state == "published"
    (desk.root / "empty").mkdir()
    with pytest.raises(UsageError, match="already exists"):
        durable.rename_new(str(desk.root / "new"), str(desk.root / "empty"))


def test_a_destination_inside_the_bundle_is_refused(desk):
    desk.freeze()
    with pytest.raises(UsageError, match="inside the bundle"):
        desk.publish("study/assets/out")


def swap_for_link(path):
    path.rename(path.parents[1] / "moved")
    path.symlink_to(path.parents[1] / "moved")


def swap_for_pipe(path):
    path.unlink()
    os.mkfifo(path)


@pytest.mark.parametrize("change", [lambda path: path.write_text("other"), os.unlink, swap_for_link, swap_for_pipe])
def test_a_file_changed_between_verifying_and_copying_is_never_published(desk, monkeypatch, change):
    desk.freeze()
    opened = durable.Staging.opened

    def change_first(staging):
        change(desk.bundle / "report.md")
        return opened(staging)

    monkeypatch.setattr(durable.Staging, "opened", change_first)
    try:
        assert not desk.publish().conforms
    except RelconError as error:
        assert "report.md" in str(error)
    assert not (desk.root / "out").exists()
    assert not list(desk.root.glob(".relcon-staging*"))


def test_a_file_changed_after_the_copy_was_verified_does_not_reach_it(desk, monkeypatch):
    desk.freeze()
    frozen, put_in_place = contents(desk.bundle), durable.Staging.put_in_place

    def change_first(staging):
        assert os.stat(os.path.dirname(staging.root)).st_mode & 0o077 == 0
        desk.append("report.md", "late")
        return put_in_place(staging)

    monkeypatch.setattr(durable.Staging, "put_in_place", change_first)
    assert desk.publish().state == "published"
    assert contents(desk.root / "out") == frozen


def test_of_concurrent_publishers_exactly_one_wins(desk):
    desk.freeze()
    for attempt in range(3):
        command = [RELCON, "publish", "study", f"out{attempt}", "--trust", "trust.yaml"]
        rivals = [subprocess.Popen(command, cwd=desk.root, stdout=-1, stderr=-1, text=True) for _ in range(3)]
        ends = sorted((rival.communicate()[1], rival.returncode) for rival in rivals)
        assert [(status, "already exists" in text) for text, status in ends] == [(0, False), (2, True), (2, True)]
        assert contents(desk.root / f"out{attempt}") == contents(desk.bundle)
    assert not list(desk.root.glob(".relcon-staging*"))


@pytest.mark.parametrize("step", ["add_copy", "add_bytes", "put_in_place"])
def test_a_publisher_overtaken_at_any_step_loses(desk, monkeypatch, step):
    desk.freeze()
    original = getattr(durable.Staging, step)

    def overtaken(*arguments):
        monkeypatch.undo()
        assert desk.publish().state == "published"
        return original(*arguments)

    monkeypatch.setattr(durable.Staging, step, overtaken)
    with pytest.raises(UsageError, match="already exists"):
        desk.publish()
    assert contents(desk.root / "out") == contents(desk.bundle)


def test_every_file_and_folder_is_synced_before_the_rename(desk, monkeypatch):
    desk.freeze()
    synced, before_rename, rename_new = set(), set(), durable.rename_new
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.add(os.fstat(descriptor).st_ino))
    monkeypatch.setattr(durable, "rename_new", lambda *paths: before_rename.update(synced) or rename_new(*paths))
    desk.publish()
    out = desk.root / "out"
    assert before_rename == {path.stat().st_ino for path in (out, *out.rglob("*"))}
    assert synced - before_rename == {desk.root.stat().st_ino}
