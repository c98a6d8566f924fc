"""What a command gives back: an answer, or an exception that holds one."""

from __future__ import annotations

import base64
import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from numpy.typing import NDArray


@dataclass(frozen=True)
class Diagnostic:
    """An error, a warning or a note. What is not known of its position is None."""

    severity: str
    message: str
    file: str | None
    line: int | None
    column: int | None
    end_column: int | None

    def __str__(self) -> str:
        position = ":".join(str(part) for part in (self.file, self.line, self.column) if part)
        return f"{position}: {self.message}" if position else self.message


@dataclass(repr=False, eq=False)
class Answer:
    """The result of a command. `answer["C"]` is one of the arrays that `run` was asked for."""

    status: int
    """The command's exit status."""
    text: str
    """What the command prints."""
    messages: str
    """Its errors, warnings and notes, as printed on standard error."""
    _json: str
    _files: dict[str, bytes]
    arrays: dict[str, NDArray[Any]] = field(default_factory=dict)
    figures: dict[str, bytes] = field(default_factory=dict)
    """The SVG and PNG files that it wrote, by name."""

    @cached_property
    def json(self) -> dict[str, Any]:
        """What the command prints with --json. Of a debugger's script, the last line."""
        return dict(json.loads(self._json.rstrip().rpartition("\n")[2] or "{}"))

    @property
    def diagnostics(self) -> list[Diagnostic]:
        keys = Diagnostic.__dataclass_fields__
        return [
            Diagnostic(**{key: item.get(key) for key in keys})
            for item in self.json.get("diagnostics", [])
        ]

    def __getitem__(self, place: str) -> NDArray[Any]:
        if place not in self.arrays:
            raise KeyError(f"{place} is not among the outputs asked for: {list(self.arrays)}")
        return self.arrays[place]

    def __repr__(self) -> str:
        return self.text.rstrip("\n")

    def _ipython_display_(self) -> None:
        from IPython.display import display

        figures = dict(self.figures)
        if self.text.startswith("<svg"):
            figures["-"] = self.text.encode()
        else:
            print(self.text, end="")
        for name, data in figures.items():
            if name.lower().endswith(".png"):
                forms = {"image/png": base64.b64encode(data).decode()}
            else:
                forms = {"image/svg+xml": data.decode()}
            display({**forms, "text/plain": f"<figure {name}>"}, raw=True)


class Error(Exception):
    """A command failed. `answer` has all that it gave."""

    def __init__(self, answer: Answer) -> None:
        super().__init__(answer)
        self.answer = answer

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return self.answer.diagnostics

    def __str__(self) -> str:
        return (self.answer.messages or self.answer.text).rstrip("\n")


class InputError(Error):
    """An option, a file or an array was refused, or memory ran out."""


class SourceError(Error):
    """The program does not assemble or compile."""


class FaultError(Error):
    """The program faulted, or a simulated network deadlocked."""


class StepLimitError(Error):
    """The run used up its steps."""


class ProgramWarning(UserWarning):
    """A warning from a command that went on."""


ERRORS: dict[int, type[Error]] = {2: InputError, 3: SourceError, 4: FaultError, 5: StepLimitError}
