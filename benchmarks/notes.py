"""Collects warnings about a run. Each is printed at once on standard error, and again below the table."""

import sys


def progress(line):
    print(line, file=sys.stderr, flush=True)


class Notes:
    def __init__(self):
        self.lines = []
        self.failed = False

    def add(self, line):
        progress(line)
        self.lines.append(line)

    def fail(self, line):
        self.failed = True
        self.add(f"**Failed:** {line}")

    def finish(self):
        """Prints the notes as the end of a Markdown list, and gives the exit code."""
        print("".join(f"- {line}\n" for line in self.lines), flush=True)
        return 1 if self.failed else 0
