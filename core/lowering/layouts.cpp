#include "core/lowering/layouts.hpp"

#include "core/ir/fields.hpp"
#include "core/layout/geometry.hpp"

#include <algorithm>
#include <limits>

namespace orime::detail {
namespace {

value_list ids_of(const std::vector<index_value>& values) {
    value_list ids;
    for (const index_value& value : values) ids.push_back(value.id());
    return ids;
}

class layout_pass {
public:
    layout_pass(const ir::function& body, std::span<const arrangement> layouts, bool aliased)
        : body_(body), delays_stores_(!aliased), new_id_(body_) {
        auto layout = layouts.begin();
        for (const ir::parameter& given : body_.parameters) {
            builder_.declare(given);
            layouts_.push_back(given.element == nullptr ? arrangement{} : *layout++);
        }
    }

    ir::function run() {
        for (value_id id = 0; id < body_.size(); ++id) {
            const ir::statement& next = body_[id];
            if (next.op == opcode::subscript)
                new_id_[id] = snapshot(new_id_[next.operands[1]]);
            else if (next.op == opcode::field)
                new_id_[id] = locate(next).id();
            else
                new_id_[id] = copy(next);
        }
        flush_stores();
        return builder_.finish();
    }

private:
    struct delayed_store {
        ir::statement store;
        field_set fields;
    };

    static value_id snapshot(value_id value) { return trace::emit(opcode::copy, type_of_value(value), value); }
    index_value value_of(value_id old) { return index_value(defined_by{new_id_[old]}); }

    index_value locate(const ir::statement& field) {
        using at = structured_operands;
        const std::uint64_t array = body_[field.operands[0]].immediate;
        const ir::parameter& given = body_.parameters[array];
        const auto operand = [&](int k) {
            return index_value(defined_by{builder_.append({.op = opcode::parameter,
                                                           .type = number_type::i64,
                                                           .immediate = array + static_cast<std::uint64_t>(k)})});
        };
        std::vector<index_value> index;
        std::vector<index_value> extents;
        for (const value_id subscript : ir::subscripts_of(body_, field))
            index.push_back(index.empty() ? value_of(subscript) + operand(at::first) : value_of(subscript));
        extents.reserve(index.size());
        for (int d = 0; d < given.rank; ++d) extents.push_back(operand(d == 0 ? at::whole_extent : at::extents + d));

        const field_place<std::int64_t> known = given.element->fields[field.immediate].place;
        const bool is_constant = field.operands[1] == no_value;
        return field_offset(
            layouts_[array], given.element->size, index, extents,
            {known.size, is_constant ? index_value(known.declared) : value_of(field.operands[2]),
             is_constant ? index_value(known.packed) : known.packed + value_of(field.operands[1]) * known.size});
    }

    /// Returns the access's known alignment, with which a device's compiler can merge neighbouring fields into one
    /// vector access. Returns 0 if that is only the field's size.
    [[nodiscard]] std::uint8_t alignment_of(const ir::statement& access) const {
        const element_type* element = body_.parameters[access.immediate].element;
        const arrangement& layout = layouts_[access.immediate];
        const ir::statement& field = body_[access.operands[0]];
        if (element == nullptr || layout.code != nullptr || layout.split || field.operands[1] != no_value) return 0;
        const field_place<std::int64_t> place = element->fields[field.immediate].place;
        const std::int64_t alignment = 1 << std::countr_zero(to_bits(place.declared | element->declared_alignment));
        return alignment > place.size ? static_cast<std::uint8_t>(alignment) : 0;
    }

    // A device's compiler cannot tell that two fields never overlap, so it would keep each load behind the store
    // before it. Delaying stores lets the loads be in flight together.
    value_id copy(const ir::statement& old) {
        constexpr std::size_t max_delayed = 32;
        ir::statement next = old;
        ir::rename_operands(next, new_id_);
        if (next.op == opcode::load || next.op == opcode::store) next.detail = alignment_of(old);
        if (ir::opens_body(next.op) || next.op == opcode::end || next.op == opcode::break_unless) flush_stores();
        if (!delays_stores_ || !ir::accesses_array(next.op) || body_.parameters[next.immediate].element == nullptr)
            return builder_.append(next);

        const field_set fields = ir::fields_of(body_, old);
        const auto feeds_it = [&](const delayed_store& earlier) {
            return earlier.store.immediate == next.immediate && (earlier.fields & fields).any();
        };
        if (delayed_.size() == max_delayed || (next.op != opcode::store && std::ranges::any_of(delayed_, feeds_it)))
            flush_stores();
        if (next.op != opcode::store) return builder_.append(next);
        next.operands[1] = snapshot(next.operands[1]);
        delayed_.push_back({next, fields});
        return no_value;
    }

    void flush_stores() {
        for (const delayed_store& next : std::exchange(delayed_, {})) builder_.append(next.store);
    }

    const ir::function& body_;
    bool delays_stores_;
    std::vector<arrangement> layouts_; ///< It is indexed by parameter.
    ir::per_value<value_id> new_id_;
    ir::builder builder_;
    std::vector<delayed_store> delayed_;
};

} // namespace

index_value field_offset(const arrangement& layout, element_size element, const std::vector<index_value>& index,
                         const std::vector<index_value>& extents, const field_place<index_value>& field) {
    if (layout.code == nullptr) return strided_offset<index_value>(layout, element, index, extents, field);
    return index_value(defined_by{layout.code->trace(ids_of(index).data(), ids_of(extents).data(), element,
                                                     {field.size, field.declared.id(), field.packed.id()})});
}

ir::function apply_layouts(const kernel_key& key, std::size_t k) {
    const auto count_structured = [](const traced_kernel* kernel) {
        const auto has_structure = [](const ir::parameter& use) { return use.element != nullptr; };
        return static_cast<std::size_t>(std::ranges::count_if(kernel->operands(), has_structure));
    };
    const ir::function& body = key.kernels[k]->body();
    if (count_structured(key.kernels[k]) == 0) return body;
    std::span<const arrangement> layouts = key.layouts;
    for (const traced_kernel* earlier : std::span(key.kernels).first(k))
        layouts = layouts.subspan(count_structured(earlier));
    return layout_pass(body, layouts, key.aliased).run();
}

} // namespace orime::detail
