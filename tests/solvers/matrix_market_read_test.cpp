// Every form and spelling that the reader takes gives the right matrix.
#include "matrix_market_helpers.hpp"

#include <cmath>
#include <limits>

using namespace matrix_market_test;

namespace {

const dense_matrix small{{4, 1}, {1, 3}};
const std::string small_text = file_text("MM coordinate real symmetric / % note / 2 2 3 / 1 1 4 / 2 1 1 / 2 2 3");

double read_value(const std::string& spelling) {
    return read_text("MM array real general / 1 1 / " + spelling).value.at(0);
}

} // namespace

TEST_SUITE("files") {

    TEST_CASE("a stored triangle is mirrored, and the diagonal is not") {
        CHECK(dense(read_bytes(small_text)) == small);
        CHECK(read_bytes(small_text).value.size() == 4);
        CHECK(dense(read_text("MM coordinate real symmetric / 2 2 3 / 1 1 4 / 1 2 1 / 2 2 3")) == small);
        CHECK(dense(read_text("MM coordinate real hermitian / 2 2 3 / 1 1 4 / 2 1 1 / 2 2 3")) == small);
        CHECK(dense(read_text("MM coordinate real skew-symmetric / 3 3 2 / 2 1 7 / 3 2 -2")) ==
              dense_matrix{{0, -7, 0}, {7, 0, 2}, {0, -2, 0}});
    }

    TEST_CASE("each pair of a symmetric file may choose its triangle") {
        CHECK(dense(read_text("MM coordinate integer symmetric / 3 3 3 / 2 1 5 / 2 3 6 / 3 1 7")) ==
              dense_matrix{{0, 5, 7}, {5, 0, 6}, {7, 6, 0}});
    }

    TEST_CASE("arrays run down the columns") {
        CHECK(dense(read_text("MM array real general / 2 3 / 1 / 2 / 3 / 4 / 5 / 6")) ==
              dense_matrix{{1, 3, 5}, {2, 4, 6}});
        CHECK(dense(read_text("MM array real symmetric / 2 2 / 4 / 1 / 3")) == small);
        CHECK(dense(read_text("MM array real skew-symmetric / 3 3 / 1 / 2 / 3")) ==
              dense_matrix{{0, -1, -2}, {1, 0, -3}, {2, 3, 0}});
    }

    TEST_CASE("the entries of a pattern are ones") {
        CHECK(dense(read_text("MM coordinate pattern general / 2 2 2 / 1 1 / 2 2")) == dense_matrix{{1, 0}, {0, 1}});
        CHECK(dense(read_text("MM coordinate pattern symmetric / 2 2 1 / 2 1")) == dense_matrix{{0, 1}, {1, 0}});
    }

    TEST_CASE("empty rows, empty matrices and stored zeros are kept") {
        const orime::csr_matrix matrix = read_text("MM coordinate real general / 4 2 2 / 3 2 0 / 3 1 5");
        CHECK(matrix.row_start == std::vector<std::int64_t>{0, 0, 0, 2, 2});
        CHECK(matrix.value == std::vector<double>{5, 0});
        CHECK(dense(read_text("MM coordinate real general / 0 0 0")).empty());
        CHECK(dense(read_text("MM array real skew-symmetric / 1 1")) == dense_matrix{{0}});
    }

    TEST_CASE("repeated entries add up in file order") {
        // Each 1 is lost on 1e17, so any that moved to the end would show. The row is long enough to upset a quicksort.
        std::string text = "MM coordinate real general / 1 2 203 / 1 2 1e17";
        for (int k = 0; k < 100; ++k) text += " / 1 2 1 / 1 1 1";
        const orime::csr_matrix matrix = read_text(text + " / 1 2 -1e17 / 1 2 0.5");
        CHECK(dense(matrix) == dense_matrix{{100, 0.5}});
        CHECK(dense(read_text("MM coordinate real symmetric / 2 2 2 / 2 1 1 / 2 1 2")) == dense_matrix{{0, 3}, {3, 0}});
    }

    TEST_CASE("the way a file was saved does not matter") {
        for (const std::string& text : {
                 " " + small_text,
                 "\n\n" + small_text,
                 "% Exported today\n" + small_text,
                 "\xEF\xBB\xBF" + small_text,
                 small_text.substr(1),
                 small_text.substr(0, small_text.size() - 1),
                 replace_all(small_text, "\n", "\r\n"),
                 replace_all(small_text, "\n", "\r"),
                 replace_all(small_text, "\n", " \t\n\n  "),
                 replace_all(small_text, "\n", " % remark\n# another\n"),
                 replace_all(small_text, " ", "\t"),
                 replace_all(small_text, "note", std::string(500'000, 'x')),
                 replace_all(small_text, "MatrixMarket matrix coordinate real",
                             "MATRIXMARKET Matrix COORDINATE Double"),
                 replace_all(small_text, "2 1 1", "+2 001 +1.0"),
             }) {
            CAPTURE(text.substr(0, 200));
            CHECK(dense(read_bytes(text)) == small);
        }
        CHECK(dense(orime::read_matrix_market(scratch_folder().write(small_text, "caf\xC3\xA9 n:1.mtx"))) == small);
    }

    TEST_CASE("numbers are read in C's and Fortran's spellings") {
        for (const char* spelling :
             {"150", "+150.", "1.5e2", ".15E+03", "1.5D+02", "1.5d2", "1500.D-1", "1.5Q2", "1.5+002"})
            CHECK(read_value(spelling) == 150);
        CHECK(read_value("-0.25-100") == -0.25e-100);
        CHECK(read_value("9007199254740993.0000000000000000000001") == 9007199254740994.0);
    }

    TEST_CASE("the ends of the range of doubles are read exactly") {
        using limits = std::numeric_limits<double>;
        CHECK(read_value("1.7976931348623157e308") == limits::max());
        CHECK(read_value("2.2250738585072009e-308") == std::nextafter(limits::min(), 0.0));
        CHECK(read_value("4.9D-324") == limits::denorm_min());
        CHECK(read_value("1e-400") == 0);
        CHECK(read_value("1e-99999999999999999999") == 0);
        CHECK(std::signbit(read_value("-1e-400")));
    }

    TEST_CASE("the identity of order 65,536, whose rows times columns is 2^32") {
        std::string text = "%%MatrixMarket matrix coordinate real general\r\n65536 65536 65536\r\n";
        for (int i = 65536; i > 0; --i) text += std::to_string(i) + " " + std::to_string(i) + " 1\r\n";
        const orime::csr_matrix matrix = read_bytes(text);
        REQUIRE(matrix.value == std::vector<double>(65536, 1));
        std::int32_t row = 0;
        CHECK(std::all_of(matrix.column.begin(), matrix.column.end(),
                          [&](std::int32_t column) { return column == row++; }));
    }

    TEST_CASE("vectors") {
        const std::vector<double> expected{6, 0, 7};
        CHECK(read_vector_text("MM array real general / 3 1 / 6 / 0 / 7") == expected);
        CHECK(read_vector_text("MM array integer general / 1 3 / 6 / 0 / 7") == expected);
        CHECK(read_vector_text("MM coordinate real general / 3 1 3 / 3 1 3 / 1 1 6 / 3 1 4") == expected);
        CHECK(read_vector_text("MM coordinate real general / 1 3 2 / 1 3 7 / 1 1 6") == expected);
        CHECK(read_vector_text("%%MatrixMarket vector array real general / 3 / 6 / 0 / 7") == expected);
        CHECK(read_vector_text("% made today / %%MatrixMarket vector array real general / 3 / 6 / 0 / 7") == expected);
        CHECK(read_vector_text("%%MatrixMarket vector coordinate real general / 3 2 / 3 7 / 1 6") == expected);
        CHECK(read_vector_text("# saved by NumPy / 6.0e+00 /    0 / 7") == expected);
    }
}
