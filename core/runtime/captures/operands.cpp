// Turns the captures of an ordinary kernel into the operands that a traced kernel would have been given.
#include "core/runtime/captures/host_reads.hpp"
#include "core/runtime/captures/instances.hpp"
#include "core/runtime/graph/recording.hpp"
#include "core/runtime/memory/storage.hpp"
#include "core/runtime/resolve/resolved_loop.hpp"

#include <orime/detail/ordinary_kernel.hpp>

#include <fmt/format.h>

namespace orime::detail {
namespace {

/// The lifter accepts only libstdc++'s vector, which is three pointers whatever its elements are.
allocation allocation_of_vector(const void* object) {
    std::array<std::byte*, 3> bounds{};
    std::memcpy(bounds.data(), object, sizeof bounds);
    return {bounds[0], to_bits(bounds[1] - bounds[0]), to_bits(bounds[2] - bounds[0])};
}
constexpr container_type any_vector{allocation_of_vector, 3 * sizeof(void*)};

const mirror* find_holder(const host_bytes& memory) {
    for (present_table* table : present_table::all_in_use())
        if (const present_table::entry* held = table->any_overlapping(memory)) return &present_table::mirror_of(*held);
    return nullptr;
}

bool is_empty(const extent& along) {
    return along.step == 0 || (along.step > 0 ? along.first >= along.last : along.first <= along.last);
}

class operand_list {
public:
    operand_list(loop_request& work, lifted_instances& state, const slot_values& slots)
        : work_(work), state_(state), slots_(slots), given_(std::move(work.operands)) {
        work.operands.clear();
        work.operands.reserve(state.program.body.parameters.size() + 2 * state.program.result_fields.size());
        work.operands.insert(work.operands.end(), given_.begin(), given_.begin() + state.program.gang_rank);
        for (std::size_t k = 0; k < state.program.captures.size(); ++k) add(state.program.captures[k], state.memos[k]);
        const auto watched = recording::current() == nullptr
                                 ? nullptr
                                 : std::make_shared<recorded_values>(values_read(state.program, slots));
        for (const auto& [own, memo] : small_arrays_) {
            operand& data = work.operands[state.program.operand_of(own->parameter)];
            const host_bytes memory = memory_of(data);
            if (is_written(memory)) continue;
            data = {0, nullptr, snapshot(memory, *memo)};
            if (watched && !own->is_in_closure) watched->emplace_back(memory.data, memory.size, own->name);
        }
        work.recorded = watched;
    }

    [[nodiscard]] std::span<const capture_choice> choices() const { return {choices_.data(), choices_.size()}; }

private:
    template <class T>
    [[nodiscard]] const T* slot(const capture& own, std::size_t which) const {
        return reinterpret_cast<const T*>(slots_[to_bits(own.slots[which])]);
    }
    void add_number(std::uint64_t bits) { work_.operands.emplace_back().bits = bits; }

    void add(const capture& own, capture_memo& memo) {
        choices_.emplace_back();
        if (own.kind == capture_kind::number) return add_number(slots_[to_bits(own.slots[0])]);
        if (own.kind == capture_kind::scalar) return add_scalar(own);
        if (own.kind == capture_kind::array) return add_array(own, memo);
        add_host_memory(own, memo);
    }

    // A null slot means that the kernel's own conditions keep it from using the capture in this launch.
    void add_scalar(const capture& own) {
        const auto* cell = slot<std::shared_ptr<storage>>(own, 0);
        const std::shared_ptr<storage> owner =
            cell != nullptr ? *cell : make_scalar_storage(to_bits(own.element_bytes));
        for (const lifted_field& field : own.fields) work_.operands.push_back({to_bits(field.offset), nullptr, owner});
    }

    void add_array(const capture& own, capture_memo& memo) {
        const auto* owner = slot<std::shared_ptr<storage>>(own, 0);
        const auto* extents = slot<std::int64_t>(own, 1);
        const std::size_t position = work_.operands.size();
        work_.operands.push_back({0, nullptr, owner != nullptr ? *owner : nullptr});
        choose_element(own, memo, owner != nullptr && *owner ? (*owner)->shape().element : nullptr);
        const std::int64_t scale = own.known_bytes == own.element_bytes ? 1 : own.known_bytes / own.element_bytes;
        for (int d = 0; d < own.rank; ++d) add_number(owner != nullptr ? to_bits(extents[d] * scale) : 0);
        work_.operands.resize(position + own.distance_parameter() - own.parameter);
    }

