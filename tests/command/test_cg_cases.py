"""Small systems on which other CG programs have failed, on every device."""

import math

from support import DEVICES, SMALL, CommandTest, parse_json

SETTINGS = [["--device", device, "--preconditioner", name] for device in DEVICES for name in ("jacobi", "none")]


class Cases(CommandTest):
    def solve_everywhere(self, rows, b, *arguments, code=0):
        """Pairs of a report and a solution."""
        system = [self.write_matrix(rows), "--rhs", self.write_vector(b), "--out", "x.mtx"]
        return [(self.solve(*system, *arguments, *setting, code=code), self.solution()) for setting in SETTINGS]

    def test_a_zero_right_hand_side(self):
        for report, x in self.solve_everywhere(SMALL, [0, 0]):
            self.assertEqual((report["iterations"], report["relative_residual"], x), (0, 0, [0, 0]))

    def test_an_exact_first_guess(self):
        guess = self.write_vector([1, 2], "x0.mtx")
        for rtol in 1e-8, 0:
            for report, x in self.solve_everywhere(SMALL, [6, 7], "--x0", guess, "--rtol", rtol):
                self.assertEqual((report["iterations"], x), (0, [1, 2]))

    def test_no_iterations_allowed(self):
        for report, x in self.solve_everywhere(SMALL, [6, 7], "--max-iterations", 0, code=1):
            self.assertEqual((report["status"], report["relative_residual"], x), ("iteration_limit", 1, [0, 0]))

    def test_indefinite_matrices(self):
        for rows, b in ([[2, None], [None, -1]], [1, 2]), ([[1, 2], [2, 1]], [1, 0]):
            for setting in SETTINGS:
                run = self.orime("cg", self.write_matrix(rows), "--rhs", self.write_vector(b), *setting)
                self.assertEqual(run.returncode, 1)
                self.assertIn("not_positive_definite", run.stdout)
                self.assertIn("a.mtx: the matrix is not positive definite", run.stderr)

    def assert_solves(self, rows, b, expected):
        system = [self.write_matrix(rows), "--rhs", self.write_vector(b), "--out", "x.mtx"]
        for precision in "double", "float", "double-float":
            for name in "jacobi", "none":
                with self.subTest(rows=rows, precision=precision, preconditioner=name):
                    self.solve(*system, "--precision", precision, "--preconditioner", name, "--device", DEVICES[-1])
                    for found, right in zip(self.solution(), expected):
                        self.assertAlmostEqual(found, right, delta=1e-5)

    def test_a_boundary_value_held_by_a_penalty(self):
        for penalty in 1e6, 1e30, 1e60:
            rows = [[penalty, -1, None, None], [-1, 2, -1, None], [None, -1, 2, -1], [None, None, -1, 2]]
            self.assert_solves(rows, [penalty, 0, 0, 0], [1, 0.75, 0.5, 0.25])
            self.assert_solves(rows, [penalty, 0, 0, 1], [1, 1, 1, 1])

    def test_rows_that_a_penalty_hides_have_not_converged(self):
        system = [self.write_matrix([[1e30, -1], [-1, 2]]), "--rhs", self.write_vector([1e30, 0])]
        guess = self.write_vector([1, 0], "x0.mtx")
        for precision in "double", "float":
            options = ["--x0", guess, "--max-iterations", 0, "--precision", precision, "--device", DEVICES[-1]]
            self.solve(*system, *options, code=1)

    def test_rows_of_the_identity_with_their_columns_left_in(self):
        for sign in 1, -1:
            self.assert_solves([[1, None, None], [-sign, 2 * sign, -sign], [None, None, 1]], [1, 0, 3], [1, 2, 3])

    def test_a_negative_definite_matrix(self):
        self.assert_solves([[-4, -1], [-1, -3]], [-6, -7], [1, 2])

    def test_an_inconsistent_neumann_problem(self):
        rows, b = [[1, -1, 0], [-1, 2, -1], [0, -1, 1]], [1, 0, -0.999999]
        system = [self.write_matrix(rows), "--rhs", self.write_vector(b), "--out", "x.mtx", "--device", DEVICES[-1]]

        def fail(*options):
            run = self.orime("cg", *system, *options, "--json")
            self.assertEqual(run.returncode, 1)
            terms = [right - sum(a * x for a, x in zip(row, self.solution())) for row, right in zip(rows, b)]
            residual = math.hypot(*terms) / math.hypot(*b)
            self.assertAlmostEqual(parse_json(run.stdout)["relative_residual"], residual, delta=1e-12)
            return residual, run.stderr

        for name in "jacobi", "none":
            first, message = fail("--preconditioner", name)
            self.assertLess(first, 2e-6)
            self.assertRegex(message, "a.mtx: not converged; .*singular, and b inconsistent")
            for precision in "double", "float":
                again, _ = fail("--preconditioner", name, "--x0", "x.mtx", "--precision", precision, "--rtol", 1e-8)
                self.assertLessEqual(again, first * (1 + 1e-6))

    def test_rows_that_sum_to_zero_need_a_right_hand_side(self):
        for rows in (
            [[0.1, -0.1, None], [-0.1, 0.3, -0.2], [None, -0.2, 0.2]],
            [[1, -1], [-1, 1]],
            [[0.333334, -0.333333], [-0.333333, 0.333332]],
        ):
            self.assert_refused(["cg", self.write_matrix(rows)], "a.mtx", "rows sum to zero", "--rhs")
        self.solve(self.write_matrix([[1.000001, -1], [-1, 1.000001]]))

    def test_jacobi_names_a_zero_diagonal(self):
        for zero in 0, None:
            for device in DEVICES:
                self.assert_refused(["cg", self.write_matrix([[2, 1], [1, zero]]), "--device", device], "a.mtx", "row 2")

    def test_scales_at_which_squares_underflow_or_overflow(self):
        for a_scale, x_scale in (1, 1e-170), (1, 1e170), (1e-170, 1e170), (1e300, 1):
            rows = [[a_scale * value for value in row] for row in SMALL]
            for _, x in self.solve_everywhere(rows, [a_scale * x_scale * value for value in (6, 7)]):
                self.assertAlmostEqual(x[0] / x_scale, 1, places=12)
                self.assertAlmostEqual(x[1] / x_scale, 2, places=12)

    def test_the_identity_of_order_65536(self):
        n = 65536
        entries = (f"{i} {i} 1" for i in range(1, n + 1))
        matrix = self.write("a.mtx", "%%MatrixMarket matrix coordinate real general", f"{n} {n} {n}", *entries)
        for device in DEVICES:
            self.assertEqual(self.solve(matrix, "--device", device, "--out", "x.mtx")["iterations"], 1)
            self.assertTrue(self.solution() == [1] * n)

    def test_the_preconditioner_and_the_tolerance_reach_the_solver(self):
        diagonal = self.write_matrix([[1, 0, 0], [0, 2, 0], [0, 0, 4]])
        self.assertEqual(self.solve(diagonal)["iterations"], 1)
        self.assertEqual(self.solve(diagonal, "--preconditioner", "none")["iterations"], 3)
        self.assertTrue(1e-4 < self.solve("stencil7:8", "--rtol", 1e-2)["relative_residual"] <= 1e-2)
