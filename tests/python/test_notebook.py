from pathlib import Path

import nbformat
from nbclient import NotebookClient

EXAMPLE = Path(__file__).parents[2] / "tools/python/example.ipynb"


def execute(notebook, **options):
    """The outputs of each code cell, from a real kernel."""
    NotebookClient(notebook, kernel_name="python3", timeout=120, **options).execute()
    return [cell.outputs for cell in notebook.cells if cell.cell_type == "code"]


def printed(outputs):
    return "".join(output.get("text", "") for output in outputs)


def test_the_example():
    _, add, equal, steps, network, chart = execute(nbformat.read(EXAMPLE, 4))
    assert "116" in printed(add)
    assert equal[0].data["text/plain"] == "True"
    assert printed(steps).endswith("[36. 36. 36. 36. 36. 36. 36. 36.]\n")
    assert printed(network) == ""
    assert "omega:8" in network[0].data["image/svg+xml"]
    assert "mesh:4x4" in printed(chart)
    assert "<svg" in chart[-1].data["image/svg+xml"]


def test_mistakes_and_pictures():
    cells = [
        "%load_ext illiac\na = [[0, 255], [255, 0]]",
        "%%illiac\nLDA =1\nADRM =2",
        "%%illiac --load A=@absent\nA: MATRIX",
        "%%illiac --save\nHALT",
        "%%illiac --load=A=@a --save A=a.png\nA: MATRIX",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    _, wrong, absent, bare, picture = execute(notebook, allow_errors=True)
    assert "<source>:3:1: error" in printed(wrong)
    assert "no variable 'absent'" in printed(absent)
    assert "--save" in printed(bare)
    assert picture[-1].data["image/png"].startswith("iVBOR")
