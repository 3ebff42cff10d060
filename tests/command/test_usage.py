"""Options, reports and the list of devices."""

import os
import re
import struct
from pathlib import Path

from support import DEVICES, SMALL, CommandTest, parse_json


class Usage(CommandTest):
    def test_help_has_options_and_examples(self):
        for arguments, part in (["--help"], "devices"), (["cg", "--help"], "--max-iterations"):
            run = self.orime(*arguments)
            self.assertEqual(run.returncode, 0)
            self.assertIn(part, run.stdout)
            self.assertIn("orime cg stencil27:64", run.stdout)

    def test_wrong_commands(self):
        self.assert_refused([], "cg", "devices")
        self.assert_refused(["solve"], "solve")
        self.assert_refused(["cg"], "MATRIX")
        self.assert_refused(["cg", "stencil7:2", "b.mtx"], "b.mtx")
        self.assert_refused(["cg", "stencil7:2", "--tolerance", "1"], "--tolerance")
        self.assert_refused(["cg", "stencil7:2", "--rtol"], "--rtol")

    def test_a_slip_gets_a_suggestion(self):
        self.assert_refused(["device"], 'did you mean "devices"?')
        self.assert_refused(["--verison"], 'did you mean "--version"?')
        self.assert_refused(["cg", "--devcie", "cuda", "a.mtx"], 'did you mean "--device"?')
        self.assert_refused(["cg", "a.mtx", "--max-iter=5"], 'did you mean "--max-iterations"?')
        self.assert_refused(["selftest", "--jsno"], 'did you mean "--json"?', "orime selftest --help")
        self.assert_refused(["cg", "stencil7:2", "--device", "CUDA"], 'did you mean "cuda"?')
        self.assert_refused(["cg", "stencil7:2"], 'did you mean "openmp"?', env={"ORIME_DEVICE": "opnemp:0"})
        self.assertNotIn("did you mean", self.orime("cg", "a.mtx", "--colour").stderr)

    def test_the_version_is_that_of_the_header(self):
        header = (Path(__file__).parents[2] / "core/include/orime/version.hpp").read_text()
        self.assertEqual(self.orime("--version").stdout, "orime {}.{}.{}\n".format(*re.findall(r"\d+", header)))

    def test_standard_input_has_one_reader(self):
        self.assert_refused(["cg", "-", "--rhs", "-"], "only one", input="")

    def test_wrong_option_values(self):
        for option, values in {
            "--rtol": ["-1e-8", "nan", "inf", "1e999", "1,5", "small", ""],
            "--max-iterations": ["-1", "1.5", "9" * 20, ""],
            "--repeat": ["0", "-1", "twice"],
            "--preconditioner": ["ilu", ""],
            "--rhs": [""],
            "--out": [""],
        }.items():
            for value in values:
                with self.subTest(option=option, value=value):
                    self.assert_refused(["cg", "stencil7:2", option, value], option)

    def test_an_unknown_device_is_bad_usage_and_an_absent_one_a_failure(self):
        self.assert_refused(["cg", "stencil7:2", "--device", "abacus"], "abacus")
        self.assert_refused(["cg", "stencil7:2", "--device", "cuda:99"], "cuda", code=3)
        self.assert_refused(["cg", "stencil7:2"], "cuda", code=3, env={"ORIME_DEVICE": "cuda:99"})

    def test_the_device_option_overrides_the_environment(self):
        for device in DEVICES:
            report = self.solve("stencil7:2", "--device", device, env={"ORIME_DEVICE": "cuda:99"})
            self.assertTrue(report["device"].startswith(device))


