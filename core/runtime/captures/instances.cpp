#include "core/runtime/captures/instances.hpp"

#include "core/ir/shared_scratch.hpp"
#include "core/lowering/names.hpp"
#include "core/runtime/device/registry.hpp"
#include "core/runtime/resolve/resolved_loop.hpp"

#include <fmt/format.h>

namespace orime::detail {
namespace {

/// Returns the table that lifted::structure_view describes.
std::vector<std::int64_t> packed_offsets_of(const element_type& element) {
    std::vector<std::int64_t> table{element.size.packed, element.size.alignment};
    table.resize(2 + to_bits(element.size.declared), -1);
    for (const field_type& field : element.fields) table[2 + to_bits(field.place.declared)] = field.place.packed;
    return table;
}

void complete(lifted_instance& made, const lifted_program& program, const loop_request& work) {
    made.kernel = std::make_unique<traced_kernel>(made.code, instantiate(program, made.choices), program.combine);
    made.code.traced = made.kernel.get();
    for (std::size_t k = 0; k < made.choices.size(); ++k)
        made.packed_offsets.push_back(program.captures[k].is_structured() ? packed_offsets_of(*made.choices[k].element)
                                                                          : std::vector<std::int64_t>());
    if (const auto scratch = ir::find_shared_scratch(made.kernel->body(), program.rank))
        made.shared_scratch = name_of_array(*made.kernel, *scratch - to_bits(made.kernel->first_argument()));
    if (!program.is_reduction()) return;
    const keep_locked instances_are_shared;
    resolved_loop loop{work, made.kernel.get()};
    loop.code = &made.code;
    named_device("check").planner().run_trial(loop);
}

} // namespace

lifted_instances::lifted_instances(const std::int64_t* words)
    : program(decode_program(words)), memos(program.captures.size()) {}

lifted_instance& lifted_instances::find(const lifted_kernel& lifted, std::span<const capture_choice> choices,
                                        const loop_request& work) {
    for (lifted_instance& instance : known)
        if (std::ranges::equal(instance.choices, choices)) return instance;

    std::list<lifted_instance> made;
    made.push_back({{choices.begin(), choices.end()},
                    {.rank = program.rank,
                     .trace = nullptr,
                     .native = std::to_array(lifted.native),
                     .fold = lifted.fold,
                     .join = lifted.join,
                     .gang_rank = program.gang_rank,
                     .is_scan = program.is_scan,
                     .lifted = &program}});
    try {
        complete(made.back(), program, work);
    } catch (const kernel_error& reason) {
        throw kernel_error(fmt::format("{} is refused: {}", describe(work), reason.what()));
    }
    known.splice(known.end(), made);
    return known.back();
}

} // namespace orime::detail
