// The public writer.
#include <orime/matrix_market.hpp>

#include "core/support/atomic_file.hpp"

#include <fmt/format.h>

#include <cmath>
#include <iterator>
#include <string>

namespace orime {

void write_matrix_market_vector(const std::filesystem::path& path, std::span<const double> values) {
    for (std::size_t i = 0; i < values.size(); ++i)
        if (!std::isfinite(values[i]))
            throw input_error(fmt::format("{}: cannot write: row {} is {}, which would not read back", path.string(),
                                          i + 1, values[i]));

    constexpr std::size_t block_bytes = 1U << 16;
    detail::atomic_file file(path);
    std::string text = fmt::format("%%MatrixMarket matrix array real general\n{} 1\n", values.size());
    for (const double value : values) {
        fmt::format_to(std::back_inserter(text), "{}\n", value); // The shortest digits that give the same double.
        if (text.size() < block_bytes) continue;
        file.write(text);
        text.clear();
    }
    file.write(text);
    file.commit();
}

} // namespace orime
