#include "backends/check/checked_array.hpp"

#include "backends/check/arithmetic.hpp"
#include "backends/check/fault.hpp"
#include "core/layout/layout_check.hpp"
#include "core/lowering/names.hpp"
#include "core/runtime/memory/storage.hpp"

#include <orime/detail/addressing.hpp>
#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <functional>

namespace orime::detail::check {
namespace {

structure row_of(number_type type, std::int64_t length) {
    static const std::array elements{
        element_type_of<bool>(),          element_type_of<std::int8_t>(),   element_type_of<std::uint8_t>(),
        element_type_of<std::int16_t>(),  element_type_of<std::uint16_t>(), element_type_of<std::int32_t>(),
        element_type_of<std::uint32_t>(), element_type_of<std::int64_t>(),  element_type_of<std::uint64_t>(),
        element_type_of<float>(),         element_type_of<double>()};
    return {elements[static_cast<std::size_t>(type)], 1, {length}};
}

std::string_view verb_of(access_kind kind) {
    return kind == access_kind::read ? "reads" : kind == access_kind::write ? "writes" : "atomically updates";
}

std::uint64_t bits_at(const std::byte* place, std::int64_t size) {
    switch (size) {
    case 8: return to_bits(*reinterpret_cast<const std::uint64_t*>(place));
    case 4: return to_bits(*reinterpret_cast<const std::uint32_t*>(place));
    case 2: return to_bits(*reinterpret_cast<const std::uint16_t*>(place));
    default: return static_cast<std::uint64_t>(*place);
    }
}

} // namespace

// calloc leaves the pages of a large block unmapped until they are used.
shadow::shadow(const std::byte* first, std::size_t bytes, std::size_t granule)
    : first_(first), shift_(std::countr_zero(granule)),
      histories_(static_cast<history*>(std::calloc(bytes / granule + 1, sizeof(history))), &std::free) {
    if (!histories_)
        throw device_error(fmt::format("check is out of memory: it needs {} bytes to watch an array of {} for races",
                                       bytes / granule * sizeof(history), bytes));
}

checked_array::checked_array(const checked_launch& work, std::size_t k, const actors& clock)
    : clock_(&clock), work_(&work), operand_(k), is_written_(parameter_of(*work.bound.resolved, k).written) {
    const resolved_loop& loop = *work.bound.resolved;
    const ir::parameter& use = parameter_of(loop, k);
    const std::span<const kernel_arg> args = work.bound.from_operand(k);
    whole_ = shape_ = use.element == nullptr ? row_of(use.type, elements_seen(loop, k)) : structure_seen(loop, k);
    if (use.element != nullptr) {
        layout_ = to_arrangement(args[structured_operands::layout]);
        first_ = from_bits<std::int64_t>(args[structured_operands::first].bits);
        whole_.extents[0] = from_bits<std::int64_t>(args[structured_operands::whole_extent].bits);
    }
    if (args[0].buffer != nullptr) memory_ = {address<std::byte>(args[0]), bytes_in_layout(layout_, whole_)};
    if (mirror* region = work.regions[k]) {
        audit_ = region->audit();
        audit_->begin_loop();
        region_offset_ = begin_of(memory_of(loop.operands[k])) - begin_of(region->memory());
    }
}

checked_array::checked_array(const ir::parameter& own, int ordinal, std::int64_t lanes, const actors& clock)
    : clock_(&clock), operand_(static_cast<std::size_t>(ordinal)), kind_(own.kind), variable_(own.variable),
      shape_(row_of(own.type, own.length == 0 ? lanes : own.length)), whole_(shape_),
      own_memory_(bytes_in_layout(as_declared, shape_)), memory_(own_memory_) {
    const std::size_t size = ir::size_of(own.type);
    for (std::size_t k = 0; k < own.contents.size(); ++k) std::memcpy(&memory_[k * size], &own.contents[k], size);
    if (own.kind == parameter_kind::shared) shadow_ = std::make_shared<shadow>(memory_.data(), memory_.size(), size);
}

std::size_t checked_array::smallest_field() const {
    std::size_t least = sizeof(double);
    for (const field_type& field : shape_.element->fields) least = std::min(least, ir::size_of(field.type));
    return least;
}

std::string checked_array::describe(const cell& place) const {
    const auto index = std::span(place.index).first(extents_in(shape_).size());
    std::string text = shape_.element->is_record ? fmt::format("field {} of ", place.field) : "";
    text +=
        fmt::format(fmt::runtime(index.size() == 1 ? "element {} of " : "element ({}) of "), fmt::join(index, ", "));
    if (!variable_.empty()) return text + fmt::format("\"{}\"", variable_);
    if (work_ == nullptr) {
        const char* kind = kind_ == parameter_kind::shared  ? "shared array"
                           : kind_ == parameter_kind::local ? "local array"
                                                            : "table";
        return text + fmt::format("{} {}", kind, operand_);
    }
    text += name_of_array(*work_->bound.kernel, operand_);
    const std::shared_ptr<storage>& owner = work_->bound.resolved->operands[operand_].owner;
    const mirror* region = work_->regions[operand_];
    if (!owner && region == nullptr) return text;
    return text + fmt::format(" ({})", detail::describe(owner ? owner->label() : region->label()));
}

std::string checked_array::describe_access(const cell& place, access_kind kind) const {
    return fmt::format("{} {}", verb_of(kind), describe(place));
}

std::byte* checked_array::address_of(const cell& place) const {
    if (shape_.rank == 1 && layout_ == as_declared)
        return memory_.data() + (first_ + place.index[0]) * shape_.element->size.declared +
               type_of(place).place.declared;
    element_index index = place.index;
    index[0] += first_;
    return memory_.data() + offset_of(layout_, whole_, index, place.field);
}

std::byte* checked_array::reach(const cell& place, access_kind kind) {
    for (std::size_t d = 0; d < extents_in(shape_).size(); ++d)
        if (place.index[d] < 0 || place.index[d] >= shape_.extents[d])
            throw fault{describe_access(place, kind), fmt::format(", which is out of bounds: the array has {} elements",
                                                                  fmt::join(extents_in(shape_), " x "))};
    std::byte* found = address_of(place);
    if (shadow_) {
        for (history& past : shadow_->of(found, ir::size_of(type_of(place).type)))
            if (const auto [when, how] = find_race(past, kind, *clock_, kind_ == parameter_kind::shared); when != 0)
                throw fault{
                    describe_access(place, kind),
                    fmt::format(", and {} {} it too: they race; use a second array, an atomic or a reduction, "
                                "or put the two accesses in different loops (in a gang, different calls of each)",
                                clock_->describe(when), verb_of(how))};
    }
    if (audit_ != nullptr) audit(place, kind);
    return found;
}

void checked_array::audit(const cell& place, access_kind kind) {
    const std::size_t offset =
        region_offset_ + static_cast<std::size_t>(offset_of(as_declared, shape_, place.index, place.field));
    const std::size_t size = ir::size_of(type_of(place).type);
    const auto verdict = kind == access_kind::write ? region_audit::verdict::sound : audit_->load(offset, size);
    if (verdict != region_audit::verdict::sound)
        throw fault{describe_access(place, kind),
                    verdict == region_audit::verdict::unwritten
                        ? ", but nothing has written it on the device; copy it in, or fill it in a loop"
                        : ", but the host has changed it since, and the device has the old value; call "
                          "orime::update_device"};
    if (kind == access_kind::read) return;
    audit_->store(offset, size);
    if (audit_->needs_writer())
        audit_->set_writer(fmt::format("{} {} in {}", detail::describe(*work_->bound.resolved),
                                       describe_access(place, kind), clock_->describe(clock_->now())));
}

std::uint64_t checked_array::load(const cell& place) {
    return bits_at(reach(place, access_kind::read), type_of(place).place.size);
}

void checked_array::store(const cell& place, std::uint64_t bits) {
    std::memcpy(reach(place, access_kind::write), &bits, ir::size_of(type_of(place).type));
}

void checked_array::require_item(const cell& place, std::int64_t k) const {
    if (const std::size_t length = type_of(place).column_length; to_bits(k) >= length)
        throw fault{fmt::format("takes item {} of the fixed array at {}", k, describe(place)),
                    fmt::format(", which is out of bounds: there are {} items", length)};
}

void checked_array::require_same(std::span<const std::byte> traced) const {
    if (std::ranges::equal(traced, memory_)) return;
    for (std::int64_t position = 0; position < count_elements(shape_); ++position) {
        for (cell place{index_at(shape_, position)}; place.field < shape_.element->fields.size(); ++place.field) {
            const field_type& field = type_of(place);
            const std::byte* found = address_of(place);
            const std::uint64_t native = bits_at(found, field.place.size);
            const std::uint64_t expected = bits_at(traced.data() + (found - memory_.data()), field.place.size);
            if (same_number(field.type, native, expected)) continue;
            const history& past = shadow_->of(found, ir::size_of(field.type)).front();
            const moment when = std::max(past.written, past.updated);
            report_difference(*work_,
                              describe(place) +
                                  (when == 0 ? ", which no traced iteration writes," : " in " + clock_->describe(when)),
                              field.type, native, expected);
        }
    }
}

void watch_for_races(std::vector<checked_array*> arguments) {
    const auto begin_of = [](const checked_array* array) { return array->memory().data(); };
    std::ranges::sort(arguments, {}, begin_of);
    for (auto first = arguments.begin(), last = first; first != arguments.end(); first = last) {
        const std::byte* end = begin_of(*first);
        std::size_t granule = sizeof(double);
        for (; last != arguments.end() && (last == first || begin_of(*last) < end); ++last) {
            end = std::max<const std::byte*>(end, begin_of(*last) + (*last)->memory().size());
            granule = std::min(granule, (*last)->smallest_field());
        }
        if (std::none_of(first, last, std::mem_fn(&checked_array::is_written))) continue;
        const auto shared = std::make_shared<shadow>(begin_of(*first), end - begin_of(*first), granule);
        std::for_each(first, last, [&](checked_array* array) { array->share(shared); });
    }
}

void report_difference(const checked_launch& work, std::string_view what, number_type type, std::uint64_t native,
                       std::uint64_t traced) {
    const std::string finding =
        fmt::format(fmt::runtime(work.bound.kernel->code().lifted != nullptr
                                     ? "gives {} for {} natively, but {} when interpreted, so a CPU and a GPU would "
                                       "differ; look for a local array that is read before it is set"
                                     : "gives {} for {} natively, but {} when traced, so a CPU and a GPU would differ; "
                                       "look for a type trait or sizeof "
                                       "of a value and not of its orime::value_t, a plain variable that changes in a "
                                       "loop or under a condition, or "
                                       "side effects among the operands of one expression"),
                    number_text(type, native), what, number_text(type, traced));
    if (work.is_trial) throw kernel_error("on made-up data, it " + finding);
    throw check_error(fmt::format("{} {}", detail::describe(*work.bound.resolved), finding));
}

} // namespace orime::detail::check
