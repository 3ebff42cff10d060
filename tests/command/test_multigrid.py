"""orime bicgstab, and the options of multigrid."""

from support import DEVICES, SMALL, HostTest, parse_json

MULTIGRID = "--preconditioner", "multigrid"


class Multigrid(HostTest):
    def write_truss(self, length=100, height=4):
        """Bars along and across the squares of a grid, whose first column rests on springs. Returns the nodes."""
        nodes = [(x, y) for x in range(length) for y in range(height)]
        entries = [(k, k, 1) for k in range(2 * height)]
        for i, (x, y) in enumerate(nodes):
            for step in (1, 0), (0, 1), (1, 1), (1, -1):
                if x + step[0] < length and 0 <= y + step[1] < height:
                    ends = (i, 1), (i + step[0] * height + step[1], -1)
                    bar = [(2 * node + axis, sign * step[axis]) for node, sign in ends for axis in (0, 1)]
                    entries += [(row, column, u * v) for row, u in bar for column, v in bar]
        lines = [f"{row + 1} {column + 1} {value}" for row, column, value in entries]
        size = f"{2 * len(nodes)} {2 * len(nodes)} {len(lines)}"
        self.write("truss.mtx", "%%MatrixMarket matrix coordinate real general", size, *lines)
        self.write_vector([0, -1] * len(nodes))
        return nodes

    def solve_truss(self, *options):
        return self.solve("truss.mtx", "--rhs", "b.mtx", "--rtol", "1e-6", *options)

    def test_every_device_gives_the_same_levels_and_bits(self):
        runs = [self.solve("mesh1:14", *MULTIGRID, "--device", device) for device in DEVICES]
        runs.append(self.solve("mesh1:14", *MULTIGRID, env={"OMP_NUM_THREADS": "5"}))
        for run in runs:
            self.assertLessEqual(run["iterations"], 10)
            self.assertEqual((run["solution_hash"], run["levels"]), (runs[0]["solution_hash"], runs[0]["levels"]))
        self.assertEqual(runs[0]["levels"][0], {"rows": 14**3, "nonzeros": runs[0]["nonzeros"]})
        self.assertRegex(self.orime("cg", "mesh1:14", *MULTIGRID).stdout, r"level 0 +2744 rows.*\nlevel 1 ")

    def test_coordinates_and_vectors_are_read_as_programs_save_them(self):
        nodes = self.write_truss()
        plain = self.solve_truss(*MULTIGRID)
        xs, ys = zip(*nodes)
        modes = [[1, 0] * len(nodes), [0, 1] * len(nodes), [part for x, y in nodes for part in (-y, x)]]
        array = "%%MatrixMarket matrix array real general"
        forms = [
            ("--coordinates", ["# x y", *(f"{x}\t{y:e}\r" for x, y in nodes)]),
            ("--coordinates", ["A truss", '"x","y"', *(f"{x},{y}" for x, y in nodes), ","]),
            ("--coordinates", [f'"{x:.17f}"; {y};' for x, y in nodes]),
            ("--coordinates", ["name,Y (m),X (m),part", "a,m,m,b", *(f"n{k},{y},{x},steel" for k, (x, y) in enumerate(nodes))]),
            ("--coordinates", ["node y x", *(f"{k} {y} {x}" for k, (x, y) in enumerate(nodes))]),
            ("--coordinates", [" ".join(map(str, xs)), " ".join(map(str, ys))]),
            ("--coordinates", [array, f"{len(nodes)} 2", *xs, *ys]),
            ("--near-null", [" ".join(map(str, row)) for row in zip(*modes)]),
            ("--near-null", [" ".join(map(str, mode)) for mode in modes]),
            ("--near-null", [array, f"{2 * len(nodes)} 3", *modes[0], *modes[1], *modes[2]]),
        ]
        runs = [self.solve_truss(*MULTIGRID, option, self.write("table", *lines)) for option, lines in forms]
        self.assertEqual({run["solution_hash"] for run in runs}, {runs[0]["solution_hash"]})
        self.assertLess(runs[0]["iterations"], plain["iterations"] / 3)

    def test_a_table_that_does_not_fit_is_refused(self):
        start = "cg", self.write_matrix(SMALL), *MULTIGRID
        self.assert_refused([*start, "--coordinates", self.write("t", "1 0 0", "2 1 0")], "t: the table is 2 x 3")
        self.assert_refused([*start, "--near-null", self.write("t", "1", "1", "1")], "3 x 1", "2 rows")
        self.assert_refused([*start, "--near-null", self.write("t", "1 2", "1")], "t:2", "1 numbers, but the first has 2")
        self.assert_refused([*start, "--near-null", self.write("t", "1,2", "1,3")], "decimal mark or a separator")
        self.assert_refused([*start, "--near-null", self.write("t", "1,5 2,5", "1 3")], "t:1", "decimal point")
        self.assert_refused([*start, "--near-null", self.write("t", "1,5;2", "1;3")], "t:1", "decimal point")
        self.assert_refused([*start, "--near-null", self.write("t", "1,,2", "1,3,2")], "t:1", "missing")
        self.assert_refused([*start, "--near-null", self.write("t", "nan,1.0", "1,3")], "t:1", "not finite")
        for spoilt in "#N/A,1.0", "1.0,#DIV/0!", "1.0 #VALUE!":
            self.assert_refused([*start, "--near-null", self.write("t", "1.0,3", spoilt)], "t:2", "is not a number")
        self.assert_refused([*start, "--near-null", self.write("t", "x y")], "no line starts with a number")
        huge = self.write("t", "%%MatrixMarket matrix coordinate real general", "2 2000000000 0")
        self.assert_refused([*start, "--near-null", huge], "2 x 2000000000")
        self.assert_refused([*start, "--near-null", "t", "--coordinates", "t"], "excludes")
        self.assert_refused([*start, "--coordinates", "t", "--out", "t"], "would replace the coordinates")
        self.assert_refused(["cg", "a.mtx", "--coordinates", "t"], "needs --preconditioner multigrid")

    def test_a_long_solve_suggests_multigrid(self):
        self.write_truss()
        self.assertIn("--preconditioner multigrid", self.solve_truss()["advice"])
        self.assertRegex(self.orime("cg", "truss.mtx", "--rhs", "b.mtx").stdout, "advice +--preconditioner multigrid")
        self.assertEqual(self.solve("stencil7:4")["advice"], "")

    def test_an_absolute_tolerance_holds_in_every_precision(self):
        self.write_vector([3e40, 4e40] + [0] * 62)
        for precision in "double", "float":
            start = "stencil7:4", "--rhs", "b.mtx", "--precision", precision
            absolute, relative = self.solve(*start, "--atol", "5e38"), self.solve(*start, "--rtol", "0.01")
            self.assertEqual(absolute["solution_hash"], relative["solution_hash"])


class BiCGStab(HostTest):
    def test_it_solves_what_cg_refuses(self):
        system = self.write_matrix([[4, 1], [-2, 3]]), "--rhs", self.write_vector([6, 4]), "--out", "x.mtx"
        self.assert_refused(["cg", *system], "not symmetric", '"orime bicgstab"')
        for options in [], MULTIGRID, ["--preconditioner", "none"], ["--precision", "double-float"]:
            run = self.orime("bicgstab", *system, *options, "--json")
            self.assertEqual((run.returncode, parse_json(run.stdout)["method"]), (0, "bicgstab"))
            for found, expected in zip(self.solution(), [1, 2], strict=True):
                self.assertAlmostEqual(found, expected, places=7)

    def test_a_breakdown_is_reported(self):
        system = self.write_matrix([[0, 0], [0, 0]]), "--rhs", self.write_vector([1, 2])
        run = self.orime("bicgstab", *system, "--preconditioner", "none", "--json")
        self.assertEqual((run.returncode, parse_json(run.stdout)["status"]), (1, "breakdown"))
        self.assertIn("broke down", run.stderr)
