// Gzipped files read like plain ones, and damage to them never passes.
#include "matrix_market_helpers.hpp"

#include <zlib.h>

using namespace matrix_market_test;

namespace {

const std::string banner = "%%MatrixMarket matrix array real general\n";

std::string gzipped(const std::string& text) {
    const scratch_folder folder;
    const fs::path path = folder.path() / "packed";
    gzFile file = gzopen(path.c_str(), "wb");
    REQUIRE(gzputs(file, text.c_str()) == std::ssize(text));
    REQUIRE(gzclose(file) == Z_OK);
    return contents(path);
}

} // namespace

TEST_SUITE("files") {

    TEST_CASE("a gzipped file is known by its content, and may hold many more entries than bytes") {
        const std::string packed =
            gzipped(banner + "300000 1\n" + replace_all(std::string(300'000, '\n'), "\n", "7\n"));
        CHECK(packed.size() < 1000);
        CHECK(read_bytes(packed).value == std::vector<double>(300'000, 7));
    }

    TEST_CASE("the members of a gzipped file are joined") {
        CHECK(read_bytes(gzipped(banner + "2 1\n6") + gzipped("5\n7\n")).value == std::vector<double>{65, 7});
    }

    TEST_CASE("a gzipped file that is cut anywhere is refused") {
        const std::string packed = gzipped(banner + "2 1\n6\n7\n");
        for (std::size_t size = 2; size < packed.size(); ++size)
            check_refusal([&] { read_bytes(packed.substr(0, size)); }, "a.mtx:1: the gzip data ends early");
    }

    TEST_CASE("a wrong checksum is found, even far beyond the last entry") {
        std::string packed = gzipped(banner + "1 1\n6\n" + std::string(1'000'000, '\n'));
        ++packed[packed.size() - 8];
        check_refusal([&] { read_bytes(packed); }, "the gzip data is corrupt");
    }
}
