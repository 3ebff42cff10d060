"""ORIME_EXPLAIN, ORIME_DUMP, ORIME_PROFILE and ORIME_NOTIFY."""

import json
import re

from support import WatchedTest, on_each_device


class Reports(WatchedTest):
    @on_each_device
    def test_nothing_is_said_unless_it_is_asked_for(self):
        run = self.watch("copies", EXPLAIN=0, PROFILE=0, NOTIFY="", DUMP="")
        self.assertEqual((run.stdout, run.stderr), ("15\n", ""))

    @on_each_device
    def test_explain_speaks_once_of_each_loop(self):
        text = self.watch("copies", EXPLAIN=1).stderr
        self.assertEqual(len(re.findall(r'the loop "again" at \S*program.cpp:\d+, on ', text)), 1)
        self.assertIn("a loop of 1000 iterations, as " + ("1 thread" if self.in_place else "4 groups of 256 lanes"), text)
        self.assertIn("array 1: 1000 elements, read; " + ("used in place" if self.in_place else "copied in at each"), text)
        self.assertIn("read and written; " + ("used in place" if self.in_place else "copied in and out"), text)
        self.assertIn('present, from copyin "kept"', text)
        self.assertIn('the array "sums"', text)
        self.assertNotIn("warning", text)

    @on_each_device
    def test_explain_warns_of_the_array_that_is_not_coalesced(self):
        _, read, written, unused = self.watch("transpose", EXPLAIN=1).stderr.split("  array ")
        self.assertIn("layout as declared", read)
        self.assertNotIn("warning", read)
        self.assertIn("not coalesced on a GPU: neighbouring lanes differ in dimension 0", written)
        self.assertIn("not used", unused)

    @on_each_device
    def test_explain_says_whether_a_cpu_vectorises_and_if_not_why(self):
        if not self.in_place:
            return self.assertNotIn("vectorised", self.watch("transpose", EXPLAIN=1).stderr)
        _, streams, atomics, search = self.watch("vectors", EXPLAIN=1).stderr.split("orime: the loop")
        self.assertRegex(streams, "\n  (vectorised for|not vectorised: the processor)")
        self.assertIn("not vectorised: it has atomics", atomics)
        self.assertRegex(search, "not vectorised: (it has a loop of its own|the processor)")
        self.assertIn("does not allow AVX2", self.watch("vectors", EXPLAIN=1, CPU_ISA="baseline").stderr)

    @on_each_device
    def test_dump_writes_each_source_under_its_name(self):
        self.watch("transpose", DUMP=self.folder / "new folder")
        files = list((self.folder / "new folder").iterdir())
        self.assertEqual(len(files), 0 if self.in_place else 1)
        for file in files:
            self.assertRegex(file.name, r"^orime_program_\d+\.\w+\.(cl|cu|hip)$")
            self.assertRegex(file.read_text(), file.name.split(".")[0] + r"\([^)]*array2_extent1")

    @on_each_device
    def test_the_profile_counts_calls_and_bytes_and_names_the_cure(self):
        run = self.watch("copies", PROFILE=1)
        self.assertEqual(run.stdout, "15\n")
        self.assertRegex(run.stderr, r'\n +5 +[\d.]+ +120000 +[\d.]+ +\S+ +the loop "again"')
        self.assertRegex(run.stderr, r'\n +3 +[\d.]+ +72000 +[\d.]+ +\S+ +the loop ""quoted')
        self.assertRegex(run.stderr, r'\n +1 +0 +[\d.]+ +8000 +[\d.]+ +\S+ +copyin "kept"')
        cures = re.findall(r'array (\d) of the loop "again".* 5 times.*orime::data_region', run.stderr)
        self.assertEqual(sorted(cures), [] if self.in_place else ["1", "2"])

    @on_each_device
    def test_the_timeline_is_json_whatever_the_labels_hold(self):
        path = self.folder / "time line.json"
        self.assertEqual(self.watch("copies", PROFILE=path).stderr, "")
        events = json.loads(path.read_text())["traceEvents"]
        kernels = [event for event in events if event.get("cat") == "kernel" and "the loop" in event["name"]]
        self.assertEqual([event["name"].split(" at ")[0] for event in kernels],
                         ['the loop "again"'] * 5 + ['the loop ""quoted"\\\n\ufffd"'] * 3)
        threads = {event["tid"]: event["args"]["name"] for event in events if event["name"] == "thread_name"}
        self.assertEqual([threads[kernels[k]["tid"]] for k in (0, -1)], ["own queue", "queue 1"])
        for earlier, later in zip(kernels, kernels[1:]):
            self.assertGreaterEqual(earlier["dur"], 0)
            self.assertLessEqual(earlier["ts"] + earlier["dur"], later["ts"])

    @on_each_device
    def test_notify_logs_the_kinds_that_it_is_given(self):
        def kinds(setting):
            return set(re.findall(r"^orime: (\w+) on ", self.watch("copies", NOTIFY=setting).stderr, re.MULTILINE))

        self.assertEqual(kinds("1"), {"launch", "copy", "region", "wait"})
        self.assertEqual(kinds("Copy, wait"), {"copy", "wait"})
        self.assertRegex(self.watch("copies", NOTIFY="copy").stderr, r'8000 bytes to the device, of copyin "kept"')

    @on_each_device
    def test_a_setting_that_cannot_work_stops_the_first_loop(self):
        (self.folder / "file").touch()
        for name, value, cause in [
            ("NOTIFY", "launch,copies", 'has "copies"'),
            ("EXPLAIN", "yes", "it can be 0 or 1"),
            ("PROFILE", "out.txt", "ends in .json"),
            ("PROFILE", self.folder / "absent" / "t.json", "No such file"),
            ("DUMP", self.folder / "file" / "below", "cannot make the folder"),
        ]:
            self.assertRegex(self.watch("copies", status=1, **{name: value}).stderr, f"^ORIME_{name}.*{cause}")
