// Collects the actions that are submitted inside orime::record.
#pragma once

#include <orime/graph.hpp>

#include <map>
#include <set>
#include <string_view>
#include <variant>

namespace orime::detail {

/// An exchange is a recorded orime::swap of two arrays.
struct exchange {
    std::shared_ptr<storage> a;
    std::shared_ptr<storage> b;

    void apply() const;
    /// Returns the same swap for the storages that hold the contents now. Throws input_error if one has been resized.
    [[nodiscard]] exchange with_present_holders() const;
};

using action = std::variant<loop_request, exchange, host_call>;

class recording {
public:
    /// Returns the innermost recording in progress on this thread, or null.
    static recording*& current();

    recording();

    void add(action next);
    void note_rebinding(const std::shared_ptr<storage>& contents) { rebound_.push_back(contents); }

    /// Throws input_error if an array or a container that the actions use was moved or swapped.
    [[nodiscard]] std::vector<action> finish() const;

private:
    /// Returns the container that holds an operand's memory when the recording ends, where a pass will find it.
    [[nodiscard]] container_ref holder_of(const operand& given) const;

    /// It holds the object bytes of each container that a clause has named, as they were at the start.
    std::map<const void*, std::vector<std::byte>> containers_at_start_;
    std::map<const void*, operand> first_uses_; ///< It holds the first operand that named each container.
    std::vector<action> actions_;
    std::set<const storage*> used_;
    std::vector<std::shared_ptr<storage>> rebound_; ///< Owning these keeps their addresses from being reused.
};

/// Throws input_error that starts with `what`, such as "an array cannot be created".
void require_not_recording(std::string_view what);

} // namespace orime::detail
