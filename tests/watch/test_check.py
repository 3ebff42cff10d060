"""The check device, as a whole program sees it."""

from support import WatchedTest


class Check(WatchedTest):
    device = "check"

    def test_a_result_lost_by_the_last_region_fails_the_process(self):
        run = self.watch("lose_result", status=1)
        self.assertEqual(run.stdout, "finished\n")
        self.assertRegex(run.stderr, r"program.cpp:\d+ writes element 0 of array 2 .* the result is lost")
        self.assertEqual(self.watch("lose_result", CHECK_ALLOW="lost").stderr, "")

    def test_a_kernel_prints_once_although_both_forms_run(self):
        self.assertEqual(self.watch("print").stdout.count("lane 2"), 2)
        self.assertEqual(len(self.watch("print_much").stdout.split()), 70_000)

    def test_the_reports_work(self):
        run = self.watch("copies", EXPLAIN=1, PROFILE=1, NOTIFY="launch,copy")
        self.assertEqual(run.stdout, "15\n")
        self.assertIn("on check:0", run.stderr)
