// What a device that checks knows about a data region's copy of the user's memory. Offsets are those on the host.
#pragma once

#include "core/runtime/deferred_error.hpp"
#include "core/runtime/device_copy.hpp"

namespace orime::detail {

class region_audit {
public:
    enum class verdict { sound, unwritten, stale };

    /// Throws input_error for a wrong ORIME_CHECK_ALLOW.
    region_audit(const host_bytes& memory, clause_kind opened_by);

    /// After the copy.
    void note_copy(direction way, const host_bytes& part);
    /// The host has the results, though perhaps not in their place.
    void note_fetch() { ever_used_ = latest_used_ = true; }
    /// Another library may read and write any of it.
    void note_foreign_use();

    void begin_loop();
    [[nodiscard]] verdict load(std::size_t offset, std::size_t size);
    void store(std::size_t offset, std::size_t size);
    /// Whether the loop now running has made its first store.
    [[nodiscard]] bool needs_writer() const { return writer_is_old_; }
    /// Says which loop wrote which element, in case its result is lost.
    void set_writer(std::string text);

    /// As the region ends: the loop whose result nothing has used, or empty.
    [[nodiscard]] std::string lost_result() const;

private:
    enum class origin : std::uint8_t { nothing, host, loop };

    const std::byte* host_;
    std::vector<std::byte> seen_; ///< The host's bytes when they were last copied, or overtaken by a store.
    std::vector<origin> origins_;
    bool is_scratch_;
    bool allows_unwritten_ = false;
    bool allows_stale_ = false;
    bool allows_lost_ = false;
    std::string writer_;
    bool writer_is_old_ = true;
    bool ever_used_ = false;   ///< Something has read what a loop wrote,
    bool latest_used_ = false; ///< and has since the last loop that wrote.
};

} // namespace orime::detail
