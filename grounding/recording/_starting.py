"""Laying out an empty recording."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from grounding._errors import InputError
from grounding._files import replacing
from grounding.recording import _storage
from grounding.recording._contents import HEADER, SCENES, UTTERANCES
from grounding.recording._lines import checked_line
from grounding.recording._records import FORMAT, Header
from sensors import Setup


def start_recording(folder: Path, header: Mapping[str, Any], setup: Setup | None) -> None:
    """Lay out an empty recording. The header comes last, and makes the folder one."""
    stored = None if setup is None else setup_name(setup)
    text, _ = checked_line(Header, {"format": FORMAT, **header, "setup": stored}, folder / HEADER)
    with _storage.writing_to(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with_lock = _storage.lock(folder)
        try:
            lines = [folder / name for name in (SCENES, UTTERANCES)]
            if os.path.lexists(folder / HEADER) or any(
                path.is_symlink() or (path.exists() and path.stat().st_size) for path in lines
            ):
                raise InputError(f"{folder}: there is a recording here already")
            for path in lines:
                path.touch()
            if setup is not None:
                with replacing(folder / setup_name(setup)) as draft:
                    setup.save(draft)
            with replacing(folder / HEADER) as draft:
                draft.write_bytes(text)
            _storage.sync_folder(folder)
        finally:
            with_lock.release()


def setup_name(setup: Setup) -> str:
    return f"setups/{setup.fingerprint[:16]}.json"
