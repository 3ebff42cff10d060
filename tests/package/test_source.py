"""Orime's source, configured alone or inside another project."""

import shutil
import subprocess

from support import CMAKE, HAS_CLANG, ROOT, PackageTest


def quickest_compiler():
    """As a setting. clang++ is twice as quick without optimisation, and the other tests have the default."""
    probe = "clang++", "-fopenmp", "-fsyntax-only", "-x", "c++", "-"
    works = shutil.which("clang++") and subprocess.run(probe, input=b"#include <omp.h>", capture_output=True).returncode == 0
    return {"CXX": "clang++"} if works else {}


class Source(PackageTest):
    def make_repository(self):
        """Of the working tree, which may be ahead of its last commit, or have none."""
        unwanted = lambda folder, names: [n for n in names if folder == str(ROOT) and n.startswith((".", "build"))]
        repository = shutil.copytree(ROOT, self.folder / "repository", ignore=unwanted, symlinks=True)
        git = "git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.invalid"
        for step in ["init", "-b", "main"], ["add", "."], ["commit", "--no-gpg-sign", "--no-verify", "-m", "All"]:
            self.run_command(*git, *step)
        return repository.as_uri()

    def check_parent_is_untouched(self, build):
        self.assertEqual((build / "after.txt").read_text(), (build / "before.txt").read_text())
        self.assertNotRegex(self.run_command(CMAKE, "--build", build, "--target", "help"), "orime_tests|orime_command|example_")
        self.run_command(CMAKE, "--install", build, "--prefix", self.folder / "nothing")
        self.assertFalse((self.folder / "nothing").exists())

    def test_fetch_content_then_add_subdirectory_then_a_shared_install(self):
        """One unoptimised build of the library serves all three."""
        quick = "-DBUILD_SHARED_LIBS=ON", "-DCMAKE_UNITY_BUILD=ON", "-DORIME_LARGE_UNITS=ON", "-DORIME_MPI=OFF"
        quick += (f"-DORDINARY={int(HAS_CLANG)}",)
        self.build_user(f"-DGIT_URL={self.make_repository()}", *quick, flags="-O0", **quickest_compiler())
        self.check_user()
        if HAS_CLANG:
            self.check_ordinary()
        self.check_parent_is_untouched(self.build)

        source = f"-DSOURCE={self.build}/_deps/orime-src"
        self.build_user(source, "-DORDINARY=OFF")
        self.check_user()
        self.run_command(CMAKE, "-S", self.user, "-B", self.folder / "fresh", source)
        self.check_parent_is_untouched(self.folder / "fresh")

        self.build_user("-DORIME_INSTALL=ON")
        prefix = self.install_and_move(self.build)
        shutil.rmtree(self.build)
        self.build_user(f"-DCMAKE_PREFIX_PATH={prefix}")
        self.assertIn("liborime.so", self.run_command("ldd", self.build / "program"))
        self.check_user()
        self.check_pkg_config(prefix)

    def test_the_preset_for_packages_configures(self):
        self.run_command(CMAKE, "-S", ROOT, "--preset", "package", "-B", self.build, "-DORIME_MPI=OFF")
        self.assertTrue((self.build / "CPackConfig.cmake").exists())

    def test_a_backend_that_is_unknown_or_missing_stops_the_configuration(self):
        hidden = [
            "-DORIME_OPENCL_INCLUDE_DIR=OFF",
            "-DCMAKE_DISABLE_FIND_PACKAGE_OpenMP=ON",
        ]
        remedies = {
            "metal": "cuda;hip;opencl;openmp",
            "opencl": "opencl-c-headers",
            "openmp": "libomp-dev",
        }
        for backend, remedy in remedies.items():
            with self.subTest(backend):
                options = ["-S", ROOT, "-B", self.build, f"-DORIME_BACKENDS={backend}", *hidden]
                self.assertIn(remedy, self.run_command(CMAKE, *options, succeeds=False))
