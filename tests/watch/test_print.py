"""orime::print."""

from support import WatchedTest, on_each_device


class Print(WatchedTest):
    @on_each_device
    def test_every_device_prints_the_same_text(self):
        self.assertEqual(
            self.watch("print").stdout,
            '0 0.100 0.1 -5 0xffffffffffffffff false "%s" {}\n'
            '1 0.100 0.1 -5 0xfffffffffffffffe true "%s" {}\n'
            "last\n" + "gang of 3\nlane 2\n" * 2,
        )

    @on_each_device
    def test_output_past_the_limit_is_not_lost_in_silence(self):
        run = self.watch("print_much")
        self.assertEqual(len(set(run.stdout.split())), 70_000 if self.in_place else 65_536)
        self.assertEqual("called print 70000 times" in run.stderr, not self.in_place)

    @on_each_device
    def test_a_format_that_does_not_suit_its_values_is_refused(self):
        self.assertRegex(self.watch("print_badly", status=1).stderr, r"program.cpp:\d+ is refused: the format")
