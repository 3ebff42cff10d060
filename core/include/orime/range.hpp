/// \file
/// Index ranges: the extents of a parallel loop, and sequential loops inside a kernel.
#pragma once

#include <orime/detail/value.hpp>

#include <cstdint>

namespace orime {
namespace detail {

struct range_end {};

/// Whether the step is 1 is part of the type, because only then do native loops vectorise well.
template <bool Stepped>
struct plain_range {
    std::int64_t first;
    std::int64_t last;
    std::int64_t step;

    struct iterator {
        std::int64_t index;
        std::int64_t last;
        std::int64_t step;

        ORIME_INLINE std::int64_t operator*() const { return index; }
        ORIME_INLINE void operator++() { index += Stepped ? step : 1; }
        ORIME_INLINE bool operator!=(range_end) const {
            if constexpr (Stepped)
                return step > 0 ? index < last : step < 0 && index > last;
            else
                return index < last;
        }
    };

    [[nodiscard]] ORIME_INLINE iterator begin() const { return {first, last, step}; }
    [[nodiscard]] ORIME_INLINE range_end end() const { return {}; }
};

struct traced_range {
    kernel_value<std::int64_t> first;
    kernel_value<std::int64_t> last;
    kernel_value<std::int64_t> step;

    class iterator {
    public:
        explicit iterator(const traced_range& range)
            : body_(opcode::for_each, range.first.id(), range.last.id(), range.step.id()) {}

        kernel_value<std::int64_t> operator*() const {
            return kernel_value<std::int64_t>(defined_by{trace::emit(opcode::copy, number_type::i64, body_.opener())});
        }
        void operator++() {}
        bool operator!=(range_end) { return body_.next(); }

    private:
        trace::body body_;
    };

    [[nodiscard]] iterator begin() const { return iterator(*this); }
    [[nodiscard]] range_end end() const { return {}; }
};

template <bool Stepped, class First, class Last, class Step>
ORIME_INLINE inline auto make_range(const First& first, const Last& last, const Step& step) {
    using result = std::conditional_t<traced_operands<First, Last, Step>, traced_range, plain_range<Stepped>>;
    return result{convert<std::int64_t>(first), convert<std::int64_t>(last), convert<std::int64_t>(step)};
}

} // namespace detail

/// The 64-bit indices from `first` up to, but not including, `last`. It is an extent of loop(), or a sequential loop in
/// a kernel: `for (auto k : orime::range(0, i))`.
///
/// In a kernel, the loop's body may not `break` or `return`, and the variables outside it that it changes must come
/// from local(). Otherwise the launch throws kernel_error.
template <detail::kernel_integer First, detail::kernel_integer Last>
ORIME_INLINE inline auto range(First first, Last last) {
    return detail::make_range<false>(first, last, 1);
}

/// The indices from `first` towards `last`, which is not included, by a step that may be negative. A step of 0 gives no
/// indices in a kernel, and is an input_error in an extent of loop().
template <detail::kernel_integer First, detail::kernel_integer Last, detail::kernel_integer Step>
ORIME_INLINE inline auto range(First first, Last last, Step step) {
    return detail::make_range<true>(first, last, step);
}

} // namespace orime
