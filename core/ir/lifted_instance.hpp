// Turns a lifted_program into the IR of a traced kernel, once a launch has shown how its arrays describe their
// elements.
#pragma once

#include "core/ir/lifted_program.hpp"

namespace orime::detail {

/// Holds what a launch has found out about one capture.
struct capture_choice {
    const element_type* element = nullptr; ///< A structured array always has one. That of a row gives only its type.
    bool starts_inside = false;            ///< A raw pointer points past the first element.

    friend bool operator==(const capture_choice&, const capture_choice&) = default;
};

/// Describes a capture's elements from what the lifter has seen. Equal structs get the same description.
const element_type* element_seen_by_lifter(const capture& array);

/// Returns whether an array with these elements holds the numbers that the kernel expects.
bool suits(const element_type& element, const capture& array);

/// `choices` has an entry for each capture.
ir::function instantiate(const lifted_program& program, std::span<const capture_choice> choices);

} // namespace orime::detail
