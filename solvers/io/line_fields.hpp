// Takes words and numbers from one line, and says what is wrong with those it cannot take.
#pragma once

#include "solvers/io/line_reader.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace orime::detail {

/// In each function, `role` names the field in messages: "row index", say.
class line_fields {
public:
    line_fields(const file_position& position, std::string_view line);

    /// Whether nothing but a comment is left.
    [[nodiscard]] bool at_end() const { return rest_.empty() || rest_.front() == '%' || rest_.front() == '#'; }

    /// The next run of non-blank bytes, empty at the end of the line.
    std::string_view word();
    std::int64_t integer(std::string_view role);
    /// A finite number, correctly rounded, in C's or Fortran's spelling.
    double real();
    void require_end(std::string_view last_role, std::string_view advice = {});

private:
    void skip_blanks();
    bool advance_if_field_ends(const char* end);
    std::string_view required_word(std::string_view role);
    std::int64_t unusual_integer(std::string_view role);
    double unusual_real();

    const file_position* position_;
    std::string_view rest_;
};

/// The next line that is neither blank nor a comment.
[[nodiscard]] std::optional<line_fields> next_data_line(line_reader& reader);

/// Text from a file, shortened and escaped for a message.
[[nodiscard]] std::string excerpt(std::string_view text);

} // namespace orime::detail
