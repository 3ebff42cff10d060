#include "solvers/io/file_position.hpp"

#include <orime/error.hpp>

#include <fmt/core.h>

namespace orime::detail {

void file_position::fail(std::string_view cause) const { fail_at(line_number_ > 0 ? line_number_ : 1, cause); }

void file_position::fail_at(std::int64_t line_number, std::string_view cause) const {
    throw input_error(fmt::format("{}:{}: {}", path_->string(), line_number, cause));
}

void file_position::refuse_long_line() const {
    fail(fmt::format("the line is longer than the limit of {} bytes", max_line_bytes));
}

void file_position::refuse_excess_text() const {
    fail(fmt::format("the text is above the limit of {} MiB and {} bytes for each entry; remove comments and blanks",
                     free_text_bytes >> 20, text_bytes_per_entry));
}

} // namespace orime::detail
