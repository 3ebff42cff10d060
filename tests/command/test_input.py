"""What the command takes as a matrix and as vectors, and what it refuses."""

import gzip
import os
import resource
import struct

from support import SMALL, CommandTest, HostTest, limit

BANNER = "%%MatrixMarket matrix coordinate real general"


class Files(HostTest):
    def test_any_name_gzip_and_standard_input_give_the_same_solution(self):
        expected = self.solve(self.write_matrix(SMALL))["solution_hash"]
        text = (self.folder / "a.mtx").read_text()
        for name in "run 12:30 é.mtx", "stencil7:2.mtx", os.fsdecode(b"{\xff\".gz"):
            (self.folder / name).write_bytes(gzip.compress(text.encode()))
            self.assertEqual(self.solve(name)["solution_hash"], expected)
        self.assertEqual(self.solve("-", input=text)["solution_hash"], expected)

    def test_messages_give_the_file_the_line_and_the_cause(self):
        self.assert_refused(["cg", "absent.mtx", "--json"], "absent.mtx", "No such file")
        self.assert_refused(["cg", self.write("a.mtx", BANNER, "2 2 3", "1 1 4", "2 2 3")], "a.mtx:4: 3 entries")
        self.assert_refused(["cg", self.write_matrix([[4, 1], [1, "nan"]])], "a.mtx:6:", "not finite")
        for option in "--rhs", "--x0":
            self.assert_refused(["cg", self.write_matrix(SMALL), option, self.write_vector([1, "inf"])], "b.mtx:4:")

    def test_sizes_must_agree(self):
        self.assert_refused(["cg", self.write_matrix([[1, 2, 3], [4, 5, 6]])], "a.mtx", "not square", "2 rows and 3")
        for option in "--rhs", "--x0":
            arguments = ["cg", self.write_matrix(SMALL), option, self.write_vector([1, 2, 3])]
            self.assert_refused(arguments, "b.mtx", "3 values", "2 rows")

    def test_the_default_right_hand_side_may_overflow(self):
        self.assert_refused(["cg", self.write_matrix([[1.5e308, 1e308], [1e308, 1.5e308]])], "a.mtx", "row 1", "--rhs")

    def test_what_memory_cannot_hold_is_refused_before_it_is_allocated(self):
        capped = {"preexec_fn": limit(resource.RLIMIT_AS, 2**30)}
        if self.orime("--help", **capped).returncode != 0:
            self.skipTest("this build cannot start under a cap on memory, as with AddressSanitizer")
        self.assert_refused(["cg", self.write("a.mtx", BANNER, "2000000000 2000000000 0")], "a.mtx:2:", "GB", **capped)
        self.assert_refused(["cg", self.write("a.mtx", BANNER, "20000000 20000000 0")], "a.mtx", "GB", **capped)
        self.assert_refused(["cg", "-"], ":2:", "GB of memory", input=f"{BANNER}\n9 9 1000000000\n", **capped)
        self.assert_refused(["cg", "stencil27:300"], "stencil27:300", "GB of memory", **capped)


class Symmetry(CommandTest):
    def test_the_message_names_both_entries(self):
        self.assert_refused(
            ["cg", self.write_matrix([[4, 1], [2, 3]])], "a.mtx", "not symmetric", "(1, 2) is 1,", "(2, 1) is 2"
        )
        self.assert_refused(["cg", self.write_matrix([[4, None], [1, 3]])], "(2, 1) is 1,", "(1, 2) is 0")

    def test_the_verdict_does_not_depend_on_scale(self):
        for scale in 2.0**-900, 1, 2.0**900:

            def matrix(upper, lower):
                return self.write_matrix([[4 * scale, upper * scale], [lower * scale, 3 * scale]])

            with self.subTest(scale=scale):
                self.solve(matrix(1, 1 + 1e-14))
                self.solve(matrix(1e-17, -3e-17))
                self.assert_refused(["cg", matrix(1, 1.000001)], "not symmetric")
                self.assert_refused(["cg", matrix(1e-9, 0)], "not symmetric")

    def test_a_large_entry_elsewhere_hides_nothing(self):
        self.assert_refused(["cg", self.write_matrix([[1e30, 0, 0], [0, 4, 1], [0, 2, 3]])], "(2, 3)")

    def test_few_digits_allow_a_difference_in_the_last(self):
        self.solve(self.write_matrix([[2.66667, 0.123457], [0.123456, 2]]))
        singles = struct.unpack("3f", struct.pack("3f", 8 / 3, 1 / 3, 1 / 3 + 3e-8))
        self.solve(self.write_matrix([[singles[0], singles[1]], [singles[2], 2]]))
        self.assert_refused(["cg", self.write_matrix([[8 / 3, 0.123457], [0.123456, 2]])], "not symmetric")
        self.assert_refused(["cg", self.write_matrix([[2.66667, 0.123466], [0.123456, 2]])], "not symmetric")


class Generated(CommandTest):
    def test_sizes_and_solution(self):
        for name, sizes in {
            "stencil7:1": (1, 1),
            "stencil7:7": (343, 2107),
            "stencil27:7": (343, 6859),
            "mesh1:7": (343, 4043),
            "mesh3:7": (1029, 9 * 4043),
        }.items():
            with self.subTest(name):
                report = self.solve(name, "--out", "x.mtx")
                self.assertEqual((report["rows"], report["nonzeros"]), sizes)
                self.assertLess(max(abs(x - 1) for x in self.solution()), 1e-5)

    def test_bad_names(self):
        for size in "", "0", "-3", "2.5", "8x", "1291", "9" * 30:
            self.assert_refused(["cg", f"stencil7:{size}"], f"stencil7:{size}:", "from 1 to 1290")
        self.assert_refused(["cg", "mesh3:895"], "from 1 to 894")
        self.assert_refused(["cg", "stencil9:4"], "stencil9:4", "stencil27:M")
