"""The finished build, installed or packaged."""

import json
import os
import shutil
import unittest
from pathlib import Path

from support import BUILD, CMAKE, HAS_CLANG, PackageTest


class Installed(PackageTest):
    def check_command(self, prefix):
        if os.environ.get("ORIME_HAS_COMMAND") == "1":
            self.assertIn("converged", self.run_command(prefix / "bin/orime", "cg", "stencil7:3", "--device", "check"))

    def pack(self, generator, pattern):
        cpack = Path(shutil.which(CMAKE)).with_name("cpack")
        self.run_command(cpack, "-G", generator, "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        (package,) = self.folder.glob(pattern)
        return package

    def test_a_moved_tree_serves_cmake_and_pkg_config(self):
        prefix = self.install_and_move(BUILD)
        has_mpi = any(prefix.rglob("orime-mpi-targets.cmake"))
        options = f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCOMPONENTS={'mpi' if has_mpi else ''}"
        self.build_user(*options, flags="-O3 -march=native -Wall -Wextra -Werror")
        self.check_user()
        self.check_command(prefix)
        self.check_pkg_config(prefix)
        program = self.build / "program"
        self.assertIn("is absent", self.run_command(program, succeeds=False, ORIME_DEVICE="openmp:99"))
        self.assertIn("ORIME_DEVICE", self.run_command(program, succeeds=False, ORIME_DEVICE="gpu"))
        self.assertNotIn("libmpi", self.run_command("ldd", program))
        if has_mpi:
            self.assertIn("1 rank", self.run_command(self.build / "ranks"))

    @unittest.skipUnless(HAS_CLANG, "it needs clang")
    def test_ordinary_kernels_build_with_make_and_again_when_a_header_changes(self):
        prefix = self.install_and_move(BUILD)
        options = "-G", "Unix Makefiles", "-DORDINARY=ON", f"-DCMAKE_PREFIX_PATH={prefix}"
        self.run_command(CMAKE, "-S", self.user, "-B", self.build, *options)
        self.run_command(CMAKE, "--build", self.build, "--target", "simulation")
        self.check_ordinary()
        self.assertNotIn("Building", self.run_command(CMAKE, "--build", self.build, "--target", "simulation"))

        # Only the other file includes this header, but the kernel has its function inlined.
        folder = self.user / "ordinary"
        (folder / "include/law.hpp").write_text("constexpr double stiffness = 3;\n")
        self.run_command(CMAKE, "--build", self.build, "--target", "simulation")
        self.check_ordinary(answer="sum 4000")

        self.run_command("make", "-C", folder, PATH=f"{prefix}/bin:{os.environ['PATH']}")
        self.check_ordinary(folder / "simulation", "sum 4000")

    def test_the_tar_archive(self):
        self.run_command("tar", "-xf", self.pack("TGZ", "orime-*.tar.gz"), "-C", self.folder)
        (prefix,) = [path for path in self.folder.glob("orime-*") if path.is_dir()]
        self.build_user(f"-DCMAKE_PREFIX_PATH={prefix}")
        self.check_user()
        self.check_command(prefix)

    def test_the_debian_package(self):
        if not shutil.which("dpkg-shlibdeps"):
            self.skipTest("it needs dpkg-dev")
        package = self.pack("DEB", "orime_*.deb")
        for need in "clang", "libboost-dev", "libfmt-dev":
            self.assertIn(need, self.run_command("dpkg-deb", "--field", package, "Depends"))
        self.run_command("dpkg-deb", "--extract", package, self.folder / "root")
        self.build_user(f"-DCMAKE_PREFIX_PATH={self.folder}/root/usr")
        self.check_user()
        self.check_command(self.folder / "root/usr")

    def test_nothing_that_is_installed_is_built_for_this_cpu(self):
        commands = [each["command"] for each in json.loads((BUILD / "compile_commands.json").read_text())]
        installed = [line for line in commands if any(f"/orime{end}.dir/" in line for end in ("", "_mpi", "_command"))]
        self.assertTrue(installed)
        for line in installed:
            self.assertNotRegex(line.replace(os.environ.get("CXXFLAGS", ""), ""), r" -m(arch|cpu|avx|fma|sse)")
