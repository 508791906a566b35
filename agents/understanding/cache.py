"""The folder for what is slow to make and safe to lose: the converted encoder and trained weights."""

import os
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock
from platformdirs import user_cache_path


def cache_folder() -> Path:
    return Path(os.environ.get("HANDOFF_CACHE_DIR") or user_cache_path("handoff")).expanduser()


def built_once(name: str, build: Callable[[Path], None]) -> Path:
    """The cached folder of that name, which `build` fills the first time.

    Processes that start together wait for one of them, and a crash leaves no half-built folder behind.
    """
    folder = cache_folder() / name
    if folder.exists():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.parent / f"{name}.lock"):
        if not folder.exists():
            with TemporaryDirectory(dir=folder.parent, prefix="building-") as scratch:
                draft = Path(scratch) / name
                draft.mkdir()
                build(draft)
                draft.rename(folder)
    return folder