    void add_host_memory(const capture& own, capture_memo& memo) {
        auto* start = const_cast<std::byte*>(slot<std::byte>(own, 0));
        operand data = start == nullptr                     ? operand{}
                       : own.kind == capture_kind::pointer  ? range_around(own, start)
                       : own.kind == capture_kind::borrowed ? *slot<operand>(own, 0)
                       : own.kind == capture_kind::range    ? operand{slots_[to_bits(own.slots[1])], start}
                                                            : vector_at(own, start);
        const std::uint64_t length = data.bits / to_bits(own.element_bytes);
        const std::int64_t distance =
            own.kind == capture_kind::pointer ? (start - static_cast<std::byte*>(data.host)) / own.element_bytes : 0;
        const mirror* holder = own.is_record || own.is_fixed ? find_holder(memory_of(data)) : nullptr;
        if (holder == nullptr && can_take_snapshot(own, data)) small_arrays_.emplace_back(&own, &memo);

        work_.operands.push_back(std::move(data));
        choose_element(own, memo, own.is_record && holder != nullptr ? holder->shape().element : nullptr);
        add_number(length);
        if (own.is_record) add_number(0);
        if (own.kind == capture_kind::pointer) add_number(to_bits(distance));
        choices_.back().starts_inside = distance != 0;
    }

    /// Also appends the operands of a structured array that come before its extents.
    void choose_element(const capture& own, capture_memo& memo, const element_type* offered) {
        if (offered != memo.offered || (memo.chosen == nullptr && own.is_structured())) {
            memo.offered = offered;
            memo.chosen = offered != nullptr && suits(*offered, own) ? offered
                          : own.is_structured()                      ? element_seen_by_lifter(own)
                                                                     : nullptr;
        }
        choices_.back().element = memo.chosen;
        if (own.is_structured()) work_.operands.resize(work_.operands.size() + structured_operands::extents - 1);
    }

    static operand vector_at(const capture& own, const void* object) {
        const allocation held = allocation_of_vector(object);
        return {.bits = held.size,
                .host = held.data,
                .container = own.is_in_closure ? container_ref{} : container_ref{object, &any_vector}};
    }

    /// Returns the whole elements of the known range into which a raw pointer points, or at whose end it stands.
    [[nodiscard]] operand range_around(const capture& own, std::byte* pointer) const {
        for (const host_bytes& probe : {host_bytes{pointer, 1, true}, host_bytes{pointer - 1, 1, true}}) {
            const auto named =
                std::ranges::find_if(given_, [&](const operand& each) { return overlap(memory_of(each), probe); });
            const mirror* holder = named == given_.end() ? find_holder(probe) : nullptr;
            if (named == given_.end() && holder == nullptr) {
                if (own.known_bytes > 0) return {to_bits(own.known_bytes), pointer};
                continue;
            }
            const host_bytes whole = holder != nullptr ? holder->memory() : memory_of(*named);
            const std::int64_t skipped = (pointer - whole.data) % own.element_bytes;
            return {whole.size - to_bits(skipped), whole.data + skipped};
        }
        // An empty range overlaps nothing.
        const auto starts_there = [&](const operand& each) { return each.host == pointer; };
        if (std::ranges::any_of(given_, starts_there) || has_no_items()) return {0, pointer};
        throw input_error(fmt::format(
            "{} uses the pointer \"{}\", whose memory is of unknown size: put it in a data region, or name it in "
            ".with(std::span(pointer, count)). If it refers to one variable, the iterations would race on that: "
            "use a reduction, or an atomic on an array",
            describe(work_), own.name));
    }

    [[nodiscard]] bool has_no_items() const {
        return !work_.count &&
               std::ranges::any_of(std::span(work_.extents).first(to_bits(state_.program.rank)), is_empty);
    }

    /// A graph needs an array to be in a region, but it takes one in a struct as it takes any number.
    [[nodiscard]] static bool can_take_snapshot(const capture& own, const operand& data) {
        constexpr std::uint64_t most_bytes = 4096;
        if (data.bits == 0) return false;
        return own.is_fixed &&
               (own.is_in_closure || (data.bits <= most_bytes && (own.is_member || recording::current() == nullptr)));
    }

    [[nodiscard]] bool is_written(const host_bytes& memory) const {
        const lifted_program& program = state_.program;
        return std::ranges::any_of(program.captures, [&](const capture& own) {
            return program.body.parameters[own.parameter].written &&
                   overlap(memory, memory_of(work_.operands[program.operand_of(own.parameter)]));
        });
    }

