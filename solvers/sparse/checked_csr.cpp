#include "solvers/sparse/checked_csr.hpp"

#include "solvers/sparse/csr_checks.hpp"

namespace orime::detail {
namespace {

constexpr auto add_sources = [](auto k, auto first, auto source, auto given, auto value) {
    auto sum = local(k, value_t<decltype(value)>{0});
    for (auto term : range(first[k], first[k + 1])) sum += given[source[term]];
    value[k] = sum;
};

/// Equal numbers have equal words, for adding zero turns -0 into +0.
template <real T>
auto word_of(const auto& value) {
    const auto bits_of = [](const auto& single) { return cast<std::uint64_t>(bit_cast<std::uint32_t>(single + 0.0F)); };
    if constexpr (std::same_as<T, double>)
        return bit_cast<std::uint64_t>(value + 0.0);
    else if constexpr (std::same_as<T, float>)
        return bits_of(value);
    else
        return bits_of(value.hi) << 32 | bits_of(value.lo);
}

/// At one position, different words have different hashes.
auto hash_of_entry(auto low, auto high, auto word) {
    constexpr std::uint64_t spread = 0x9E3779B97F4A7C15, first = 0xBF58476D1CE4E5B9, second = 0x94D049BB133111EB;
    auto bits = word + cast<std::uint64_t>(low << 32 | high) * spread;
    for (const std::uint64_t factor : {first, second}) bits = (bits ^ bits >> 32) * factor;
    return bits ^ bits >> 32;
}

/// Gives the number of entries that are not finite, and the hashes of those above the diagonal less those below. Over a
/// symmetric matrix they cancel, so no entry need search for its mirror. One unequal pair always shows, and several
/// hide each other once in 2^64 times.
template <real T>
constexpr auto check_values_in_row = [](auto i, auto start, auto column, auto value, auto diagonal) {
    auto faults = local(i, std::uint64_t{0});
    auto balance = local(i, std::uint64_t{0});
    auto own = local(i, T{0});
    for (auto k : range(start[i], start[i + 1])) {
        const auto j = cast<std::int64_t>(column[k]);
        const auto entry = +value[k];
        faults += !isfinite(entry);
        balance += hash_of_entry(min(i, j), max(i, j), word_of<T>(entry)) * cast<std::uint64_t>((j > i) - (j < i));
        own = select(j == i, entry, own);
    }
    diagonal[i] = own;
    return std::make_tuple(faults, balance);
};

template <real T>
std::shared_ptr<const sparse_pattern> pattern_of(const csr_view<T>& given, const device& target, bool checks_on_host) {
    const auto [starts, columns, values] = csr_access::arrays(given);
    return std::make_shared<const sparse_pattern>(starts, columns, values.size(), target, checks_on_host);
}

} // namespace

template <real T>
checked_csr<T>::checked_csr(const csr_view<T>& given, const device& target, bool checks_on_host)
    : checked_csr(pattern_of(given, target, checks_on_host), std::get<2>(csr_access::arrays(given))) {}

template <real T>
checked_csr<T>::checked_csr(std::shared_ptr<const sparse_pattern> pattern, vector_ref<const T> given)
    : pattern_(std::move(pattern)), given_(given), diagonal_(pattern_->rows()) {
    if (const auto& sources = pattern_->sources()) {
        merged_ = array<T>(pattern_->entries());
        device_rows{pattern_->target, merged_.size()}
            .with("merge_values", sources->first, sources->source, given, merged_)
            .run(unvectorised(add_sources));
    }
    const auto [faults, balance] = check_rows("check_values").with(diagonal_).sum(unvectorised(check_values_in_row<T>));
    is_symmetric_ = balance.get() == 0;
    if (faults.get() > 0) require_finite<T>(pattern_->start.read(), pattern_->column.read(), value().on_host(), 0);
}

template class checked_csr<float>;
template class checked_csr<double>;
template class checked_csr<double_float>;

} // namespace orime::detail
