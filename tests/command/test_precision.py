"""orime cg --precision."""

import math
import re
from fractions import Fraction

from support import DEVICES, SMALL, CommandTest, parse_json

NARROW = "float", "double-float"
# No entry is a float, or a pair of them.
THIRDS = [[(4 if i == j else -1 / (1 + abs(i - j)) ** 2) / 3 for j in range(12)] for i in range(12)]


def exact_residual(rows, b, x):
    terms = [Fraction(right) - sum(Fraction(a) * Fraction(v) for a, v in zip(row, x)) for row, right in zip(rows, b)]
    return math.sqrt(sum(term**2 for term in terms) / sum(Fraction(right) ** 2 for right in b))


class Precision(CommandTest):
    def system(self, rows, b, precision):
        return [self.write_matrix(rows), "--rhs", self.write_vector(b), "--out", "x.mtx", "--precision", precision]

    def test_each_has_its_default_tolerance_and_one_hash_on_all_devices(self):
        self.assertEqual(self.solve("stencil7:2")["precision"], "double")
        hashes = set()
        for precision, rtol in ("double", 1e-8), ("float", 1e-4), ("double-float", 1e-8):
            for device in DEVICES:
                report = self.solve("mesh1:8", "--precision", precision, "--device", device)
                self.assertEqual(report["precision"], precision)
                self.assertTrue(rtol / 10 < report["relative_residual"] <= rtol)
                hashes.add((precision, report["solution_hash"]))
        self.assertEqual(len(hashes), 3)

    def test_no_kernel_of_a_narrow_precision_has_a_double(self):
        builders = [device for device in DEVICES if device.startswith(("cuda", "hip", "opencl"))]
        if not builders:
            self.skipTest("no device builds its kernels from source")
        # A literal without an f is a double too.
        doubles = re.compile(r"double|fp64|\b\d+\.\d*(?![\df])|p[+-]\d+(?![\df])")
        for precision in "double", *NARROW:
            for device in builders:
                self.solve("mesh1:8", "--precision", precision, "--device", device, env={"ORIME_DUMP": precision})
            sources = [file.read_text() for file in (self.folder / precision).iterdir()]
            self.assertGreater(len(sources), 5)
            self.assertEqual(any(map(doubles.search, sources)), precision == "double")

    def test_the_residual_and_the_status_are_those_of_the_system_as_it_was_read(self):
        b = [1 / (3 + i) for i in range(len(THIRDS))]
        for precision, digits in ("float", 7), ("double-float", 14):
            codes = set()
            for rtol in (10 ** (step / 4 - digits) for step in range(-8, 8)):
                arguments = [*self.system(THIRDS, b, precision), "--rtol", rtol]
                run = self.orime("cg", *arguments, "--json")
                report = parse_json(run.stdout)
                self.assertEqual(run.returncode, 0 if report["status"] == "converged" else 1, run.stderr)
                residual = exact_residual(THIRDS, b, self.solution())
                self.assertAlmostEqual(report["relative_residual"] / residual, 1, places=3)
                self.assertEqual(report["status"], "converged" if residual <= rtol else "stagnated")
                codes.add(run.returncode)
            self.assertEqual(codes, {0, 1})

    def test_a_system_that_only_its_rounded_form_solves_has_not_converged(self):
        run = self.orime("cg", *self.system([[1 + 1e-9]], [1], "float"), "--rtol", 1e-12)
        self.assertEqual(run.returncode, 1)
        self.assertRegex(run.stdout, r"stagnated(.|\n)*residual +1e-09")
        self.assertIn("try --precision double", run.stderr)

    def test_scales_beyond_the_range_of_a_float(self):
        for precision in NARROW:
            for a_scale, x_scale in (1, 1e-170), (1e-170, 1e170), (1e300, 1), (1e-60, 1e-60), (1, 0):
                rows = [[a_scale * value for value in row] for row in SMALL]
                self.solve(*self.system(rows, [a_scale * x_scale * value for value in (6, 7)], precision))
                for found, expected in zip(self.solution(), (x_scale, 2 * x_scale)):
                    self.assertTrue(math.isclose(found, expected, rel_tol=1e-4))

    def test_what_no_scale_can_fit_is_refused(self):
        guess = self.write_vector([1e50, 0], "x0.mtx")
        for precision in NARROW:
            remedy = "use --precision double"
            self.assert_refused(["cg", *self.system([[1e50, 0], [0, 1e-50]], [1, 1], precision)], "diagonal", remedy)
            self.assert_refused(["cg", *self.system([[1, 1e50], [1e50, 1]], [1, 1], precision)], "1e+50", remedy)
            self.assert_refused(["cg", *self.system(SMALL, [6, 7], precision), "--x0", guess], "first guess", remedy)
            self.assertEqual(self.solve(*self.system([[1e-300]], [1e300], precision), code=1)["status"], "not_finite")
        self.assert_refused(["cg", "stencil7:2", "--precision", "half"], "--precision", "double-float")

    def test_an_indefinite_matrix(self):
        for precision in NARROW:
            report = self.solve(*self.system([[1, 2], [2, 1]], [1, 0], precision), code=1)
            self.assertEqual(report["status"], "not_positive_definite")
