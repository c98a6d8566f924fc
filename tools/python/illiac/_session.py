"""The calls into illiac.h. cffi reads that header itself, so nothing of it is declared twice.

Python handles Ctrl-C only on its main thread, and only between its own instructions. So each call
runs on a new thread, while the caller waits and can cancel it.
"""

from __future__ import annotations

import os
import re
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Any

import cffi

from ._answer import Answer

POLL_SECONDS = 0.05
CANCEL_SECONDS = 1.0


def _load() -> tuple[Any, Any]:
    folder = Path(__file__).parent
    header = (folder / "illiac.h").read_text(encoding="utf-8")
    interface = cffi.FFI()
    # cffi has no preprocessor.
    interface.cdef(re.sub(r"(?ms)^#ifdef __cplusplus.*?#endif|^#.*?$|I4_API ", "", header))
    return interface, interface.dlopen(str(folder / "libilliac.so"))


ffi, lib = _load()


def _text(pointer: Any) -> str:
    return str(ffi.string(pointer), "utf-8", "replace")


def _c_string(text: str) -> Any:
    if "\0" in text:
        raise ValueError(f"{text!r} has a null character")
    return ffi.new("char[]", os.fsencode(text))


def _copy(answer: Any) -> Answer:
    files = (answer.files[i] for i in range(answer.file_count))
    return Answer(
        status=answer.status,
        text=_text(answer.text),
        messages=_text(answer.messages),
        _json=_text(answer.json),
        _files={_text(file.name): ffi.buffer(file.bytes, file.size)[:] for file in files},
    )


def version() -> str:
    return _text(lib.i4_version())


class Session:
    """An i4_session, with the files that it holds in memory. Standard input is empty."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        handle = lib.i4_session_new()
        if not handle:
            raise MemoryError
        self._handle = ffi.gc(handle, lib.i4_session_free)
        self._lock = threading.Lock()
        error = ffi.new("struct i4_error *")
        for name, data in {"-": b"", **files}.items():
            if not lib.i4_session_add_file(handle, _c_string(name), data, len(data), error):
                raise MemoryError(_text(error.message))

    def request(self, words: Sequence[str], *, interactive: bool = False) -> Answer:
        strings = [_c_string(word) for word in words]
        flags = 0 if interactive else lib.I4_DEBUG_FROM_INPUT
        return self._call(flags, lib.i4_session_request, strings, len(strings))

    def debug(self, line: str, *, no_disk: bool = False) -> Answer:
        return self._call(lib.I4_NO_DISK if no_disk else 0, lib.i4_session_debug, _c_string(line))

    def _call(self, flags: int, function: Callable[..., Any], *arguments: object) -> Answer:
        future: Future[Answer] = Future()

        def work() -> None:
            with self._lock:
                if not future.set_running_or_notify_cancel():
                    return
                try:
                    lib.i4_session_connect(self._handle, ffi.new("struct i4_client *", [flags]))
                    future.set_result(_copy(function(self._handle, *arguments)))
                except Exception as error:
                    future.set_exception(error)

        try:
            threading.Thread(target=work, name="illiac", daemon=True).start()
            while not wait([future], POLL_SECONDS).done:
                pass
        except BaseException:
            self._cancel(future)
            raise
        return future.result()

    def _cancel(self, future: Future[Answer]) -> None:
        """Work that does not check for cancelling is left to end in the background."""
        if future.cancel():
            return
        # Once it is seen, a second request to cancel would also stop the saving of results.
        deadline = time.monotonic() + CANCEL_SECONDS
        while not future.done() and not lib.i4_session_cancel(self._handle):
            if time.monotonic() > deadline:
                return
            wait([future], POLL_SECONDS)
        wait([future])
