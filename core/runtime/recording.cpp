#include "core/runtime/recording.hpp"

#include "core/runtime/storage.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace orime::detail {

void exchange::apply() const {
    if (a == b) return;
    std::swap(*a, *b);
    std::swap(a->label(), b->label()); // A name stays with its variable.
}

recording*& recording::current() {
    static thread_local recording* innermost = nullptr;
    return innermost;
}

void recording::add(action next) {
    if (const auto* work = std::get_if<step>(&next))
        for (const operand& given : work->operands)
            if (given.owner) used_.insert(given.owner.get());
    if (const auto* both = std::get_if<exchange>(&next)) used_.insert({both->a.get(), both->b.get()});
    actions_.push_back(std::move(next));
}

const std::vector<action>& recording::actions() const {
    if (std::ranges::any_of(rebound_, [&](const auto& moved) { return used_.contains(moved.get()); }))
        throw input_error("an array that the recording uses was moved, resized or given to std::swap, which a graph "
                          "cannot repeat; use orime::swap, on arrays of one shape");
    return actions_;
}

void require_not_recording(std::string_view what) {
    if (recording::current() != nullptr)
        throw input_error(fmt::format("{} inside orime::record, which runs nothing; do it before or after, "
                                      "or in an orime::host_step",
                                      what));
}

} // namespace orime::detail
