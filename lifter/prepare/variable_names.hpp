// Recovers the names of the user's variables for messages. clang names its values after them, but not a lambda's
// captures, whose names are those of the values from which the lambda is made.
#pragma once

#include "lifter/llvm/api.hpp"

#include <map>

namespace orime::lifter {

class variable_names {
public:
    /// It reads a module that no pass has changed.
    void learn(llvm::module whole);

    /// Returns a name such as "mesh.x" for what a pointer points to. `closure` is the type of the function's argument.
    [[nodiscard]] std::string of(llvm::value pointer, llvm::type closure) const;
    /// Returns whether a pointer that is loaded from `place` is surely `this`, or a capture by reference.
    [[nodiscard]] bool holds_reference(llvm::value place, llvm::type closure) const;

private:
    struct variable {
        std::string name = {};
        bool is_reference = false;
    };
    using member = std::pair<llvm::type, std::int64_t>;

    void learn_capture(llvm::value function, llvm::value field);
    [[nodiscard]] variable source_of(llvm::value function, llvm::value given) const;
    [[nodiscard]] variable named(const member& own) const;
    [[nodiscard]] variable find(llvm::value pointer, llvm::type closure) const;

    std::map<member, variable> captures_;
    std::map<std::string, std::string> fields_;
};

} // namespace orime::lifter
