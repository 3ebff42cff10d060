// The kernel cache on disk: what it keeps, what it distrusts, and how it bears a folder that it cannot use.
#include "backends/common/kernel_cache.hpp"
#include "tests/child_process.hpp"
#include "tests/scratch_folder.hpp"

#include <linux/capability.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <thread>
#include <vector>

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <zlib.h>

namespace {

using namespace file_test;
using namespace std::string_view_literals;
using orime::detail::kernel_cache;

constexpr std::string_view key = "kernel void axpy() {}\n-O3\nsome device\ndriver 1";
constexpr std::string_view binary = "ELF\0\n\xff machine code"sv;

std::vector<fs::path> files_in(const fs::path& folder) {
    return {fs::directory_iterator(folder), fs::directory_iterator()};
}

void overwrite(const fs::path& file, std::string_view bytes) { std::ofstream(file, std::ios::binary) << bytes; }

fs::perms mode_of(const fs::path& path) { return fs::symlink_status(path).permissions(); }

/// For checks that change the process: its limits, rights or environment.
bool holds_in_child(const std::function<bool()>& check) { return process_test::in_child(check) == 1; }

/// Makes root obey a file's mode like any other owner.
bool drop_capabilities() {
    __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
    std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> none{};
    return ::syscall(SYS_capset, &header, none.data()) == 0;
}

struct empty_cache {
    scratch_folder scratch;
    fs::path root = scratch.path();
    fs::path folder = root / "caches" / "orime";
    kernel_cache cache{folder};

    /// Stores the usual entry and returns its file.
    fs::path stored_entry() const {
        cache.store(key, binary);
        const std::vector<fs::path> files = files_in(folder);
        REQUIRE(files.size() == 1);
        return files.front();
    }

    void check_miss_then_repair() const {
        CHECK_FALSE(cache.find(key).has_value());
        CHECK(mode_of(stored_entry()) == fs::perms{0600});
        CHECK(cache.find(key) == binary);
    }

    /// Stores through from_environment, in `root`, with only the given variables set.
    bool stores_with(const std::vector<std::pair<std::string, std::string>>& variables) const {
        return holds_in_child([&] {
            for (const char* name : {"ORIME_CACHE_DIR", "XDG_CACHE_HOME", "HOME"}) ::unsetenv(name);
            for (const auto& [name, value] : variables) ::setenv(name.c_str(), value.c_str(), 1);
            fs::current_path(root);
            const kernel_cache chosen = kernel_cache::from_environment();
            fs::current_path("/");
            chosen.store(key, binary);
            return chosen.find(key) == binary;
        });
    }

    /// Each writer's binary is a long run of its own letter, so a mixture or a part is seen.
    bool reads_whole_entries_while_writing(char letter) const {
        constexpr std::size_t size = 100'000;
        for (int round = 0; round < 20; ++round) {
            cache.store(key, std::string(size, letter));
            const std::string found = cache.find(key).value_or("a miss");
            if (found != std::string(size, found.front())) return false;
        }
        return true;
    }
};

} // namespace

