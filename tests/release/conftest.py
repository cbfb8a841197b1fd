import json
import shutil

import pytest
from support.examples import AT, RELEASE

import relcon


@pytest.fixture
def study(tmp_path):
    return shutil.copytree(RELEASE, tmp_path / "study")


@pytest.fixture
def bundle(tmp_path):
    """Writes files and, given any keys, a JSON manifest into a new folder."""

    def write(files, **manifest):
        folder = tmp_path / f"bundle{len(list(tmp_path.iterdir()))}"
        folder.mkdir()
        if manifest:
            files = files | {"release.json": json.dumps({"relcon": 1, "id": "test", **manifest})}
        for path, content in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content if isinstance(content, bytes) else content.encode())
        return folder

    return write


@pytest.fixture
def faults():
    """The (code, subject) of each finding about a path."""
    return lambda path, **options: {(one.code, one.subject) for one in relcon.check(path, at=AT, **options).findings}
