// Replaces files atomically, with POSIX calls.
#include "core/support/atomic_file.hpp"

#include <orime/error.hpp>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <optional>
#include <random>
#include <system_error>
#include <utility>

namespace orime::detail {
namespace {

namespace fs = std::filesystem;

// /dev/stdout and /dev/fd/N lead here.
std::optional<int> own_descriptor(const fs::path& path) {
    std::error_code absent;
    if (!fs::equivalent(path.parent_path(), "/proc/self/fd", absent)) return std::nullopt;
    const std::string name = path.filename().string();
    int descriptor = -1;
    std::from_chars(name.data(), name.data() + name.size(), descriptor);
    return descriptor;
}

// Unlike fs::canonical, this follows a link whose target does not exist yet, and stops at a descriptor.
fs::path follow_links(fs::path path) {
    constexpr int max_links = 40; // As in Linux, which then reports the loop.
    for (int links = 0; links < max_links && !own_descriptor(path); ++links) {
        std::error_code not_a_link;
        const fs::path next = fs::read_symlink(path, not_a_link);
        if (not_a_link) break;
        path = path.parent_path() / next;
    }
    return path;
}

// As far as the file system and our privileges allow: neither is worth losing the data for.
void copy_owner_and_mode(const struct stat& earlier, int descriptor) {
    [[maybe_unused]] const int owner_status = fchown(descriptor, earlier.st_uid, earlier.st_gid);
    fchmod(descriptor, earlier.st_mode & ACCESSPERMS);
}

} // namespace

atomic_file::atomic_file(const fs::path& path, purpose use)
    : use_(use), path_(path), target_(use == purpose::user_output ? follow_links(path) : path) {
    struct stat earlier{};
    if (use == purpose::cache_entry) {
        open_temporary(S_IRUSR | S_IWUSR);
    } else if (const std::optional<int> descriptor = own_descriptor(target_)) {
        // Opening it afresh would not share its offset, and later output would overwrite ours.
        descriptor_ = fcntl(*descriptor, F_DUPFD_CLOEXEC, 0);
    } else if (stat(target_.c_str(), &earlier) != 0) {
        check(errno == ENOENT);
        open_temporary(DEFFILEMODE);
    } else if (S_ISREG(earlier.st_mode)) {
        check(::access(target_.c_str(), W_OK) == 0); // A rename would ignore write protection.
        open_temporary(S_IRUSR | S_IWUSR);
        copy_owner_and_mode(earlier, descriptor_);
    } else {
        descriptor_ = open(target_.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY);
    }
    check(descriptor_ >= 0);
}

atomic_file::~atomic_file() {
    if (descriptor_ >= 0) close(descriptor_);
    if (!temporary_.empty()) unlink(temporary_.c_str());
}

void atomic_file::open_temporary(unsigned mode) {
    std::random_device random;
    if (use_ == purpose::cache_entry)
        temporary_ = fmt::format("{}.{:06x}", target_.native(), random() & 0xFFFFFFU);
    else
        temporary_ = target_.parent_path() / fmt::format(".orime-{:08x}{:08x}.tmp", random(), random());
    descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    check(descriptor_ >= 0);
}

void atomic_file::write(std::string_view text) {
    while (!text.empty()) {
        const ssize_t count = ::write(descriptor_, text.data(), text.size());
        check(count >= 0 || errno == EINTR);
        if (count > 0) text.remove_prefix(static_cast<std::size_t>(count));
    }
}

void atomic_file::commit() {
    if (!temporary_.empty() && use_ == purpose::user_output) check(fsync(descriptor_) == 0);
    check(close(std::exchange(descriptor_, -1)) == 0);
    if (!temporary_.empty()) check(rename(temporary_.c_str(), target_.c_str()) == 0);
    temporary_.clear();
}

void atomic_file::check(bool succeeded) const {
    if (!succeeded) refuse_write(path_.native(), errno);
}

void require_writable(const fs::path& path) {
    const auto require = [&](bool succeeded) {
        if (!succeeded) refuse_write(path.native(), errno);
    };
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error && error != std::errc::no_such_file_or_directory) refuse_write(path.native(), error.value());
    if (fs::is_directory(status)) refuse_write(path.native(), EISDIR);
    const fs::path target = follow_links(fs::absolute(path, error));
    if (!fs::is_other(status) && !own_descriptor(target))
        require(::access(target.parent_path().c_str(), W_OK | X_OK) == 0);
    if (fs::is_regular_file(status)) require(::access(path.c_str(), W_OK) == 0);
}

void refuse_write(std::string_view name, int error_number) {
    throw input_error(fmt::format("{}: cannot write: {}", name, std::generic_category().message(error_number)));
}

} // namespace orime::detail
