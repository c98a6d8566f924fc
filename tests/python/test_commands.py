import doctest
import importlib.metadata
import os
import pickle
import signal
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import illiac

ROOT = Path(__file__).parents[2]
ADD = ROOT / "programs/matrix_add_any.asm"
FOREVER = "AGAIN: ADRN =1\nJUMP AGAIN\n"
FAULTY = "A: IBLK 1\nLDA =5\nSTA A\nLIT(0) =60000\nLDA A(0)\n"


def interrupt(work):
    timer = threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT])
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            work()
    finally:
        timer.cancel()


def test_the_installed_package_is_tested():
    assert ROOT not in Path(illiac.__file__).parents
    assert illiac.__version__ == importlib.metadata.version("illiac")


def test_the_manual():
    text = (ROOT / "docs/python.md").read_text(encoding="utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert failed == 0
    assert attempted > 15


@pytest.mark.parametrize(
    "form",
    [
        np.asfortranarray,
        np.ndarray.tolist,
        lambda a: a.astype(">f4"),
        lambda a: a.astype(np.int8),
        lambda a: np.repeat(a, 2, axis=1)[:, ::2],
    ],
)
def test_any_layout_of_an_array_gives_the_same_sum(form):
    a = np.arange(35.0).reshape(5, 7)
    total = illiac.run(ADD, {"A": form(a), "B": a / 3}, "C", pes=6)["C"]
    assert total.dtype == np.float64
    assert np.array_equal(total, a + a / 3)


@pytest.mark.parametrize(("place", "kind"), [("A", "f8"), ("A:int", "i8"), ("A:hex", "u8")])
def test_every_bit_comes_back(place, kind):
    words = np.frombuffer(np.random.default_rng(1).bytes(8 * 300 * 200), kind).reshape(300, 200)
    back = illiac.run("A: MATRIX\nHALT\n", {place: words}, [place])[place]
    assert (back.dtype, back.shape, back.tobytes()) == (words.dtype, words.shape, words.tobytes())


def test_files_on_disk_are_read_and_none_is_left():
    Path("矩阵 a.csv").write_text("1,2\n3,4\n")
    Path("twice.inc").write_text("LDA A\nADRN A\nSTA A\n")
    answer = illiac.run('A: MATRIX\nINCLUDE "twice.inc"\n', {"A": "矩阵 a.csv"}, "A")
    assert answer["A"].tolist() == [[2, 4], [6, 8]]
    assert sorted(os.listdir()) == ["twice.inc", "矩阵 a.csv"]
    with pytest.raises(KeyError, match="not among the outputs"):
        answer["B"]


@pytest.mark.parametrize(
    ("value", "kind", "message"),
    [
        ([1.5], illiac.InputError, "<array A>.*1.5"),
        ([1j], illiac.InputError, "complex"),
        ([], illiac.InputError, "no values"),
        (range(65), illiac.InputError, "65"),
        (np.ma.masked_equal([1, 2], 2), ValueError, "masked"),
        ("missing.csv", illiac.InputError, "missing.csv"),
        ("a\0.csv", ValueError, "null"),
    ],
)
def test_bad_inputs_are_refused(value, kind, message):
    with pytest.raises(kind, match=message):
        illiac.run("A: IBLK 1\nHALT\n", {"A": value})


def test_options():
    source = "A: IFILL N * K\nHALT\n"
    answer = illiac.run(source, {}, "A", define={"N": 6, "K": 7}, pes=np.int64(1), trace=False)
    assert answer["A"].ravel().tolist() == [42]
    runs = illiac.run("LDA =1\n", sweep={"pes": np.array([4, 16])}, csv=None).json["runs"]
    assert [run["machine"]["pes"] for run in runs] == [4, 16]
    assert "pass 2" in illiac.command("net draw omega:8", "(0 6 4 7 3)(1 5)", pass_=2, o="-").text
    with pytest.raises(illiac.InputError, match="did you mean --pes"):
        illiac.run(source, pez=4)


def test_a_source_error_has_its_diagnostics():
    with pytest.raises(illiac.SourceError, match="did you mean ADRN") as caught:
        illiac.run("LDA =1\n  ADRM =2\n")
    first = pickle.loads(pickle.dumps(caught.value)).diagnostics[0]
    assert (first.severity, first.file, first.line) == ("error", "<source>", 2)
    assert (first.column, first.end_column) == (3, 7)


def test_a_run_that_fails_keeps_its_outputs():
    with pytest.raises(illiac.FaultError, match="<source>:5") as fault:
        illiac.run(FAULTY, {}, "A")
    assert fault.value.answer.json["fault"]["line"] == 5
    assert (fault.value.answer["A"] == 5).all()
    with pytest.raises(illiac.StepLimitError) as limit:
        illiac.run(FOREVER, {}, "RGA", max_steps=10)
    assert (limit.value.answer["RGA"] == 5).all()


def test_warnings_point_at_the_caller():
    with pytest.warns(illiac.ProgramWarning, match="<source>:2: .*never written") as caught:
        illiac.run("A: BLK 1\nLDA A\n", check=True)
    assert caught[0].filename == __file__


def test_a_wrong_answer_is_no_exception():
    assert illiac.command("quiz function", seed=1, check=99999).status == 1


def test_only_figures_that_were_written_are_returned():
    for _ in range(2):
        figures = illiac.command("net draw ring:4", o=Path("ring.svg")).figures
        assert figures == {"ring.svg": Path("ring.svg").read_bytes()}
    illiac.run("A: MATRIX\n", {"A": [[0, 255], [9, 7]]}, save={"A": "in.png"})
    answer = illiac.run("A: MATRIX\n", {"A": "in.png"}, save={"A": "out.png"})
    assert list(answer.figures) == ["out.png"]


def test_mpi_finds_its_runtime_in_the_package():
    Path("hello.c").write_text(
        "#include <mpi.h>\n#include <stdio.h>\n"
        "int main(int c, char **v) { MPI_Init(&c, &v); puts(v[1]); return MPI_Finalize(); }\n"
    )
    assert illiac.command("mpi run hello.c -- hi", n=2).json["output"] == "hi\nhi\n"


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_archives_and_old_encodings_are_read(method):
    lab = ROOT / "programs/labs/3-sum"
    source = "; 求和程序的参考答案\n" + (lab / "reference.asm").read_text(encoding="utf-8")
    with zipfile.ZipFile("all.zip", "w", method) as archive:
        archive.writestr("20240001-张三/sum.asm", source.encode("gb18030"))
        archive.writestr("20240002-李四/sum.asm", source.encode("utf-16"))
    students = illiac.command("grade", lab / "lab.json", "all.zip").json["students"]
    assert {one["student"]: one["verdict"] for one in students} == {"张三": "pass", "李四": "pass"}


def test_threads_do_not_share_a_session():
    def double(k):
        return illiac.run(ADD, {"A": [k], "B": [k]}, "C")["C"].item()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(double, range(20))) == list(range(0, 40, 2))


