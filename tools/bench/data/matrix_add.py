#!/usr/bin/python3
"""A matrix add from CSV to CSV: the whole command against NumPy's loadtxt, add and savetxt.

Usage: matrix_add.py ILLIAC PROGRAM
"""

import contextlib
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

ROUNDS = 3


def time_numpy() -> float:
    """Python has started and NumPy is imported, and "%.17g" is its quickest exact format."""
    start = time.perf_counter()
    total = np.loadtxt("a.csv", delimiter=",") + np.loadtxt("b.csv", delimiter=",")
    np.savetxt("expected.csv", total, delimiter=",", fmt="%.17g")
    return time.perf_counter() - start


def time_illiac(command: list[str]) -> tuple[float, float]:
    """Returns the seconds and the peak megabytes."""
    start = time.perf_counter()
    subprocess.run(
        ["/usr/bin/time", "-f", "%M", "-o", "peak", *command], check=True, capture_output=True
    )
    return time.perf_counter() - start, int(Path("peak").read_text()) / 1024


def measure(illiac: Path, program: Path, rows: int, form: str) -> None:
    random = np.random.default_rng(1)
    for name in ("a.csv", "b.csv"):
        np.savetxt(name, random.random((rows, 1000)) * 1000, delimiter=",", fmt=form)
    options = "--pes 1024 --memory 32768 --load A=a.csv --load B=b.csv --save C=c.csv"
    command = [str(illiac), "run", str(program), *options.split()]
    ours, megabytes = min(time_illiac(command) for _ in range(ROUNDS))
    theirs = min(time_numpy() for _ in range(ROUNDS if rows <= 1000 else 1))
    if not np.array_equal(*(np.loadtxt(name, delimiter=",") for name in ("c.csv", "expected.csv"))):
        sys.exit("the sums differ")
    print(f"{rows:6} {form:>6} {ours:8.2f} {megabytes:6.0f} {theirs:8.2f} {ours / theirs:6.2f}")


def main() -> None:
    illiac, program = (Path(argument).resolve() for argument in sys.argv[1:3])
    print("  rows format illiac s     MB  NumPy s  ratio")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for rows, form in ((1000, "%d"), (1000, "%.3f"), (1000, "%.17g"), (10000, "%.3f")):
            measure(illiac, program, rows, form)


if __name__ == "__main__":
    main()
