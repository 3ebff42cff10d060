#include "core/ir/lifted_instance.hpp"

#include "core/ir/builder.hpp"
#include "core/ir/print_log.hpp"

#include <orime/control.hpp>

#include <map>

namespace orime::detail {
namespace {

using offset_value = kernel_value<std::int64_t>;

bool is_alike(number_type a, number_type b) {
    return ir::size_of(a) == ir::size_of(b) && ir::is_floating(a) == ir::is_floating(b);
}

/// These fields of one column lie at equal distances.
struct field_run {
    std::size_t column;
    std::size_t first;
    std::int64_t count = 1;
    std::int64_t stride = 0;
};

/// Returns the runs of the fields of this size whose offsets lie in [low, high).
std::vector<field_run> find_runs(const element_type& element, std::size_t bytes, std::int64_t low, std::int64_t high) {
    std::vector<field_run> runs;
    for (std::size_t column = 0; column < element.fields.size(); column += element.fields[column].column_length) {
        for (std::size_t k = column; k < column + element.fields[column].column_length; ++k) {
            const std::int64_t offset = element.fields[k].place.declared;
            if (ir::size_of(element.fields[k].type) != bytes || offset < low || offset >= high) continue;
            field_run* last = !runs.empty() && runs.back().column == column ? &runs.back() : nullptr;
            const std::int64_t stride = last == nullptr ? 0 : offset - element.fields[k - 1].place.declared;
            if (last != nullptr && (last->count == 1 || last->stride == stride))
                *last = {column, last->first, last->count + 1, stride};
            else
                runs.push_back({column, k});
        }
    }
    return runs;
}

class instantiation {
public:
    instantiation(const lifted_program& program, std::span<const capture_choice> choices)
        : program_(program), code_(program.body), new_id_(code_), is_zero_(code_.parameters.size()),
          new_position_(code_.parameters.size()) {
        std::vector<ir::parameter> parameters = code_.parameters;
        for (std::size_t k = 0; k < choices.size(); ++k) {
            const capture& own = program.captures[k];
            if (own.is_structured())
                parameters[own.parameter].element = choices[k].element;
            else if (choices[k].element != nullptr)
                parameters[own.parameter].type = choices[k].element->fields[0].type;
            // Without the distance, x[i] is at the loop's own index, and so its loop can be fused.
            if (own.kind == capture_kind::pointer) is_zero_[own.distance_parameter()] = !choices[k].starts_inside;
        }
        for (std::size_t k = 0; k < parameters.size() && !ir::is_internal_array(parameters[k].kind); ++k)
            new_position_[k] = builder_.declare(parameters[k]);
    }

    ir::function run() {
        for (value_id id = 0; id < code_.size(); ++id) {
            builder_.set_site(code_[id].site);
            new_id_[id] = copy(code_[id]);
        }
        return builder_.finish();
    }

private:
    value_id copy(const ir::statement& old) {
        ir::statement next = old;
        ir::rename_operands(next, new_id_);
        const auto is_zero = [&](value_id id) {
            return code_[id].op == opcode::parameter && is_zero_[code_[id].immediate];
        };
        if (next.op == opcode::add && is_zero(old.operands[1])) return next.operands[0];
        if (ir::accesses_array(next.op)) return access(next, code_[old.operands[0]]);
        switch (next.op) {
        case opcode::field: return no_value;
        case opcode::declare:
            new_position_[next.immediate] = builder_.declare_internal(code_.parameters[next.immediate]);
            break;
        case opcode::print_value: printed_.push_back({next.type, 0, next.operands[0]}); break;
        case opcode::print:
            print_log::trace(program_.formats[next.immediate].style, program_.formats[next.immediate].text,
                             std::exchange(printed_, {}));
            break;
        default: return builder_.append(next);
        }
        return no_value;
    }

    /// The lifter does not know whether an integer is signed, so the array's own type may differ from the access's.
    static value_id apply(const ir::statement& access, value_id element) {
        const auto [unused, given, expected] = access.operands;
        if (access.op == opcode::load) return trace::read(element, access.type);
        if (access.op == opcode::atomic)
            return trace::atomic(atomic_kind{access.detail}, access.type, element, given, expected);
        trace::write(element, trace::read(given, ir::builder::active().definition(element).type));
        return no_value;
    }

