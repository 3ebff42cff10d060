// Reads and writes the cache's files. An entry holds its format version, the whole key, the binary, and a checksum.
#include "backends/common/kernel_cache.hpp"

#include "core/environment.hpp"
#include "core/support/atomic_file.hpp"

#include <orime/error.hpp>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <new>
#include <system_error>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <zlib.h>

namespace orime::detail {
namespace {

namespace fs = std::filesystem;

constexpr int format_version = 1;
constexpr std::size_t checksum_digits = 8;
// The limit is far above any kernel, and keeps a stray huge file from being read into memory.
constexpr off_t largest_entry = off_t{1} << 30;

struct file_closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
};

std::string checksum(std::string_view bytes) {
    return fmt::format("{:0{}x}", crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()),
                       checksum_digits);
}

// A weak hash is enough: entries hold their keys, so two that collide only evict each other.
std::string file_name(std::string_view key) { return fmt::format("{}-{}.kernel", checksum(key), key.size()); }

std::string preamble(std::string_view key) {
    return fmt::format("orime kernel cache {}\n{}\n{}", format_version, key.size(), key);
}

std::string pack(std::string_view key, std::string_view binary) {
    std::string entry = preamble(key);
    entry += binary;
    entry += checksum(entry);
    return entry;
}

std::optional<std::string> unpack(std::string_view key, std::string_view entry) {
    const std::string start = preamble(key);
    if (entry.size() < start.size() + checksum_digits || !entry.starts_with(start)) return std::nullopt;
    const std::string_view body = entry.substr(0, entry.size() - checksum_digits);
    if (!entry.ends_with(checksum(body))) return std::nullopt;
    return std::string(body.substr(start.size()));
}

// An entry is code that will run, so nobody else may have had the chance to write it.
bool is_trusted(const struct stat& status) {
    return S_ISREG(status.st_mode) && status.st_uid == ::geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

std::optional<std::string> read_trusted(const fs::path& path) {
    // Without O_NONBLOCK, opening a FIFO would wait for a writer.
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) return std::nullopt;
    const std::unique_ptr<std::FILE, file_closer> file(::fdopen(descriptor, "rb"));
    if (!file) ::close(descriptor);
    struct stat status{};
    if (!file || ::fstat(descriptor, &status) != 0) return std::nullopt;
    if (!is_trusted(status) || status.st_size > largest_entry) return std::nullopt;
    ::futimens(descriptor, nullptr); // Eviction takes the modification time as the last use.
    std::string bytes(static_cast<std::size_t>(status.st_size), '\0');
    bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
    return bytes;
}

// fs::create_directories cannot set a mode. A failure here shows when the entry's file is created.
void create_private_folders(const fs::path& folder) {
    fs::path ancestor;
    for (const fs::path& name : folder) {
        ancestor /= name;
        ::mkdir(ancestor.c_str(), S_IRWXU);
    }
}

// The write need not be durable, because an entry that a power cut damages fails its checksum.
void try_to_write(const fs::path& path, std::string_view entry) try {
    atomic_file file(path, atomic_file::purpose::cache_entry);
    file.write(entry);
    file.commit();
} catch (const std::runtime_error&) { // NOLINT(bugprone-empty-catch): the cache only saves time.
}

// The folder may be one that the user keeps other files in. A temporary is left by a process that was killed.
bool is_entry_or_temporary(const std::string& name) {
    int length = 0;
    std::sscanf(name.c_str(), "%*8[0-9a-f]-%*[0-9].kernel%n", &length); // NOLINT(cert-err34-c): it converts nothing.
    const auto rest = name.size() - static_cast<std::size_t>(length);
    return length > 0 && (rest == 0 || (rest == 7 && name[name.size() - rest] == '.'));
}

void evict(const fs::path& folder, std::uintmax_t most_bytes) {
    std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> entries;
    std::error_code failed;
    for (fs::directory_iterator next(folder, failed); !failed && next != fs::directory_iterator();
         next.increment(failed)) {
        if (!is_entry_or_temporary(next->path().filename())) continue;
        std::error_code gone;
        if (const std::uintmax_t bytes = next->file_size(gone); !gone)
            entries.emplace_back(next->last_write_time(gone), bytes, next->path());
    }
    std::ranges::sort(entries, std::greater());
    std::uintmax_t kept = 0;
    for (const auto& [used, bytes, path] : entries)
        if (kept += bytes; kept > most_bytes) fs::remove(path, failed);
}

std::uintmax_t cap_from_environment() {
    const std::string_view text = environment("ORIME_CACHE_MIB");
    if (text.empty()) return kernel_cache::default_mebibytes << 20;
    std::uint32_t mebibytes = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), mebibytes);
    if (error != std::errc{} || end != text.data() + text.size())
        throw input_error(
            fmt::format("ORIME_CACHE_MIB is \"{}\", and must be a whole number of mebibytes, such as 512", text));
    return std::uintmax_t{mebibytes} << 20;
}

} // namespace

kernel_cache::kernel_cache(fs::path folder, std::uintmax_t most_bytes)
    : folder_(std::move(folder)), most_bytes_(most_bytes) {
    // The cache stays where it is when the program changes its working directory.
    std::error_code leaves_it_empty;
    if (!folder_.empty()) folder_ = fs::absolute(folder_, leaves_it_empty);
}

kernel_cache kernel_cache::from_environment() {
    const std::uintmax_t cap = cap_from_environment();
    if (const fs::path chosen = environment("ORIME_CACHE_DIR"); !chosen.empty()) return kernel_cache(chosen, cap);
    if (const fs::path caches = environment("XDG_CACHE_HOME"); caches.is_absolute())
        return kernel_cache(caches / "orime", cap);
    if (const fs::path home = environment("HOME"); home.is_absolute())
        return kernel_cache(home / ".cache" / "orime", cap);
    return kernel_cache(fs::path());
}

std::optional<std::string> kernel_cache::find(std::string_view key) const {
    if (folder_.empty()) return std::nullopt;
    try {
        const std::optional<std::string> entry = read_trusted(folder_ / file_name(key));
        return entry ? unpack(key, *entry) : std::nullopt;
    } catch (const std::bad_alloc&) {
        return std::nullopt;
    }
}

void kernel_cache::store(std::string_view key, std::string_view binary) const {
    if (folder_.empty()) return;
    try {
        create_private_folders(folder_);
        const std::string entry = pack(key, binary);
        try_to_write(folder_ / file_name(key), entry);
        // A full folder takes as long to list as a kernel to compile, so each listing leaves room for many stores.
        const std::uintmax_t spare = most_bytes_ / 64;
        if (room_.fetch_sub(std::ssize(entry)) >= std::ssize(entry)) return;
        evict(folder_, most_bytes_ - spare);
        room_ = static_cast<std::int64_t>(spare);
    } catch (const std::bad_alloc&) {
        return; // The caller still has its binary.
    }
}

} // namespace orime::detail
