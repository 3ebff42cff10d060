// Records what the check device knows about a data region's copy of the user's memory. Offsets are those on the host.
#pragma once

#include "core/runtime/memory/device_copy.hpp"

namespace orime::detail {

class region_audit {
public:
    enum class verdict { sound, unwritten, stale };

    /// Throws input_error for a wrong ORIME_CHECK_ALLOW.
    region_audit(const host_bytes& memory, clause_kind opened_by);

    /// Call it after the copy has been made.
    void note_copy(direction way, const host_bytes& part);
    /// Notes that the host has the results, though perhaps at another address.
    void note_fetch() { ever_used_ = latest_used_ = true; }
    /// Notes that another library may read and write any of the memory.
    void note_foreign_use();

    void begin_loop();
    [[nodiscard]] verdict load(std::size_t offset, std::size_t size);
    void store(std::size_t offset, std::size_t size);
    /// Returns true until set_writer has been called for the running loop.
    [[nodiscard]] bool needs_writer() const { return writer_is_old_; }
    /// Records which loop wrote which element, for the message if its result is lost.
    void set_writer(std::string text);

    /// Describes the loop whose result nothing has used when the region ends, or returns an empty string.
    [[nodiscard]] std::string lost_result() const;

private:
    enum class origin : std::uint8_t { nothing, host, loop };

    const std::byte* host_;
    std::vector<std::byte> seen_; ///< The host held these bytes at the last copy or device store.
    std::vector<origin> origins_;
    bool is_scratch_;
    bool allows_unwritten_ = false;
    bool allows_stale_ = false;
    bool allows_lost_ = false;
    std::string writer_;
    bool writer_is_old_ = true;
    bool ever_used_ = false;   ///< Something has read what a loop wrote.
    bool latest_used_ = false; ///< Such a read has come after the last store.
};

} // namespace orime::detail
