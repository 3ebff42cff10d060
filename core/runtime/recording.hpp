// What orime::record collects.
#pragma once

#include <orime/graph.hpp>

#include <map>
#include <set>
#include <string_view>
#include <variant>

namespace orime::detail {

/// orime::swap of two arrays.
struct exchange {
    std::shared_ptr<storage> a;
    std::shared_ptr<storage> b;

    void apply() const;
};

using action = std::variant<step, exchange, host_call>;

class recording {
public:
    /// The innermost one in progress on this thread, or null.
    static recording*& current();

    recording();

    void add(action next);
    void note_rebinding(const std::shared_ptr<storage>& contents) { rebound_.push_back(contents); }

    /// Throws input_error if an array or a container that the actions use was moved or swapped.
    [[nodiscard]] std::vector<action> finish() const;

private:
    /// The container that holds an operand's memory at the end, which is where a pass will find it.
    [[nodiscard]] container_ref holder_of(const operand& given) const;

    /// The bytes of each container that a clause has named, as they were at the start.
    std::map<const void*, std::vector<std::byte>> containers_at_start_;
    std::map<const void*, operand> first_uses_; ///< Of each container.
    std::vector<action> actions_;
    std::set<const storage*> used_;
    std::vector<std::shared_ptr<storage>> rebound_; ///< Owned, so that no new storage takes one's address.
};

/// Throws input_error that starts with `what`, such as "an array cannot be created".
void require_not_recording(std::string_view what);

} // namespace orime::detail
