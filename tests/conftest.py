import os
import tempfile
from pathlib import Path

from hypothesis import settings

# Tests keep their compiled profiles out of the user's own cache.
os.environ["XDG_CACHE_HOME"] = str(Path(tempfile.gettempdir(), f"relcon-test-cache-{os.getuid()}"))

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