    /// A GPU then copies a small table only when it changes, and the launch need not wait.
    static const std::shared_ptr<storage>& snapshot(const host_bytes& memory, capture_memo& memo) {
        if (memo.snapshot && std::memcmp(memo.values.data(), memory.data, memory.size) == 0) return memo.snapshot;
        memo.values.assign(memory.data, memory.data + memory.size);
        memo.snapshot = make_row_storage(std::ssize(memo.values), 1, "a captured array");
        std::memcpy(memo.snapshot->on_host(true), memory.data, memory.size);
        return memo.snapshot;
    }

    loop_request& work_;
    lifted_instances& state_;
    const slot_values& slots_;
    std::vector<operand> given_; ///< These are a gang's extents, and the arguments of with().
    boost::container::small_vector<capture_choice, 24> choices_;
    std::vector<std::pair<const capture*, capture_memo*>> small_arrays_;
};

void require_indices_fit(const loop_request& work, const lifted_program& program) {
    for (std::size_t d = 0; d < program.index_types.size(); ++d) {
        const number_type type = program.index_types[d];
        const extent& along = work.extents[d];
        if (is_empty(along)) continue;
        const std::size_t digits = std::min<std::size_t>(8 * ir::size_of(type) - (ir::is_signed(type) ? 1 : 0), 63);
        const std::int64_t most = INT64_MAX >> (63 - digits);
        const std::int64_t least = ir::is_signed(type) ? -most - 1 : 0;
        std::int64_t last = along.last - (along.step > 0 ? 1 : -1);
        if (along.step != 1 && (last < least || last > most))
            last = after_steps(along.first, (last - along.first) / along.step, along.step);
        if (std::min(along.first, last) < least || std::max(along.first, last) > most)
            throw input_error(
                fmt::format("{} has the indices {} to {}, but its kernel's parameter holds only {} to {}; "
                            "make that a std::int64_t",
                            describe(work), along.first, last, least, most));
    }
}

} // namespace

void add_lifted_operands(loop_request& work, lifted_kernel& kernel, const void* closure) {
    const runtime_lock lock;
    if (kernel.instances == nullptr) kernel.instances = new lifted_instances(kernel.program);
    lifted_instances& state = *kernel.instances;
    require_indices_fit(work, state.program);
    const slot_values slots = read_captures(kernel, state.program, closure, work);
    const operand_list list(work, state, slots);

    lifted_instance& instance = state.find(kernel, list.choices(), work);
    work.code = &instance.code;
    const auto first_argument = to_bits(instance.kernel->first_argument());
    for (std::size_t k = 0; k < state.program.captures.size(); ++k)
        if (const capture& own = state.program.captures[k]; own.is_structured())
            work.operands[own.table_parameter() - first_argument].bits =
                reinterpret_cast<std::uintptr_t>(instance.packed_offsets[k].data());
    refuse_reads_of_results(state.program, slots, work);
    if (!instance.shared_scratch.empty() && !work.spread.sequential && (work.count || items_of(work) > 1))
        throw input_error(fmt::format("{} stores to {} at places that do not depend on its indices, so its iterations "
                                      "would race; if that is scratch space, move its declaration inside the kernel, "
                                      "and if it is a total, use a reduction or an atomic",
                                      describe(work), instance.shared_scratch));
}

void add_lifted_results(loop_request& work, const void* identity, std::span<const result_member> members,
                        bool is_users_identity) {
    const std::vector<lifted_field>& fields = work.code->lifted->result_fields;
    const auto* start = static_cast<const std::byte*>(identity);
    slot_values words(fields.size());
    for (std::size_t k = 0; k < fields.size(); ++k) {
        std::memcpy(&words[k], start + fields[k].offset, ir::size_of(fields[k].type));
        work.operands.push_back({words[k]});
    }
    for (const lifted_field& field : fields) {
        const std::byte* place = start + field.offset;
        const auto holder = std::ranges::find_if(members, [&](const result_member& each) {
            return each.identity <= place && place < each.identity + each.bytes;
        });
        // What lies between the members of a tuple is padding.
        if (holder == members.end())
            work.operands.push_back({0, nullptr, make_scalar_storage(sizeof(double))});
        else
            work.operands.push_back({to_bits(place - holder->identity), nullptr, holder->cell});
    }
    if (!is_users_identity) return;
    slot_values joined = words;
    work.code->join(joined.data(), words.data());
    for (std::size_t k = 0; k < fields.size(); ++k)
        if (joined[k] != words[k] && !fields[k].may_be_padding) refuse_identity(work);
}

} // namespace orime::detail
