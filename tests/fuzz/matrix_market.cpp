// Any bytes give a sound matrix or vector, or an input_error.
#include "support.hpp"

#include <orime/matrix_market.hpp>

#include <algorithm>
#include <cmath>

// In the place of the library's, so that a header's sizes are refused before libFuzzer's own limit.
namespace orime::detail {
std::uint64_t memory_limit_bytes(int /*processes*/) { return std::uint64_t{8} << 20; }
} // namespace orime::detail

namespace {

bool is_finite(const std::vector<double>& values) {
    return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

void require_sound(const orime::csr_matrix& a) {
    fuzz::require(std::ssize(a.row_start) == a.rows + 1 && a.row_start[0] == 0 && std::ranges::is_sorted(a.row_start));
    fuzz::require(a.row_start.back() == std::ssize(a.column) && a.column.size() == a.value.size() &&
                  is_finite(a.value));
    for (std::size_t row = 0, k = 0; row + 1 < a.row_start.size(); ++row)
        for (std::int32_t previous = -1; k < static_cast<std::size_t>(a.row_start[row + 1]); previous = a.column[k++])
            fuzz::require(a.column[k] > previous && a.column[k] < a.columns);
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const std::filesystem::path file = fuzz::scratch_folder() / "a.mtx";
    fuzz::overwrite(file, {reinterpret_cast<const char*>(data), size});
    try {
        require_sound(orime::read_matrix_market(file));
    } catch (const orime::input_error& refusal) {
        fuzz::require(std::string_view(refusal.what()).starts_with(file.native()));
    }
    try {
        fuzz::require(is_finite(orime::read_matrix_market_vector(file)));
    } catch (const orime::input_error& refusal) {
        fuzz::require(std::string_view(refusal.what()).starts_with(file.native()));
    }
    return 0;
}
