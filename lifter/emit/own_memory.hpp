// Declares the arrays and the variables that stand for the kernel's own memory.
#pragma once

#include "lifter/emit/emission.hpp"

namespace orime::lifter {

class own_memory {
public:
    /// Makes the parameter or the variables of each such root. Throws a refusal if lanes would race on one.
    explicit own_memory(emission& state);

    /// Declares the arrays that live in the body of this loop over lanes, or for no_block in the kernel's.
    void declare_in(block_id lanes);

private:
    void add_array(std::size_t which, std::set<block_id> scopes);
    void add_variables(std::size_t which);

    emission& state_;
    std::multimap<block_id, std::size_t> roots_;
};

} // namespace orime::lifter
