// The writer is exact, and respects whatever is already at its path.
#include "matrix_market_helpers.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <random>

using namespace matrix_market_test;

namespace {

const std::string expected_text = "%%MatrixMarket matrix array real general\n2 1\n1\n0.1\n";

void write_sample(const fs::path& path) { orime::write_matrix_market_vector(path, std::vector<double>{1, 0.1}); }

} // namespace

TEST_SUITE("files") {

    TEST_CASE("a written vector reads back bit for bit") {
        using limits = std::numeric_limits<double>;
        std::vector<double> values{0.0, -0.0, limits::max(), limits::lowest(), limits::min(), limits::denorm_min()};
        for (std::mt19937_64 bits; values.size() < 20'000;)
            if (const auto value = std::bit_cast<double>(bits()); std::isfinite(value)) values.push_back(value);

        const scratch_folder folder;
        const fs::path path = folder.path() / "x.mtx";
        orime::write_matrix_market_vector(path, values);
        const std::vector<double> read_back = orime::read_matrix_market_vector(path);
        REQUIRE(read_back.size() == values.size());
        CHECK(std::memcmp(read_back.data(), values.data(), values.size() * sizeof(double)) == 0);

        orime::write_matrix_market_vector(path, {});
        CHECK(orime::read_matrix_market_vector(path).empty());
        CHECK(folder.file_count() == 1);
    }

    TEST_CASE("a new file gets the usual permissions, and a replaced one keeps its own") {
        scratch_folder folder;
        const fs::path earlier = folder.write("earlier");
        const fs::path fresh = folder.path() / std::string(255, 'x');
        write_sample(fresh);
        CHECK(fs::status(fresh).permissions() == fs::status(earlier).permissions());

        fs::permissions(earlier, fs::perms{0646});
        write_sample(earlier);
        CHECK(contents(earlier) == expected_text);
        CHECK(fs::status(earlier).permissions() == fs::perms{0646});
    }

    TEST_CASE("symbolic links are followed, even to a file that does not exist yet") {
        scratch_folder folder;
        fs::create_directory(folder.path() / "links");
        fs::create_symlink("../second", folder.path() / "links/first");
        fs::create_symlink("a.mtx", folder.path() / "second");
        SUBCASE("with an earlier file") { folder.write("earlier"); }
        SUBCASE("without one") { REQUIRE_FALSE(fs::exists(folder.path() / "a.mtx")); }

        write_sample(folder.path() / "links/first");
        CHECK(fs::is_symlink(folder.path() / "links/first"));
        CHECK(fs::is_symlink(folder.path() / "second"));
        CHECK(contents(folder.path() / "a.mtx") == expected_text);
    }

    TEST_CASE("a FIFO is written, not replaced") {
        const scratch_folder folder;
        const fs::path path = folder.path() / "pipe";
        REQUIRE(mkfifo(path.c_str(), 0600) == 0);
        const int reading_end = open(path.c_str(), O_RDONLY | O_NONBLOCK);
        write_sample(path);
        std::string received(expected_text.size(), '\0');
        CHECK(read(reading_end, received.data(), received.size()) == std::ssize(received));
        close(reading_end);
        CHECK(received == expected_text);
        CHECK(fs::is_fifo(path));
    }

    TEST_CASE("an open descriptor is written at its offset") {
        scratch_folder folder;
        const fs::path path = folder.write("");
        const int descriptor = open(path.c_str(), O_WRONLY);
        CHECK(write(descriptor, "<", 1) == 1);
        write_sample("/dev/fd/" + std::to_string(descriptor));
        CHECK(write(descriptor, ">", 1) == 1);
        close(descriptor);
        CHECK(contents(path) == "<" + expected_text + ">");
    }

    TEST_CASE("a failed write names its cause and leaves things as they were") {
        scratch_folder folder;
        const fs::path earlier = folder.write("earlier");
        fs::create_symlink("loop", folder.path() / "loop");

        check_refusal([&] { orime::write_matrix_market_vector(earlier, std::vector<double>{1, std::nan("")}); },
                      "a.mtx: cannot write: row 2 is nan");
        check_refusal([&] { write_sample(folder.path() / "absent/x.mtx"); }, "x.mtx: cannot write: No such file");
        check_refusal([&] { write_sample(folder.path()); }, "cannot write: Is a directory");
        check_refusal([&] { write_sample(folder.path() / "loop"); }, "loop: cannot write: Too many levels");
        CHECK(contents(earlier) == "earlier");
        CHECK(folder.file_count() == 2);
    }

    TEST_CASE("a full disk is reported") {
        // Through a descriptor, so that a faulty writer running as root could not replace the device.
        const int full = open("/dev/full", O_WRONLY);
        REQUIRE(full >= 0);
        check_refusal([&] { write_sample("/dev/fd/" + std::to_string(full)); },
                      "cannot write: No space left on device");
        close(full);
    }
}
