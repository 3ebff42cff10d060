#include "backends/check/trial.hpp"

#include "core/layout/layout_check.hpp"
#include "core/runtime/memory/storage.hpp"

#include <orime/detail/addressing.hpp>

#include <deque>
#include <random>

namespace orime::detail::check {
namespace {

/// The first half of the attempts keep the launch's own numbers, which may be all that leads the kernel down some path.
constexpr int attempts = 6;

class made_up_launch {
public:
    made_up_launch(const resolved_loop& real, int attempt)
        : real_(real), kernel_(*real.kernel), attempt_(attempt), random_(to_bits(attempt) + 1),
          work_{{.code = real.code, .label = real.label, .source = real.source, .spread = real.spread}, real.kernel} {
        for (std::size_t d = 0; d < to_bits(kernel_.rank()); ++d) {
            const extent& along = real.extents[d];
            const bool is_near = keeps_numbers() && along.first >= 0 && along.first < 4;
            const std::int64_t index = (is_near ? along.first : 1) + attempt % 3;
            work_.extents[d] = {index, index + 1};
        }
        work_.spread.sequential &= kernel_.is_plain_loop(); // The launch itself is refused for that, with the reason.
        count_iterations(work_);
        bound_ = {&kernel_, &work_, header_args(work_)};
        while (work_.operands.size() < real.operands.size()) add_operand(work_.operands.size());
    }

    bound_loop& bound() { return bound_; }

private:
    [[nodiscard]] bool keeps_numbers() const { return attempt_ < attempts / 2; }

    /// Small integers can be indices. In every other attempt, some numbers are negative.
    std::uint64_t make_up(number_type type) {
        const std::uint64_t draw = random_();
        const bool is_negative = attempt_ % 2 == 1 && draw % 3 == 0;
        if (kernel_.recorded_body().has_enums && !ir::is_floating(type)) return draw / 3 % 2;
        const auto whole = static_cast<std::int64_t>(draw / 3 % 8);
        const double real = (is_negative ? -1 : 1) * (0.1 + static_cast<double>(draw / 3 % 1000) / 137);
        if (type == number_type::f64) return to_bits(real);
        if (type == number_type::f32) return to_bits(static_cast<float>(real));
        if (type == number_type::boolean) return to_bits(whole) % 2;
        return to_bits(is_negative && ir::is_signed(type) ? -whole : whole) &
               ~std::uint64_t{0} >> (64 - 8 * ir::size_of(type));
    }

    void add_number(std::uint64_t bits) {
        work_.operands.push_back({bits});
        bound_.args.push_back({nullptr, bits});
    }
    void add_place(kernel_arg place) {
        work_.operands.emplace_back();
        bound_.args.push_back(place);
    }
    std::byte* allocate(std::size_t bytes) {
        auto* memory = static_cast<std::byte*>(memory_.emplace_back(allocate_host(bytes)).get());
        std::memset(memory, 0, bytes);
        return memory;
    }
    void fill(std::byte* place, number_type type) {
        const std::uint64_t bits = make_up(type);
        std::memcpy(place, &bits, ir::size_of(type));
    }

    void add_operand(std::size_t k) {
        const ir::parameter& use = kernel_.operands()[k];
        if (use.kind == parameter_kind::array) return add_array(k, use);
        if (use.kind == parameter_kind::scalar) {
            std::byte* cell = allocate(sizeof(std::uint64_t));
            fill(cell, use.type);
            return add_place({cell});
        }
        // A gang's extents and a reduction's identity keep their real values.
        const bool is_free = k >= to_bits(work_.code->gang_rank) && k < to_bits(kernel_.argument_count());
        add_number(is_free && !keeps_numbers() ? make_up(use.type) : real_.operands[k].bits);
    }

    void add_array(std::size_t k, const ir::parameter& use) {
        constexpr std::array<std::int64_t, max_array_rank> lengths{64, 12, 6, 5, 5, 4};
        const std::int64_t for_lanes = work_.code->gang_rank == 0 || use.rank > 2 ? 1 : use.rank == 1 ? 16 : 3;
        const std::int64_t length = lengths[to_bits(use.rank - 1)] * for_lanes;
        if (use.element == nullptr) {
            const std::size_t size = ir::size_of(use.type);
            std::byte* row = allocate(to_bits(length) * size);
            for (std::size_t at = 0; at < to_bits(length); ++at) fill(row + at * size, use.type);
            add_place({row});
            return add_number(to_bits(length));
        }

        structure shape{use.element, use.rank, {}};
        std::fill_n(shape.extents.begin(), use.rank, length);
        const arrangement& layout = use.native_layout;
        std::byte* data = allocate(bytes_in_layout(layout, shape));
        for (std::int64_t position = 0; position < count_elements(shape); ++position)
            for (const std::size_t field : field_indices(kernel_.use_of(k).touched))
                fill(data + offset_of(layout, shape, index_at(shape, position), field),
                     use.element->fields[field].type);
        add_place({data});
        add_place(to_arg(layout));
        add_number(0);
        for (int d = 0; d <= use.rank; ++d) add_number(to_bits(length));
    }

    const resolved_loop& real_;
    const traced_kernel& kernel_;
    int attempt_;
    std::minstd_rand random_;
    resolved_loop work_;
    bound_loop bound_ = {};
    std::deque<host_block> memory_;
};

} // namespace

void for_each_made_up_loop(const resolved_loop& real, const std::function<void(bound_loop&, bool)>& attempt) {
    for (int number = 0; number < attempts; ++number) {
        try {
            attempt(made_up_launch(real, number).bound(), number == 0);
        } catch (const kernel_error&) {
            throw;
        } catch (const error&) { // NOLINT(bugprone-empty-catch): made-up data that suits no kernel proves nothing.
        }
    }
}

} // namespace orime::detail::check
