"""The kernel cache as the `orime` command uses it: shared by processes, damaged, and unusable."""

import os
import unittest
from concurrent.futures import ThreadPoolExecutor

from support import DEVICES, CommandTest

# OpenMP's kernels are compiled with the program, so it has nothing to cache.
COMPILING = [name for name in DEVICES if not name.startswith("openmp")]
PROCESSES = 8


def inodes(folder):
    """A store replaces its entry's file, so an unchanged inode means that the entry was not written again."""
    return {entry.name: entry.stat().st_ino for entry in folder.iterdir()}


@unittest.skipUnless(COMPILING, "ORIME_TEST_DEVICES names no device that compiles kernels at run time")
class KernelCacheTest(CommandTest):
    def solution_hash(self, device, cache=None):
        settings = {"ORIME_CACHE_DIR": str(cache)} if cache else {}
        return self.solve("stencil7:4", "--device", device, env=settings)["solution_hash"]

    def test_processes_fill_an_empty_cache_and_a_damaged_entry_is_rebuilt(self):
        for device in COMPILING:
            with self.subTest(device=device):
                cache = self.folder / device
                with ThreadPoolExecutor(PROCESSES) as pool:
                    hashes = list(pool.map(self.solution_hash, [device] * PROCESSES, [cache] * PROCESSES))
                self.assertEqual(hashes, [hashes[0]] * PROCESSES)
                entries = sorted(cache.iterdir())
                self.assertEqual({entry.suffix for entry in entries}, {".kernel"})

                damaged = entries[0]
                os.truncate(damaged, damaged.stat().st_size // 2)
                before = inodes(cache)
                self.assertEqual(self.solution_hash(device, cache), hashes[0])
                repaired = inodes(cache)
                self.assertEqual([name for name in repaired if repaired[name] != before.get(name)], [damaged.name])

                self.assertEqual(self.solution_hash(device, cache), hashes[0])
                self.assertEqual(inodes(cache), repaired, "a run on a whole cache compiled a kernel again")

    def test_an_unusable_cache_folder_still_solves(self):
        # Unlike a folder's mode, a file in the way also stops root.
        obstacle = self.folder / "file"
        obstacle.write_text("not a folder")
        for device in COMPILING:
            with self.subTest(device=device):
                expected = self.solution_hash(device)
                self.assertEqual(self.solution_hash(device, obstacle / "cache"), expected)
                self.assertEqual(obstacle.read_text(), "not a folder")


if __name__ == "__main__":
    unittest.main()