TEST_SUITE("files") {
    TEST_CASE_FIXTURE(empty_cache, "the kernel cache returns what was last stored under a key") {
        CHECK_FALSE(cache.find(key).has_value());
        CHECK_FALSE(fs::exists(folder));
        cache.store(key, "old");
        cache.store(key, binary);
        cache.store("", "");
        CHECK(kernel_cache(folder).find(key) == binary);
        CHECK(cache.find("") == "");
        CHECK_FALSE(cache.find("another key").has_value());
    }

    TEST_CASE_FIXTURE(empty_cache, "the kernel cache creates private files and leaves existing folders alone") {
        fs::permissions(root, fs::perms{0755});
        const mode_t mask = ::umask(0);
        cache.store(key, binary);
        kernel_cache(root).store(key, binary);
        ::umask(mask);
        CHECK(mode_of(files_in(folder).at(0)) == fs::perms{0600});
        CHECK(mode_of(folder) == fs::perms{0700});
        CHECK(mode_of(folder.parent_path()) == fs::perms{0700});
        CHECK(mode_of(root) == fs::perms{0755});
    }

    TEST_CASE_FIXTURE(empty_cache, "a cache entry that is cut or changed at any byte is a miss and is replaced") {
        const fs::path entry = stored_entry();
        const std::string whole = contents(entry);
        for (std::size_t at = 0; at < whole.size(); ++at) {
            CAPTURE(at);
            overwrite(entry, whole.substr(0, at));
            check_miss_then_repair();
            std::string changed = whole;
            changed[at] ^= 1;
            overwrite(entry, changed);
            check_miss_then_repair();
        }
    }

    TEST_CASE_FIXTURE(empty_cache, "a foreign or untrusted cache entry is a miss and is replaced") {
        const fs::path entry = stored_entry();
        SUBCASE("trailing bytes") { overwrite(entry, contents(entry) + "more"); }
        SUBCASE("a huge file") { fs::resize_file(entry, std::uintmax_t{1} << 31); }
        SUBCASE("the entry of a key that begins with this one") {
            kernel_cache(root / "other").store(std::string(key) + "1", binary);
            fs::rename(files_in(root / "other").at(0), entry);
        }
        SUBCASE("another version with a right checksum") {
            const auto entry_of_version = [](int version) {
                const std::string body =
                    fmt::format("orime kernel cache {}\n{}\n{}{}", version, key.size(), key, binary);
                return fmt::format("{}{:08x}", body,
                                   crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
            };
            REQUIRE(contents(entry) == entry_of_version(1));
            overwrite(entry, entry_of_version(2));
        }
        SUBCASE("writable by the group") { fs::permissions(entry, fs::perms{0620}); }
        SUBCASE("writable by anyone") { fs::permissions(entry, fs::perms{0602}); }
        SUBCASE("a link to a good entry") {
            fs::rename(entry, root / "target");
            fs::create_symlink(root / "target", entry);
        }
        SUBCASE("a FIFO") {
            fs::remove(entry);
            REQUIRE(::mkfifo(entry.c_str(), 0600) == 0);
        }
        check_miss_then_repair();
    }

    TEST_CASE_FIXTURE(empty_cache, "another user's cache entry is a miss and is replaced") {
        if (::chown(stored_entry().c_str(), ::geteuid() + 1, ::getegid()) == 0)
            check_miss_then_repair();
        else
            MESSAGE("skipped: only root can give a file to another user");
    }

    TEST_CASE_FIXTURE(empty_cache, "a cache folder that cannot be created is skipped") {
        overwrite(folder.parent_path(), "a file where a folder should be");
        cache.store(key, binary);
        CHECK_FALSE(cache.find(key).has_value());
        CHECK(files_in(root).size() == 1);
    }

    TEST_CASE_FIXTURE(empty_cache, "a read-only cache folder is read and not written") {
        const fs::path entry = stored_entry();
        fs::permissions(folder, fs::perms{0500});
        CHECK(holds_in_child([&] {
            if (!drop_capabilities()) return false;
            cache.store("another key", binary);
            return cache.find(key) == binary && !cache.find("another key");
        }));
        CHECK(files_in(folder) == std::vector{entry});
        fs::permissions(folder, fs::perms{0700});
    }

    TEST_CASE_FIXTURE(empty_cache, "a store that runs out of space keeps the earlier entry and leaves no file") {
        const fs::path entry = stored_entry();
        CHECK(holds_in_child([&] {
            // A limit on file size fails a write half-way, as a full disk does.
            const rlimit space{100, 100};
            std::signal(SIGXFSZ, SIG_IGN);
            if (::setrlimit(RLIMIT_FSIZE, &space) != 0) return false;
            cache.store(key, std::string(200, 'a'));     // fails when the buffer is flushed
            cache.store(key, std::string(200'000, 'b')); // fails while writing
            return true;
        }));
        CHECK(cache.find(key) == binary);
        CHECK(files_in(folder) == std::vector{entry});
    }

    TEST_CASE_FIXTURE(empty_cache, "a store that cannot take its entry's place leaves no file") {
        const fs::path entry = stored_entry();
        fs::remove(entry);
        fs::create_directory(entry);
        cache.store(key, binary);
        CHECK_FALSE(cache.find(key).has_value());
        CHECK(files_in(folder) == std::vector{entry});
    }

    TEST_CASE_FIXTURE(empty_cache, "threads that share a kernel cache see only whole entries") {
        std::atomic<int> right = 0;
        std::vector<std::thread> threads;
        for (const char letter : "abcdefgh"sv)
            threads.emplace_back([&, letter] { right += reads_whole_entries_while_writing(letter) ? 1 : 0; });
        for (std::thread& thread : threads) thread.join();
        CHECK(right.load() == 8);
        CHECK(files_in(folder).size() == 1);
    }

    TEST_CASE_FIXTURE(empty_cache, "processes that share a kernel cache see only whole entries") {
        std::vector<pid_t> children;
        for (const char letter : "abcdefgh"sv)
            children.push_back(process_test::start_child([&] { return reads_whole_entries_while_writing(letter); }));
        for (const pid_t child : children) CHECK(process_test::result_of(child) == 1);
        CHECK(files_in(folder).size() == 1);
    }

    TEST_CASE_FIXTURE(empty_cache, "the environment chooses the cache folder") {
        const std::string caches = root / "xdg", home = root / "home";
        fs::path expected;
        SUBCASE("ORIME_CACHE_DIR comes first and may be relative") {
            CHECK(stores_with({{"ORIME_CACHE_DIR", "chosen"}, {"XDG_CACHE_HOME", caches}, {"HOME", home}}));
            expected = "chosen";
        }
        SUBCASE("XDG_CACHE_HOME comes second") {
            CHECK(stores_with({{"ORIME_CACHE_DIR", ""}, {"XDG_CACHE_HOME", caches}, {"HOME", home}}));
            expected = "xdg/orime";
        }
        SUBCASE("a relative XDG_CACHE_HOME yields to HOME") {
            CHECK(stores_with({{"XDG_CACHE_HOME", "xdg"}, {"HOME", home}}));
            expected = "home/.cache/orime";
        }
        CHECK(kernel_cache(root / expected).find(key) == binary);
        CHECK(files_in(root).size() == 1);
    }

    TEST_CASE_FIXTURE(empty_cache,
                      "a full kernel cache drops what has gone unused longest, and no file of the user's") {
        const kernel_cache small(folder, 3500);
        const std::string kilobyte(1000, 'k');
        for (const char* name : {"a", "b", "c"}) {
            small.store(name, kilobyte);
            overwrite(folder / "notes.kernel", std::string(5000, 'n'));
            for (const fs::path& file : files_in(folder))
                fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
        }
        CHECK(small.find("a") == kilobyte);
        small.store("d", kilobyte);
        CHECK_FALSE(small.find("b").has_value());
        for (const char* name : {"a", "c", "d"}) CHECK(small.find(name) == kilobyte);
        CHECK(fs::file_size(folder / "notes.kernel") == 5000);
    }

    TEST_CASE_FIXTURE(empty_cache, "many small stores never take the kernel cache past its cap") {
        constexpr std::uintmax_t cap = 20'000;
        const kernel_cache small(folder, cap);
        std::uintmax_t most = 0;
        for (int k = 0; k < 400; ++k) {
            small.store(std::to_string(k), std::string(50, 'k'));
            std::uintmax_t bytes = 0;
            for (const fs::path& file : files_in(folder)) bytes += fs::file_size(file);
            most = std::max(most, bytes);
        }
        CHECK(most <= cap);
        CHECK(most > cap * 9 / 10);
    }

    TEST_CASE_FIXTURE(empty_cache, "the environment caps the kernel cache") {
        CHECK(stores_with({{"ORIME_CACHE_DIR", folder}, {"ORIME_CACHE_MIB", "1"}}));
        CHECK_FALSE(stores_with({{"ORIME_CACHE_DIR", folder}, {"ORIME_CACHE_MIB", "0"}}));
        CHECK(fs::is_empty(folder));
        ::setenv("ORIME_CACHE_MIB", "1 GB", 1);
        CHECK_THROWS_WITH(kernel_cache::from_environment(), doctest::Contains("ORIME_CACHE_MIB is \"1 GB\""));
        ::unsetenv("ORIME_CACHE_MIB");
    }

    TEST_CASE_FIXTURE(empty_cache, "without a home there is no kernel cache") {
        CHECK_FALSE(stores_with({{"TMPDIR", root}}));
        CHECK(fs::is_empty(root));
    }
}
