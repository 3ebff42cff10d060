// What orime::record collects.
#pragma once

#include <orime/graph.hpp>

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

    void add(action next);
    void note_rebinding(const std::shared_ptr<storage>& contents) { rebound_.push_back(contents); }

    /// Throws input_error if an array that the actions use was moved.
    [[nodiscard]] const std::vector<action>& actions() const;

private:
    std::vector<action> actions_;
    std::set<const storage*> used_;
    std::vector<std::shared_ptr<storage>> rebound_; ///< Owned, so that no new storage takes one's address.
};

/// Throws input_error that starts with `what`, such as "an array cannot be created".
void require_not_recording(std::string_view what);

} // namespace orime::detail
