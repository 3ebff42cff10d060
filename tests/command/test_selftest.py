"""orime selftest."""

from support import DEVICES, CommandTest, parse_json


class Selftest(CommandTest):
    def test_every_device_agrees_with_check(self):
        for device in DEVICES:
            with self.subTest(device):
                run = self.orime("selftest", "--device", device, "--json")
                self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
                report = parse_json(run.stdout)
                self.assertTrue(report["passed"])
                self.assertGreater(len(report["results"]), 10)
                for result in report["results"]:
                    self.assertTrue(result["device"].startswith(device))
                    self.assertEqual(result["status"], "same")
                (summary,) = report["devices"]
                self.assertEqual([summary["float"], summary["double"]], ["same", "same"])
                self.assertEqual(summary["driver"] == "", device.startswith("openmp"))

    def test_the_report_can_hold_a_benchmark(self):
        (summary,) = parse_json(self.orime("selftest", "--device", DEVICES[-1], "--json", "--benchmark").stdout)["devices"]
        self.assertEqual([each["name"] for each in summary["benchmark"]][:3], ["triad", "launch", "stencil7:16"])
        self.assertTrue(all(each["value"] > 0 for each in summary["benchmark"]))

    def test_a_device_with_other_bits_is_found(self):
        if "opencl" not in DEVICES or "pthread" not in self.orime("devices").stdout:
            self.skipTest("it needs PoCL, whose compiler can be told to cut corners")
        # Orime's own probe would find a flag such as -cl-fast-relaxed-math, and refuse the kernels.
        careless = {"POCL_EXTRA_BUILD_FLAGS": "-D_cl_floor=_cl_trunc", "ORIME_CACHE_DIR": str(self.folder), "POCL_CACHE_DIR": str(self.folder)}
        run = self.orime("selftest", "--device", "opencl", env=careless)
        self.assertEqual(run.returncode, 1, run.stdout)
        self.assertRegex(run.stdout, r"arithmetic in float +differs: in \d+ of \d+ numbers")
        self.assertRegex(run.stdout, r"atomics +same")

    def test_an_absent_device_is_a_failure(self):
        self.assert_refused(["selftest", "--device", "cuda:99"], "cuda", code=3)

    def test_check_solves_with_the_same_bits(self):
        hashes = {self.solve("mesh3:4", "--device", name)["solution_hash"] for name in (DEVICES[0], "check")}
        self.assertEqual(len(hashes), 1)
