"""illiac: an ILLIAC IV-style SIMD array emulator, and a laboratory for interconnection networks.

>>> result = illiac.run("add.asm", {"A": a, "B": b}, ["C"], pes=16)
>>> result["C"]
>>> illiac.command("net info omega:8").json
"""

from __future__ import annotations

import sys
from typing import Any

from ._answer import (
    Answer,
    Diagnostic,
    Error,
    FaultError,
    InputError,
    ProgramWarning,
    SourceError,
    StepLimitError,
)
from ._commands import Debugger, command, run
from ._session import version

__all__ = [
    "Answer",
    "Debugger",
    "Diagnostic",
    "Error",
    "FaultError",
    "InputError",
    "ProgramWarning",
    "SourceError",
    "StepLimitError",
    "command",
    "run",
]
__version__ = version()


def load_ipython_extension(shell: Any) -> None:
    """Defines %illiac and %%illiac. Importing this package in IPython does it too."""
    from ._magic import register

    register(shell)


if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    load_ipython_extension(_shell)