class Report(CommandTest):
    def test_json(self):
        report = self.solve(self.write_matrix(SMALL), "--out", "x.mtx")
        self.assertEqual(
            " ".join(report),
            "status iterations relative_residual rows nonzeros device ranks partition halo method preconditioner levels "
            "precision read_seconds setup_seconds solve_seconds solution_hash advice",
        )
        self.assertEqual((report["iterations"], report["rows"], report["nonzeros"]), (2, 2, 4))
        for phase in "read", "setup", "solve":
            self.assertGreater(report[f"{phase}_seconds"], 0)

        fnv = 0xCBF29CE484222325
        for byte in struct.pack("2d", *self.solution()):
            fnv = (fnv ^ byte) * 0x100000001B3 % 2**64
        self.assertEqual(report["solution_hash"], f"{fnv:016x}")

    def test_text(self):
        run = self.orime("cg", self.write_matrix(SMALL))
        self.assertEqual((run.returncode, run.stderr), (0, ""))
        self.assertRegex(run.stdout, r"status +converged\niterations +2\n")

    def test_every_repeat_starts_from_the_first_guess(self):
        once, thrice = self.solve("mesh1:6"), self.solve("mesh1:6", "--repeat", 3)
        for key in "iterations", "solution_hash":
            self.assertEqual(once[key], thrice[key])

    def test_all_devices_side_by_side(self):
        names = [device["name"] for device in parse_json(self.orime("devices", "--json").stdout)["devices"]]
        names.remove("check:0")
        alone = self.solve("mesh1:6", "--out", "alone.mtx")
        run = self.orime("cg", "mesh1:6", "--device", "all", "--json", "--out", "x.mtx")
        report = parse_json(run.stdout)
        self.assertEqual((run.returncode, report["bits_agree"], report["omitted"]), (0, True, []))
        self.assertEqual([(each["device"], each["solution_hash"]) for each in report["runs"]], [(name, alone["solution_hash"]) for name in names])
        self.assertEqual((self.folder / "x.mtx").read_text(), (self.folder / "alone.mtx").read_text())
        run = self.orime("cg", "mesh1:6", "--device", "all", "--max-iterations", 2)
        self.assertEqual((run.returncode, run.stdout.count("iteration_limit")), (1, len(names)))
        self.assertIn("The bits agree" if len(names) > 1 else "no two solutions", run.stdout)

    def test_a_report_that_cannot_be_written_is_an_error(self):
        with open("/dev/full", "w") as full:
            self.assert_refused(["cg", "stencil7:2"], "standard output", "No space left", stdout=full)
        reading_end, writing_end = os.pipe()
        os.close(reading_end)
        self.addCleanup(os.close, writing_end)
        self.assert_refused(["devices"], "standard output", "Broken pipe", stdout=writing_end)


class Devices(CommandTest):
    def test_json(self):
        for device in DEVICES:
            report = parse_json(self.orime("devices", "--json", env={"ORIME_DEVICE": device}).stdout)
            (default,) = [each for each in report["devices"] if each["default"]]
            self.assertTrue(default["name"].startswith(device))
            self.assertIn(default["kind"], ["cpu", "gpu"])
            self.assertTrue(default["description"])
            self.assertTrue(all(backend["name"] and backend["reason"] for backend in report["missing_backends"]))

    def test_text_says_what_json_says(self):
        report, text = parse_json(self.orime("devices", "--json").stdout), self.orime("devices").stdout
        self.assertEqual(text.count("(default)"), 1)
        for device in report["devices"]:
            self.assertIn(device["name"], text)
            self.assertIn(f"compute units: {device['compute_units']}; gangs of up to {device['max_gang_lanes']} lanes", text)
            self.assertGreaterEqual(device["memory_bytes"], device["max_allocation_bytes"])
            self.assertGreaterEqual(device["max_shared_bytes"], 32 << 10)
            self.assertIsInstance(device["has_doubles"], bool)
        for backend in report["missing_backends"]:
            self.assertIn(backend["reason"], text)

    def test_the_list_needs_no_default_device(self):
        for name in "cuda:99", "abacus":
            run = self.orime("devices", "--json", env={"ORIME_DEVICE": name})
            self.assertEqual(run.returncode, 0)
            self.assertIn("no default device", run.stderr)
            self.assertEqual({device["default"] for device in parse_json(run.stdout)["devices"]}, {False})
