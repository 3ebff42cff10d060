"""The real matrices of ORIME_MATRIX_DIR solve as their index says, with the same bits everywhere."""

import csv
import math
import os
import unittest
from pathlib import Path

from support import DEVICES, CommandTest

FOLDER = os.environ.get("ORIME_MATRIX_DIR")
RTOL = 1e-8
SETTINGS = [
    (device, {"OMP_NUM_THREADS": threads} if threads else {})
    for device in DEVICES
    for threads in (["1", "2", "16"] if device.startswith("openmp") else [None])
]


def read_rows(path):
    """Each row of a clean coordinate file, as sorted pairs of a column and a value."""
    banner, *lines = path.read_text().splitlines()
    sizes, *entries = [line.split() for line in lines if line.strip() and not line.startswith("%")]
    rows = [[] for _ in range(int(sizes[0]))]
    for i, j, value in entries:
        rows[int(i) - 1].append((int(j) - 1, float(value)))
        if "symmetric" in banner and i != j:
            rows[int(j) - 1].append((int(i) - 1, float(value)))
    return [sorted(row) for row in rows]


def relative_residual(rows, x):
    """For b = A times ones, and the part of it that the rounding of A x in doubles leaves uncertain."""
    b, residual, magnitude = [], [], []
    for row in rows:
        b.append(0.0)
        for _, value in row:  # sum() would round differently from Python 3.12 on.
            b[-1] += value
        terms = [value * x[column] for column, value in row]
        residual.append(math.fsum([-b[-1], *terms]))
        magnitude.append(sum(map(abs, terms)))
    return math.hypot(*residual) / math.hypot(*b), 2**-53 * math.hypot(*magnitude) / math.hypot(*b)


@unittest.skipUnless(FOLDER, "ORIME_MATRIX_DIR is not set")
class Collection(CommandTest):
    def check_matrix(self, path, reference):
        reports = [self.solve(path, "--device", device, "--out", "x.mtx", env=env) for device, env in SETTINGS]
        outcomes = [(each["solution_hash"], each["iterations"], each["relative_residual"]) for each in reports]
        self.assertEqual(len(set(outcomes)), 1, list(zip(SETTINGS, outcomes)))

        report = reports[0]
        self.assertEqual((report["rows"], report["nonzeros"]), (int(reference["rows"]), int(reference["nonzeros"])))
        if path.stem == "nos7":  # The reference run stopped early, deceived by its recurrence.
            self.assertLessEqual(report["iterations"], 120)
        else:
            expected = int(reference["iterations"])
            self.assertAlmostEqual(report["iterations"], expected, delta=0.03 * expected + 2)

        residual, uncertainty = relative_residual(read_rows(path), self.solution())
        self.assertLessEqual(report["relative_residual"], RTOL)
        self.assertAlmostEqual(report["relative_residual"], residual, delta=2 * uncertainty + 1e-6 * residual)

    def test_every_matrix(self):
        folder = Path(FOLDER).resolve()
        with open(folder / "INDEX.tsv", encoding="utf-8", newline="") as index:
            references = list(csv.DictReader(index, delimiter="\t"))
        self.assertTrue(references)
        for reference in references:
            with self.subTest(reference["file"]):
                self.check_matrix(folder / reference["file"], reference)

    def test_the_samples_of_the_format(self):
        folder = Path(FOLDER).resolve() / "format"
        self.assertEqual(self.solve(folder / "pts5ldd03.mtx")["nonzeros"], 745)
        self.assertEqual(self.solve(folder.parent / "Trefethen_20b.mtx", "--rhs", folder / "rhs_19.mtx")["rows"], 19)
        for name, cause in {
            "pores_1.mtx": "not symmetric",
            "skew_symmetric.mtx": "not symmetric",
            "integer_rectangular.mtx": "not square",
            "hermitian.mtx": "complex",
            "Trefethen_zerodiag.mtx": "row 5",
        }.items():
            self.assert_refused(["cg", folder / name], name, cause)
