"""Writing a small file that holds a secret: whole or not at all, and never readable by others on the way."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path


def write_private(file: Path, text: str, *, mode: int = 0o600, overwrite: bool = True) -> None:
    """Without `overwrite`, a file that is there stays, even if another process made it meanwhile."""
    handle, name = tempfile.mkstemp(".draft", file.name, file.parent)
    draft = Path(name)
    try:
        with os.fdopen(handle, "w", encoding="utf-8") as opened:
            opened.write(text)
            opened.flush()
            os.fsync(handle)
        draft.chmod(mode)
        if overwrite:
            draft.replace(file)
        else:
            with suppress(FileExistsError):
                file.hardlink_to(draft)
    finally:
        draft.unlink(missing_ok=True)
