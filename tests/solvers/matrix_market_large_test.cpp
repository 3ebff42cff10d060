// Files large enough for threads to share them give what one plain pass over their entries does.
#include "matrix_market_helpers.hpp"

#include <fmt/core.h>

#include <map>
#include <random>

using namespace matrix_market_test;

namespace {

constexpr int large_rows = 30'000;
constexpr int entries = 120'000;

struct sample {
    std::vector<std::string> lines;
    std::map<std::pair<int, int>, double> sums;
};

// One entry in ten lies in a small corner, so that repeats are many, and far apart in the file.
sample shuffled_sample(bool symmetric) {
    sample made{{fmt::format("%%MatrixMarket matrix coordinate real {}", symmetric ? "symmetric" : "general"),
                 fmt::format("{0} {0} {1}", large_rows, entries)},
                {}};
    std::mt19937 random(5);
    for (int k = 0; k < entries; ++k) {
        const unsigned extent = k % 10 == 0 ? 20 : large_rows;
        auto row = static_cast<int>(random() % extent);
        auto column = static_cast<int>(random() % extent);
        if (symmetric && row < column) std::swap(row, column);
        const double value = 1e9 / static_cast<double>(random());
        made.lines.push_back(fmt::format("{} {} {}", row + 1, column + 1, value));
        made.sums[{row, column}] += value;
        if (symmetric && row != column) made.sums[{column, row}] += value;
    }
    return made;
}

std::string joined(const std::vector<std::string>& lines, std::string_view line_end) {
    std::string text;
    for (const std::string& line : lines) text.append(line).append(line_end);
    return text;
}

bool holds(const orime::csr_matrix& matrix, const sample& given) {
    std::vector<std::int64_t> start(large_rows + 1);
    std::vector<std::int32_t> columns;
    std::vector<double> values;
    for (const auto& [place, sum] : given.sums) {
        ++start[static_cast<std::size_t>(place.first) + 1];
        columns.push_back(place.second);
        values.push_back(sum);
    }
    for (std::size_t row = 0; row < large_rows; ++row) start[row + 1] += start[row];
    return matrix.row_start == start && matrix.column == columns && matrix.value == values;
}

} // namespace

TEST_SUITE("files") {

    TEST_CASE("a large shuffled file adds its repeats in file order, with any line end") {
        for (const bool symmetric : {false, true}) {
            const sample given = shuffled_sample(symmetric);
            for (const std::string_view line_end : {"\n", "\r\n", "\r", " % a remark\n\n"})
                CHECK(holds(read_bytes(joined(given.lines, line_end)), given));
            std::string unended = joined(given.lines, "\n");
            unended.pop_back();
            CHECK(holds(read_bytes(unended), given));
        }
    }

    TEST_CASE("the first mistake of a large file is the one reported") {
        sample given = shuffled_sample(false);
        for (const std::size_t line : {119'000U, 70'001U, 69'000U, 5U}) {
            given.lines[line - 1] = "1 0 2.5";
            check_refusal([&] { read_bytes(joined(given.lines, "\r\n")); },
                          fmt::format("a.mtx:{}: the column index is 0", line));
        }
    }

    TEST_CASE("a large file's surplus entry and mirrored pair are found on their lines") {
        sample given = shuffled_sample(true);
        given.lines[100'000] = "2 7 1.5";
        given.lines.insert(given.lines.begin() + 50'000, "% a remark");
        check_refusal([&] { read_bytes(joined(given.lines, "\n")); }, "a.mtx:100002: entries (2, 7) and (7, 2)");
        given.lines[1] = fmt::format("{0} {0} 80000", large_rows);
        check_refusal([&] { read_bytes(joined(given.lines, "\n")); }, "a.mtx:80004: surplus data");
    }

    TEST_CASE("a large symmetric array runs down the columns of its triangle") {
        constexpr std::size_t order = 600;
        std::string text = fmt::format("%%MatrixMarket matrix array real symmetric\n{0} {0}\n", order);
        dense_matrix expected(order, std::vector<double>(order));
        for (std::size_t column = 0; column < order; ++column)
            for (std::size_t row = column; row < order; ++row) {
                expected[row][column] = expected[column][row] = static_cast<double>(1000 * row + column) + 0.25;
                text += fmt::format("{}\n", expected[row][column]);
            }
        CHECK(dense(read_bytes(text)) == expected);
    }
}
