"""IPython's %%illiac, which runs its cell, and %illiac, which runs any command."""

from __future__ import annotations

import re
import shlex
import sys
from typing import Any

from IPython.core.error import UsageError

from ._answer import ERRORS, Answer
from ._commands import _request, _run

VARIABLE = re.compile(r"--(load|save)=([^=]+)=@(\w+)")


def _run_cell(words: list[str], cell: str, variables: dict[str, Any]) -> Answer:
    inputs, outputs, others = {}, {}, []
    rest = iter(words)
    for word in rest:
        option = f"{word}={next(rest, '')}" if word in ("--load", "--save") else word
        match = VARIABLE.fullmatch(option)
        if not match:
            others.append(option)
        elif match[1] == "save":
            outputs[match[3]] = match[2]
        elif match[3] in variables:
            inputs[match[2]] = variables[match[3]]
        else:
            raise UsageError(f"there is no variable '{match[3]}' to load into {match[2]}")
    # The first line of the cell is the magic's own, and messages should count it.
    answer = _run("\n" + cell, inputs, outputs.values(), others)
    if answer.status not in ERRORS:
        variables.update({name: answer[place] for name, place in outputs.items()})
    return answer


def register(shell: Any) -> None:
    def illiac(line: str, cell: str | None = None) -> Answer:
        """Runs a cell of assembly, with the options of `illiac run`; or one command.

        %%illiac --pes 8 --load A=@a --save C=@c      (@ names a Python variable)
        %illiac net draw omega:8 -o -
        """
        words = shlex.split(line)
        answer = _request(words, {}) if cell is None else _run_cell(words, cell, shell.user_ns)
        if answer.status in ERRORS:
            # This is the one exception that IPython shows without a traceback.
            answer._ipython_display_()
            raise UsageError(answer.messages.rstrip() or f"the exit status is {answer.status}")
        print(answer.messages, end="", file=sys.stderr)
        return answer

    shell.register_magic_function(illiac, "line_cell")