    value_id access(const ir::statement& next, const ir::statement& field) {
        const int array = new_position_[next.immediate];
        if (field.op != opcode::field) return apply(next, trace::element(array, next.operands[0]));

        const element_type& element = *builder_.code().parameters[to_bits(array)].element;
        const bool is_known = field.operands[2] == no_value;
        const auto low = static_cast<std::int64_t>(field.immediate & UINT32_MAX);
        const std::vector<field_run> runs =
            find_runs(element, ir::size_of(next.type), low,
                      is_known ? low + 1 : static_cast<std::int64_t>(field.immediate >> 32));
        const auto apply_to = [&](const field_run& run) {
            const value_id where = new_id_[field.operands[0]];
            if (run.count == 1)
                return apply_as_bits(next, trace::field(array, where, static_cast<std::int64_t>(run.first)));
            const offset_value offset(defined_by{new_id_[field.operands[2]]});
            const offset_value ordinal = (offset - element.fields[run.first].place.declared) / run.stride +
                                         static_cast<std::int64_t>(run.first - run.column);
            return apply_as_bits(
                next, trace::field(array, where, static_cast<std::int64_t>(run.column), ordinal.id(), offset.id()));
        };
        if (runs.size() == 1) return apply_to(runs[0]);

        // Padding has no run. An offset that is known only now may lie in any of several.
        const value_id result = trace::emit(opcode::copy, next.type, trace::constant(next.type, 0));
        for (const field_run& run : runs) {
            const offset_value distance =
                offset_value(defined_by{new_id_[field.operands[2]]}) - element.fields[run.first].place.declared;
            when((distance >= 0) & (distance <= (run.count - 1) * run.stride) &
                     (distance % std::max<std::int64_t>(run.stride, 1) == 0),
                 [&] {
                     if (const value_id found = apply_to(run); found != no_value) trace::write(result, found);
                 });
        }
        return result;
    }

    /// An offset that is known only at run time may reach integers and floating-point numbers alike.
    value_id apply_as_bits(ir::statement access, value_id element) {
        const number_type wanted = access.type;
        const number_type own = builder_.definition(element).type;
        if (access.op == opcode::atomic || is_alike(own, wanted)) return apply(access, element);
        access.type = own;
        if (access.op == opcode::load) return trace::emit(opcode::bit_cast, wanted, apply(access, element));
        access.operands[1] = trace::emit(opcode::bit_cast, own, access.operands[1]);
        return apply(access, element);
    }

    const lifted_program& program_;
    const ir::function& code_;
    ir::per_value<value_id> new_id_;
    std::vector<bool> is_zero_;
    std::vector<int> new_position_;
    std::vector<printed_value> printed_;
    ir::builder builder_;
};

element_type describe_fields(std::int64_t bytes, bool is_record, std::span<const lifted_field> fields) {
    element_type made{{bytes, 0, 1}, is_record, {}};
    for (const lifted_field& own : fields)
        made.fields.push_back({own.type, {static_cast<std::int64_t>(ir::size_of(own.type)), own.offset, 0}, 1});
    for (std::int64_t size = sizeof(double); size > 0; size /= 2) {
        for (field_type& own : made.fields) {
            if (own.place.size != size) continue;
            own.place.packed = std::exchange(made.size.packed, made.size.packed + size);
            made.size.alignment = std::max(made.size.alignment, size);
        }
    }
    // Neighbours of one type form a column.
    for (auto first = made.fields.begin(), last = first; first != made.fields.end(); first = last) {
        last = std::find_if(first, made.fields.end(), [&](const field_type& own) { return own.type != first->type; });
        std::for_each(first, last, [&](field_type& own) { own.column_length = to_bits(last - first); });
    }
    return made;
}

} // namespace

const element_type* element_seen_by_lifter(const capture& array) {
    static auto& known = *new std::map<std::tuple<std::int64_t, bool, std::vector<lifted_field>>, element_type>;
    return &known
                .try_emplace({array.element_bytes, array.is_record, array.fields},
                             describe_fields(array.element_bytes, array.is_record, array.fields))
                .first->second;
}

bool suits(const element_type& element, const capture& array) {
    if (element.size.declared != array.element_bytes || element.is_record != array.is_record) return false;
    std::size_t matched = 0;
    for (const lifted_field& seen : array.fields) {
        const bool is_listed = std::ranges::any_of(element.fields, [&](const field_type& own) {
            return own.place.declared == seen.offset && is_alike(own.type, seen.type);
        });
        if (!is_listed && !seen.may_be_padding) return false;
        matched += is_listed ? 1 : 0;
    }
    return matched == element.fields.size();
}

ir::function instantiate(const lifted_program& program, std::span<const capture_choice> choices) {
    return instantiation(program, choices).run();
}

const element_type* opaque_element(std::size_t bytes, std::size_t alignment) {
    // A word is the unit in which a region tells the host's changes from a loop's.
    std::size_t word = std::min(alignment, sizeof(std::uint32_t));
    while (bytes / word > max_fields || bytes % word != 0) ++word;
    const auto size = static_cast<std::int64_t>(word);
    auto* made = new element_type{{std::int64_t(bytes), std::int64_t(bytes), 1}, false, {}};
    for (std::int64_t offset = 0; offset < made->size.declared; offset += size)
        made->fields.push_back(
            {ir::unsigned_type(std::min(std::bit_floor(word), sizeof(double))), {size, offset, offset}, 1});
    return made;
}

} // namespace orime::detail
