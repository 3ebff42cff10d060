"""--out writes the whole solution or changes nothing."""

import os
import resource
import unittest

from support import SMALL, HostTest, limit


class Out(HostTest):
    def assert_only_the_earlier_file(self):
        self.assertEqual(os.listdir(self.folder), ["x.mtx"])
        self.assertEqual((self.folder / "x.mtx").read_text(), "earlier\n")

    def test_the_solution_reads_back_exactly(self):
        first = self.solve("mesh3:4", "--out", "x.mtx")
        second = self.solve("mesh3:4", "--x0", "x.mtx")
        self.assertEqual((second["iterations"], second["solution_hash"]), (0, first["solution_hash"]))

    def test_an_unfinished_solve_can_be_continued(self):
        stopped = self.solve("stencil7:8", "--max-iterations", 15, "--out", "x.mtx", code=1)
        self.assertEqual((stopped["status"], stopped["iterations"]), ("iteration_limit", 15))
        continued = self.solve("stencil7:8", "--x0", "x.mtx", "--out", "x.mtx")
        self.assertLess(continued["iterations"], self.solve("stencil7:8")["iterations"])

    def test_bad_input_leaves_the_earlier_file(self):
        self.assert_refused(["cg", "absent.mtx", "--out", self.write("x.mtx", "earlier")], "absent.mtx")
        self.assert_only_the_earlier_file()

    def test_a_write_that_fails_half_way_leaves_the_earlier_file(self):
        # The limit is above what a kernel compiler writes, and the first run has filled its cache.
        arguments = ["stencil7:64", "--max-iterations", 40]
        self.solve(*arguments, code=1)
        self.assert_refused(
            ["cg", *arguments, "--out", self.write("x.mtx", "earlier")],
            "x.mtx: cannot write: File too large",
            preexec_fn=limit(resource.RLIMIT_FSIZE, 3_000_000),
        )
        self.assert_only_the_earlier_file()

    def test_a_solution_that_overflows_is_not_written(self):
        matrix, b, out = self.write_matrix([[1e-200]]), self.write_vector([1e200]), self.write("x.mtx", "earlier")
        report = self.solve(matrix, "--rhs", b, "--out", out, code=1)
        self.assertEqual((report["status"], report["relative_residual"]), ("not_finite", None))
        self.assertEqual((self.folder / out).read_text(), "earlier\n")

    def test_the_destination_is_checked_before_the_matrix_is_read(self):
        (self.folder / "link").symlink_to("absent/x.mtx")
        for out in "absent/x.mtx", "link", ".", "x" * 300, self.write("file", "") + "/x.mtx":
            self.assert_refused(["cg", "absent.mtx", "--out", out], f"{out}: cannot write")

    @unittest.skipIf(os.geteuid() == 0, "root may write anywhere")
    def test_write_protection_is_respected(self):
        (self.folder / self.write("x.mtx", "earlier")).chmod(0o444)
        self.assert_refused(["cg", "stencil7:2", "--out", "x.mtx"], "Permission denied")
        self.assert_only_the_earlier_file()

    def test_the_inputs_are_not_replaced(self):
        arguments = ["cg", self.write_matrix(SMALL), "--rhs", self.write_vector([6, 7]), "--out"]
        self.assert_refused([*arguments, "./a.mtx"], "would replace the matrix")
        self.assert_refused([*arguments, "b.mtx"], "would replace the right-hand side")

    def test_standard_output_gets_the_solution_and_then_the_report(self):
        start = r"%%MatrixMarket matrix array real general\n1 1\n1\nstatus"
        matrix = self.write_matrix([[2]])
        self.assertRegex(self.orime("cg", matrix, "--out", "-").stdout, rf"\A{start}")
        with open(self.folder / self.write("log", "earlier"), "a") as log:
            self.orime("cg", matrix, "--out", "/dev/stdout", stdout=log)
        self.assertRegex((self.folder / "log").read_text(), rf"\Aearlier\n{start}")