@pytest.mark.parametrize(
    "work",
    [
        lambda: illiac.run(FOREVER, max_steps=0),
        lambda: illiac.command("net sim mesh:16x16", load=0.1, cycles=10**8),
    ],
)
def test_ctrl_c_ends_the_work(work):
    interrupt(work)
    for thread in threading.enumerate():
        if thread.name == "illiac":
            thread.join(30)
            assert not thread.is_alive()


def test_an_interrupted_debugger_goes_on():
    debugger = illiac.Debugger(FOREVER, max_steps=0)
    interrupt(debugger.continue_)
    step = debugger.state["step"]
    assert debugger.step(2).json["step"] == step + 2


def test_the_debugger_stops_and_goes_back_from_a_fault():
    debugger = illiac.Debugger(FAULTY, pes=2)
    debugger.command("break 3")
    assert debugger.continue_().json["reason"] == "breakpoint"
    assert debugger.continue_().json["status"] == "fault"
    assert debugger["A"].ravel().tolist() == [5, 5]
    debugger["A"] = [True, False]
    assert debugger["A"].ravel().tolist() == [1, 0]
    assert debugger.back(3).json["reason"] == "breakpoint"
    debugger.back()
    assert (debugger.state["step"], debugger["RGA"].ravel().tolist()) == (0, [0, 0])
    assert os.listdir() == []


def test_the_debugger_refuses_and_goes_on():
    with pytest.raises(illiac.SourceError):
        illiac.Debugger("ADRM\n")
    debugger = illiac.Debugger("A: MATRIX 30, 100\nB: MATRIX 40, 100\nHALT\n")
    values = np.random.default_rng(1).random((40, 100))
    with pytest.raises(illiac.InputError, match="no name 'Q'"):
        debugger["Q"]
    with pytest.raises(ValueError, match="one command"):
        debugger.command("nonsense\nstep")
    with pytest.raises(illiac.InputError, match="65536 bytes"):
        debugger["B"] = values
    debugger["A"] = values[:30]
    assert np.array_equal(debugger["A"], values[:30])
