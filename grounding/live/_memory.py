"""Keeping a session's memory flat.

Learning needs large arrays for a moment, on whichever thread is free. glibc would keep a heap of
that size for every thread, and never give any of it back. Other C libraries need nothing done.
"""

import ctypes
import platform

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8  # from malloc.h


def share_one_heap() -> None:
    """Call it before any thread is started."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def release_freed_memory() -> None:
    if _GLIBC:
        _GLIBC.malloc_trim(0)
