"""Times opening files of 200,000 points beside numpy.loadtxt, and refusing larger ones.

uv run python -m tests.benchmarks.reading [opening] [refusing]
"""

import gzip
import io
import sys
import tempfile
from pathlib import Path

import numpy as np
import openpyxl
from scipy.io import savemat

from marginlab.solver import InputError
from marginlab.solver.files.importing import import_table
from marginlab.solver.files.limits import MAX_BYTES
from marginlab.solver.files.reading import read_table
from marginlab.solver.files.results_csv import table_csv
from marginlab.solver.files.scenefile import is_scene_file, load_scene, scene_text
from marginlab.solver.problem import MAX_POINTS
from marginlab.solver.scene.scene import Scene
from tests.benchmarks.solving import blobs, timed

ARFF_HEADER = "@relation r\n@attribute a real\n@attribute b real\n@attribute c {-1,1}\n@data\n"


def opened(path):
    return load_scene(path) if is_scene_file(path) else import_table(read_table(path)).scene


def files(X, y):
    """Each kind of file's name and content."""
    points = [(a, b, int(label)) for (a, b), label in zip(X.tolist(), y, strict=True)]

    def rows(form):
        return "".join(form.format(*point, i=i) + "\n" for i, point in enumerate(points))

    plain = rows("{0},{1},{2}")
    yield "CSV", plain.encode()
    yield "CSV in .gz", gzip.compress(plain.encode(), 1)
    yield "CSV from pandas", (",a,b,c\n" + rows("{i},{0},{1},{2}")).encode()
    european = "Größe;Länge;Klasse\r\n" + rows("{0};{1};{2}\r").replace(".", ",")
    yield "decimal commas, Windows-1252", european.encode("cp1252")
    yield "tabs, UTF-16", rows("{0}\t{1}\t{2}").encode("utf-16")
    yield "aligned", rows("{2:16.7e}{0:26.17e}{1:26.17e}").encode()
    yield "exported table", table_csv(Scene.of(X, y), None, delimiter=",").encode()
    yield "LIBSVM", rows("{2} 1:{0} 2:{1}").encode()
    yield "ARFF", (ARFF_HEADER + plain).encode()
    yield "scene", scene_text(Scene.of(X, y)).encode()
    savemat(matlab := io.BytesIO(), {"X": X, "y": y}, do_compression=True)
    yield "MATLAB", matlab.getvalue()
    np.savez(arrays := io.BytesIO(), X=X, y=y)
    yield "NumPy", arrays.getvalue()
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for point in points:
        sheet.append(point)
    book.save(xlsx := io.BytesIO())
    yield "xlsx", xlsx.getvalue()


def main_opening(path):
    X, y = blobs(MAX_POINTS)
    X, peer = X.round(12), None  # a workbook keeps only 16 digits
    for name, content in files(X, y):
        path.write_bytes(content)
        if peer is None:
            peer, table = timed(lambda: np.loadtxt(path, delimiter=","), 3)
            assert np.array_equal(table[:, :2], X)
            print(f"{'numpy.loadtxt, CSV':30}{peer:6.0f} ms")
        time, scene = timed(lambda: opened(path), 3)
        assert np.array_equal(scene.data.X, X) and np.array_equal(scene.training.y, y)
        print(f"{name:30}{time:6.0f} ms, {time / peer:.1f}× loadtxt's time")


def main_refusing(path):
    def refusal():
        try:
            opened(path)
        except InputError as error:
            return str(error)
        raise AssertionError("the file was accepted")

    row = b"0.12345678901234,-1.2345678901234,1\n"
    cases = {
        "over the size limit": row * (MAX_BYTES // len(row) + 1),
        "one point too many": row * (MAX_POINTS + 1),
        "a million points": row * 10**6,
        "just within the size limit": row * (MAX_BYTES // len(row)),
        "a million points, LIBSVM": b"1 1:0.123456789 2:-1.23456789\n" * 10**6,
        "one line of 90 MB": b"1.5," * 22_500_000,
    }
    for name, content in cases.items():
        path.write_bytes(content)
        time, message = timed(refusal, 3)
        assert "limit" in message
        print(f"{name:30}{time:6.0f} ms  {message}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for part in sys.argv[1:] or ["opening", "refusing"]:
            globals()[f"main_{part}"](Path(folder, "data"))
