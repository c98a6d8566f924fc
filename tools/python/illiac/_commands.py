"""Turns Python's arguments into command lines, and arrays into .npy files and back."""

from __future__ import annotations

import io
import os
import shlex
import tempfile
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._answer import ERRORS, Answer, InputError, ProgramWarning
from ._session import Session

FileName = str | os.PathLike[str]
Inputs = Mapping[str, ArrayLike | FileName]


def _word(value: object) -> str:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, list | tuple | range | np.ndarray):
        return ",".join(map(str, np.asarray(value, dtype=object).flat))
    return str(value)


def _option_words(options: Mapping[str, object]) -> list[str]:
    words = []
    for name, value in options.items():
        option = ("--" if len(name) > 1 else "-") + name.rstrip("_").replace("_", "-")
        if value is True:
            words.append(option)
        elif isinstance(value, Mapping):
            for key, item in value.items():
                words += [option, f"{key}={_word(item)}"]
        elif value is not None and value is not False:
            words += [option, _word(value)]
    return words


def _contents(value: ArrayLike) -> bytes:
    if isinstance(value, str | bytes):
        return value.encode() if isinstance(value, str) else value
    if isinstance(value, np.ma.MaskedArray) and value.mask.any():
        raise ValueError("the array has masked values; give them a value with .filled()")
    file = io.BytesIO()
    np.save(file, np.atleast_1d(value), allow_pickle=False)
    return file.getvalue()


def _program_words(program: FileName, inputs: Inputs, files: dict[str, bytes]) -> list[str]:
    """Adds to `files` what the words name in memory."""
    if isinstance(program, str) and "\n" in program:
        files["<source>"] = program.encode()
        program = "<source>"
    words = [os.fspath(program)]
    for place, value in inputs.items():
        if isinstance(value, str | os.PathLike):
            name = os.fspath(value)
        else:
            name = f"<array {place}>"
            files[name] = _contents(value)
        words += ["--load", f"{place}={name}"]
    return words


def _figure_stamps(words: Iterable[str]) -> dict[str, tuple[int, int]]:
    """Identifies the present version of each figure that is named, as in --save=C=c.png."""
    names = {word.split("=", splits)[-1] for word in words for splits in range(3)}
    return {
        name: ((info := os.stat(name)).st_ino, info.st_mtime_ns)
        for name in sorted(names)
        if name.lower().endswith((".svg", ".png")) and os.path.isfile(name)
    }


def _request(words: Sequence[str], files: Mapping[str, bytes]) -> Answer:
    before = _figure_stamps(words)
    answer = Session(files).request(words)
    for name, stamp in _figure_stamps(words).items():
        if stamp != before.get(name):
            answer.figures[name] = Path(name).read_bytes()
    return answer


def _checked(answer: Answer) -> Answer:
    if answer.status in ERRORS:
        raise ERRORS[answer.status](answer)
    for diagnostic in answer.diagnostics if answer.messages else []:
        if diagnostic.severity == "warning":
            warnings.warn(str(diagnostic), ProgramWarning, stacklevel=3)
    return answer


def _run(program: FileName, inputs: Inputs, outputs: Iterable[str], words: list[str]) -> Answer:
    files: dict[str, bytes] = {}
    words = ["run", *_program_words(program, inputs, files), *words]
    # The library keeps its outputs in memory only if it may not read the disk either.
    with tempfile.TemporaryDirectory(prefix="illiac-") as folder:
        paths = {place: Path(folder, f"{i}.npy") for i, place in enumerate(outputs)}
        answer = _request(words + _option_words({"save": paths}), files)
        answer.arrays = {place: np.load(path) for place, path in paths.items() if path.exists()}
    return answer


def run(
    program: FileName,
    inputs: Inputs | None = None,
    outputs: str | Iterable[str] = (),
    **options: object,
) -> Answer:
    """Runs a program to its end, as `illiac run` does.

    `program` is the name of a file, or the source itself if it has a line break. `inputs` gives
    each place an array or the name of a file. `outputs` names the places to return as arrays.
    """
    places = [outputs] if isinstance(outputs, str) else outputs
    return _checked(_run(program, inputs or {}, places, _option_words(options)))


def command(
    line: str,
    /,
    *arguments: object,
    files: Mapping[str, ArrayLike] | None = None,
    **options: object,
) -> Answer:
    """Runs any command: command("net path", "omega:8", 3, 5).

    `line` is split as a shell would split it, and each further argument is one word. `files` gives
    text, bytes or arrays that the command reads in place of the files with those names.
    """
    words = [*shlex.split(line), *map(_word, arguments)]
    end = words.index("--") if "--" in words else len(words)
    words[end:end] = _option_words(options)
    contents = {name: _contents(value) for name, value in (files or {}).items()}
    return _checked(_request(words, contents))


class Debugger:
    """A program that is stopped before its first step, as in `illiac debug`.

    It takes the program, inputs and options of `run`. `debugger["RGA"]` reads a place, and
    assigning to it changes the place.
    """

    def __init__(self, program: FileName, inputs: Inputs | None = None, **options: object) -> None:
        files: dict[str, bytes] = {}
        words = ["debug", *_program_words(program, inputs or {}, files), *_option_words(options)]
        self._session = Session(files)
        _checked(self._session.request(words, interactive=True))

    def _send(self, line: str, *, no_disk: bool = False) -> Answer:
        if len(line.splitlines()) > 1:
            raise ValueError("give the debugger one command at a time")
        answer = self._session.debug(line, no_disk=no_disk)
        # A refused command leaves the debugger's exit status at 0.
        if answer.json.get("status") == "error":
            raise InputError(answer)
        return answer

    def command(self, line: str) -> Answer:
        """Gives any command of the debugger, such as "break LOOP if $I0 == 3"."""
        return _checked(self._send(line))

    def step(self, count: int = 1) -> Answer:
        return _checked(self._send(f"step {count}"))

    def back(self, count: int = 1) -> Answer:
        return _checked(self._send(f"back {count}"))

    def continue_(self) -> Answer:
        """Goes on to a breakpoint, a fault or the end."""
        return _checked(self._send("continue"))

    @property
    def state(self) -> dict[str, Any]:
        """The `step`, `status`, `line` and `stats` at this point."""
        return self._send("stats").json

    def __getitem__(self, place: str) -> NDArray[Any]:
        (data,) = self._send(f"save {place}=place.npy", no_disk=True)._files.values()
        return np.asarray(np.load(io.BytesIO(data)))

    def __setitem__(self, place: str, values: ArrayLike) -> None:
        numbers = (np.ravel(values) * 1).tolist()  # True becomes 1
        self._send(f"set {place} = {' '.join(map(str, numbers))}")
