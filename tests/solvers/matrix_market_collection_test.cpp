// Files written by other programs, from the folder that ORIME_MATRIX_DIR names, against that folder's indexes.
#include "matrix_market_helpers.hpp"

#include <map>
#include <numeric>
#include <optional>
#include <sstream>

using namespace matrix_market_test;

namespace {

using index_row = std::vector<std::string>;

std::optional<fs::path> collection() {
    const char* folder = std::getenv("ORIME_MATRIX_DIR");
    if (folder != nullptr && *folder != '\0') return folder;
    MESSAGE("skipped: ORIME_MATRIX_DIR is not set");
    return std::nullopt;
}

std::vector<index_row> read_index(const fs::path& folder) {
    std::vector<index_row> rows;
    std::ifstream index(folder / "INDEX.tsv");
    for (std::string line; std::getline(index, line);) {
        std::istringstream cells(line);
        rows.emplace_back();
        for (std::string cell; std::getline(cells, cell, '\t');) rows.back().push_back(cell);
    }
    REQUIRE(rows.size() > 1);
    return {rows.begin() + 1, rows.end()};
}

// Shape, nonzeros and sum, for the files whose answer the index gives in words only.
const std::map<std::string, index_row> answers_in_words{
    {"plus_signs_comments_in_body.mtx", {"5x5", "12", "24"}},
    {"uppercase_banner_blank_lines.mtx", {"5x5", "8", "33.335"}},
    {"crlf.mtx", {"5x5", "8", "33.335"}},
    {"banner_leading_spaces.mtx", {"3x3", "3", "3"}},
    {"banner_one_percent.mtx", {"3x3", "3", "3"}},
    {"rhs_vector_coordinate.mtx", {"4x1", "3", "707"}},
    {"own_fortran_d_exponent.mtx", {"3x3", "7", "256"}},
};

} // namespace

TEST_SUITE("files") {

    TEST_CASE("the collection's spellings of the format") {
        const std::optional<fs::path> root = collection();
        if (!root) return;
        const fs::path folder = *root / "format";

        for (const index_row& row : read_index(folder)) {
            const std::string& name = row.at(0);
            CAPTURE(name);
            if (row.at(4).starts_with("complex")) {
                check_refusal([&] { (void)orime::read_matrix_market(folder / name); }, name + ":1: complex");
                continue;
            }
            const index_row answer = row[1].empty() ? answers_in_words.at(name) : index_row{row[1], row[2], row[3]};
            const orime::csr_matrix matrix = orime::read_matrix_market(folder / name);
            CHECK(std::to_string(dense(matrix).size()) + "x" + std::to_string(matrix.columns) == answer[0]);
            CHECK(std::to_string(matrix.value.size()) == answer[1]);
            CHECK(std::accumulate(matrix.value.begin(), matrix.value.end(), 0.0) ==
                  doctest::Approx(std::stod(answer[2])).epsilon(1e-12));
        }

        for (const char* name : {"own_fortran_d_exponent.mtx", "own_spd_upper.mtx"})
            CHECK(dense(orime::read_matrix_market(folder / name)) ==
                  dense_matrix{{4, -1, 0}, {-1, 250, 0.5}, {0, 0.5, 3}});
        CHECK(orime::read_matrix_market_vector(folder / "duplicates.mtx") == std::vector<double>{1, 1, 2});
        CHECK(orime::read_matrix_market_vector(folder / "rhs_19.mtx") == std::vector<double>(19, 1));
        CHECK(orime::read_matrix_market_vector(folder / "rhs_vector_coordinate.mtx") ==
              std::vector<double>{101, 202, 0, 404});
    }

    TEST_CASE("the collection's real matrices have their listed sizes") {
        const std::optional<fs::path> root = collection();
        if (!root) return;
        for (const index_row& row : read_index(*root)) {
            CAPTURE(row.at(0));
            const orime::csr_matrix matrix = orime::read_matrix_market(*root / row.at(0));
            CHECK(std::to_string(matrix.rows) == row.at(1));
            CHECK(std::to_string(matrix.value.size()) == row.at(2));
        }
    }
}
