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

    TEST_CASE("text that holds no entries is refused at its limit, wherever it stands") {
        const std::string mebibyte = gzipped(replace_all(std::string(1024, '\n'), "\n", std::string(1023, '%') + '\n'));
        const auto comments = [&](std::size_t mebibytes) {
            return replace_all(std::string(mebibytes, '.'), ".", mebibyte);
        };
        const std::string start = gzipped(banner), size = gzipped("1 1\n"), value = gzipped("6\n");
        CHECK(read_bytes(start + comments(7) + size + comments(7) + value).value == std::vector<double>{6});
        const std::string many = comments(1000);
        const std::string_view refusal = "the text is above the limit of 16 MiB";
        check_refusal([&] { read_bytes(start + many + size + value); }, refusal);
        check_refusal([&] { read_bytes(start + size + many + value); }, refusal);
        check_refusal([&] { read_bytes(start + size + value + many); }, refusal);
        check_refusal([&] { return orime::read_matrix_market_vector(scratch_folder().write(value + many)); }, refusal);
    }

    TEST_CASE("a wrong checksum is found, even far beyond the last entry") {
        std::string packed = gzipped(banner + "1 1\n6\n" + std::string(1'000'000, '\n'));
        ++packed[packed.size() - 8];
        check_refusal([&] { read_bytes(packed); }, "the gzip data is corrupt");
    }
}
