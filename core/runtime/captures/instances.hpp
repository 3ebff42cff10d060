// Keeps what the runtime has made of each ordinary kernel. It lives until the program ends.
#pragma once

#include "core/ir/lifted_instance.hpp"
#include "core/ir/traced_kernel.hpp"

#include <list>

namespace orime::detail {

/// The same kernel needs another instance where its arrays describe their elements in another way.
struct lifted_instance {
    std::vector<capture_choice> choices;
    kernel_code code;
    std::unique_ptr<traced_kernel> kernel = {};
    std::vector<std::vector<std::int64_t>> packed_offsets = {}; ///< It has a table for each structured capture.
    std::string shared_scratch = {};                            ///< See ir::find_shared_scratch.
};

/// Holds what the last launch found for one capture, which the next will most likely find again.
struct capture_memo {
    const element_type* offered = nullptr; ///< The array had these elements.
    const element_type* chosen = nullptr;
    std::shared_ptr<storage> snapshot = {}; ///< It is a copy of a small array, and is never changed.
    std::vector<std::byte> values = {};     ///< The snapshot holds these.
};

struct lifted_instances {
    explicit lifted_instances(const std::int64_t* words);

    /// Throws kernel_error if a new instance breaks a rule of the language.
    lifted_instance& find(const lifted_kernel& lifted, std::span<const capture_choice> choices,
                          const loop_request& work);

    lifted_program program;
    std::vector<capture_memo> memos;
    std::list<lifted_instance> known;
};

} // namespace orime::detail
