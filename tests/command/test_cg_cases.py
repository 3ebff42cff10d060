"""Small systems on which other CG programs have failed, on every device."""

from support import DEVICES, SMALL, CommandTest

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
