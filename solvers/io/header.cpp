// Parses and checks everything that comes before the entries.
#include "solvers/io/header.hpp"

#include "solvers/io/line_fields.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <limits>
#include <optional>
#include <string>

namespace orime::detail {
namespace {

using namespace std::string_view_literals;

struct foreign_format {
    std::string_view signature;
    std::string_view cause;
};

constexpr std::string_view wide_text = "the file is UTF-16 or UTF-32 text; save it as UTF-8 or ASCII";
constexpr std::array foreign_formats{
    foreign_format{"\xFF\xFE", wide_text},
    foreign_format{"\xFE\xFF", wide_text},
    foreign_format{"\0\0\xFE\xFF"sv, wide_text},
    foreign_format{"%\0"sv, wide_text},
    foreign_format{"\0%"sv, wide_text},
    foreign_format{"\x1F\x8B", "the file was gzipped twice; unpack it once"},
    foreign_format{"PK\x03\x04", "this is a zip archive; unpack it first"},
    foreign_format{"BZh", "the file is packed with bzip2; unpack it first, or pack it with gzip"},
    foreign_format{"\xFD\x37zXZ", "the file is packed with xz; unpack it first, or pack it with gzip"},
    foreign_format{"\x28\xB5\x2F\xFD", "the file is packed with zstd; unpack it first, or pack it with gzip"},
    foreign_format{"MATLAB ", "this is a MATLAB file; save the data in Matrix Market format"},
    foreign_format{"\x93NUMPY", "this is a NumPy file; save the data with scipy.io.mmwrite"},
};

std::string lower_case(std::string_view word) {
    return boost::to_lower_copy(std::string(word), std::locale::classic());
}

std::string keyword(const line_reader& reader, std::string_view word, std::string_view role,
                    std::initializer_list<std::string_view> choices) {
    std::string text = lower_case(word);
    if (text == "complex") reader.fail("complex matrices are not supported, only real, integer and pattern ones");
    if (std::find(choices.begin(), choices.end(), text) == choices.end())
        reader.fail(fmt::format("the banner's {} is {}; expected one of: {}", role,
                                word.empty() ? "missing" : excerpt(word), fmt::join(choices, ", ")));
    return text;
}

std::int64_t read_count(const line_reader& reader, line_fields& fields, std::string_view role, std::int64_t limit) {
    const std::int64_t count = fields.integer(role);
    if (count < 0) reader.fail(fmt::format("the {} is negative: {}", role, count));
    if (count > limit) reader.fail(fmt::format("the {}, {}, is above the limit of {}", role, count, limit));
    return count;
}

std::int64_t array_entries(const matrix_header& header) {
    if (header.symmetry == matrix_symmetry::general) return header.rows * header.columns;
    const std::int64_t below_diagonal = header.rows * (header.rows - 1) / 2;
    return header.symmetry == matrix_symmetry::skew ? below_diagonal : below_diagonal + header.rows;
}

// What follows "%%MatrixMarket", however many percent signs it has; nothing if the line begins otherwise.
std::optional<line_fields> banner_keywords(const line_reader& reader, std::string_view line) {
    line_fields fields(reader, line.substr(std::min(line.find_first_not_of("% \t"), line.size())));
    if (lower_case(fields.word()) != "matrixmarket") return std::nullopt;
    return fields;
}

matrix_header parse_banner(const line_reader& reader, std::string_view line) {
    const std::optional<line_fields> keywords = banner_keywords(reader, line);
    if (!keywords)
        reader.fail(fmt::format("expected a banner such as \"%%MatrixMarket matrix coordinate real general\", found {}",
                                excerpt(line)));
    line_fields fields = *keywords;
    const std::string object = keyword(reader, fields.word(), "object", {"matrix", "vector"});
    const std::string format = keyword(reader, fields.word(), "format", {"coordinate", "array"});
    const std::string field =
        keyword(reader, fields.word(), "field", {"real", "double", "integer", "unsigned-integer", "pattern"});
    const std::string symmetry =
        keyword(reader, fields.word(), "symmetry", {"general", "symmetric", "skew-symmetric", "hermitian"});
    fields.require_end("symmetry");

    matrix_header header{
        .is_vector = object == "vector", .is_array = format == "array", .is_pattern = field == "pattern"};
    if (symmetry != "general")
        header.symmetry = symmetry == "skew-symmetric" ? matrix_symmetry::skew : matrix_symmetry::symmetric;
    if (header.is_pattern && header.is_array) reader.fail("an array needs values, so it cannot be a pattern");
    if (header.is_pattern && header.symmetry == matrix_symmetry::skew)
        reader.fail("a pattern has no signs, so it cannot be skew-symmetric");
    return header;
}

void read_sizes(line_reader& reader, matrix_header& header) {
    constexpr std::int64_t max_extent = std::numeric_limits<std::int32_t>::max();
    constexpr std::int64_t max_entries = std::numeric_limits<std::int64_t>::max();
    std::optional<line_fields> fields = next_data_line(reader);
    if (!fields) reader.fail("the file ends before the line that gives its sizes");

    header.rows = read_count(reader, *fields, "number of rows", max_extent);
    header.columns = header.is_vector ? 1 : read_count(reader, *fields, "number of columns", max_extent);
    header.entries =
        header.is_array ? array_entries(header) : read_count(reader, *fields, "number of entries", max_entries);
    fields->require_end("sizes", header.is_array ? "the banner says array, which has no count of entries" : "");
    if (header.symmetry != matrix_symmetry::general && header.rows != header.columns)
        reader.fail(fmt::format("a {} x {} matrix is not square, so its symmetry must be general", header.rows,
                                header.columns));
}

} // namespace

void refuse_foreign_format(const line_reader& reader) {
    const std::string_view start = reader.peek();
    for (const foreign_format& format : foreign_formats)
        if (start.starts_with(format.signature)) reader.fail(format.cause);

    // The search is loose because the reader may have dropped a carriage return before the tar signature.
    constexpr std::size_t tar_header_bytes = 512;
    if (start.substr(0, tar_header_bytes).find("\0ustar"sv) != std::string_view::npos) {
        const std::string name = reader.path().filename().string();
        reader.fail(fmt::format("this is a tar archive; unpack it with tar -xf and give the matrix inside, which in "
                                "a SuiteSparse download is {0}/{0}.mtx",
                                name.substr(0, name.find('.'))));
    }
}

std::string_view read_first_line(line_reader& reader) {
    while (const std::optional<std::string_view> line = reader.next()) {
        line_fields fields(reader, *line);
        if (!fields.at_end() || fields.word().starts_with("%%") || banner_keywords(reader, *line)) return *line;
    }
    reader.fail(reader.line_number() == 0 ? "the file is empty" : "the file holds only comments and blank lines");
}

matrix_header read_header(line_reader& reader, std::string_view first_line) {
    matrix_header header = parse_banner(reader, first_line);
    read_sizes(reader, header);
    return header;
}

} // namespace orime::detail
