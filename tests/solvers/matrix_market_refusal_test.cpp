// Bad and ambiguous files get a message with the file, the line and the cause.
#include "matrix_market_helpers.hpp"

using namespace matrix_market_test;

namespace {

const std::string general = "MM coordinate real general / ";

void check_bytes(const std::string& bytes, const std::string& line_and_cause) {
    check_refusal([&] { read_bytes(bytes); }, "a.mtx:" + line_and_cause);
}

void check_text(const std::string& shorthand, const std::string& line_and_cause) {
    check_bytes(file_text(shorthand), line_and_cause);
}

} // namespace

TEST_SUITE("files") {

    TEST_CASE("too few entries, and too many") {
        check_text(general + "2 2 3 / 1 1 4 / 2 2 3", "4: 3 entries expected, 2 found");
        check_text(general + "2 2 1 / 1 1 4 / 2 2 3", "4: surplus data: the file has more entries than the 1 expected");
        check_text("MM array real general / 2 2 / 4 / 1 / 3", "5: 4 entries expected, 3 found");
        check_text("MM array real symmetric / 2 2 / 4 / 1 / 1 / 3", "6: surplus data");
        check_text("MM array real general / 0 2 / 4", "3: surplus data");
    }

    TEST_CASE("bad banners") {
        check_bytes("", "1: the file is empty");
        check_text("% nothing / ", "2: the file holds only comments");
        check_text("2 2 1 / 1 1 4", "1: expected a banner");
        check_text("%%MatrixMarkt matrix array real general / 1 1 / 4", "1: expected a banner");
        check_text("MM coordinate real / 1 1 0", "1: the banner's symmetry is missing");
        check_text("MM sparse real general / 1 1 0",
                   "1: the banner's format is \"sparse\"; expected one of: coordinate");
        check_text("MM coordinate real general symmetric / 1 1 0", "1: unexpected \"symmetric\"");
        check_text("MM coordinate Complex hermitian / 1 1 0", "1: complex matrices are not supported");
        check_text("MM array pattern general / 1 1", "1: an array needs values");
        check_text("MM coordinate pattern skew-symmetric / 1 1 0", "1: a pattern has no signs");
    }

    TEST_CASE("bad sizes") {
        check_text(general + "% nothing", "2: the file ends before the line that gives its sizes");
        check_text(general + "2 2", "2: the number of entries is missing");
        check_text(general + "2 -2 0", "2: the number of columns is negative");
        check_text(general + "2147483648 1 0", "2: the number of rows, 2147483648, is above the limit of 2147483647");
        check_text(general + "2 2 18446744073709551617",
                   "2: the number of entries \"18446744073709551617\" does not fit");
        check_text("MM array real general / 2 2 4", "2: unexpected \"4\" after the sizes; the banner says array");
        check_text("MM coordinate real symmetric / 2 3 0", "2: a 2 x 3 matrix is not square");
    }

    TEST_CASE("a header that promises more than the file holds allocates nothing for it") {
        check_text(general + "2 2 9223372036854775807 / 1 1 4", "3: 9223372036854775807 entries expected, 1 found");
        check_text("MM array real general / 1000000 1000000 / 4", "3: 1000000000000 entries expected, 1 found");

        scratch_folder folder;
        const fs::path path = folder.write(file_text(general + "2 2 1000000000"));
        fs::resize_file(path, 60'000'000);
        check_refusal([&] { (void)orime::read_matrix_market(path); },
                      "a.mtx:2: 1000000000 entries expected, but the file has room for at most 10000000");
    }

    TEST_CASE("bad indices") {
        check_text(general + "2 2 1 / 0 1 4", "3: the row index is 0, but Matrix Market indices start at 1");
        check_text(general + "2 3 1 / 3 1 4", "3: the row index 3 is outside 1 to 2");
        check_text(general + "3 2 1 / 1 -1 4", "3: the column index -1 is outside 1 to 2");
        check_text(general + "2 2 1 / 1 4294967297 4", "3: the column index 4294967297 is outside 1 to 2");
        check_text(general + "2 2 1 / 1 1.5 4", "3: the column index \"1.5\" is not an integer");
        check_text(general + "2 2 1 / 1,1,4",
                   "3: the row index \"1,1,4\" is not an integer; separate fields with spaces");
    }

    TEST_CASE("bad values") {
        const auto check_value = [](const std::string& value, const std::string& cause) {
            check_text(general + "1 1 1 / 1 1 " + value, "3: the value \"" + value + "\" " + cause);
        };
        for (const char* value : {"nan", "NaN", "inf", "+Inf", "-Infinity"}) check_value(value, "is not finite");
        for (const char* value : {"1e400", "-1.8D308", "1.0+400"}) check_value(value, "is too large");
        for (const char* value : {"1,5", "1,000.5"}) check_value(value, "has a comma");
        for (const char* value :
             {"four", "4x", "1e", "1D", "+", ".", "+-1", "++1", "1.2.3", "0x10", "1/3", "1-100", "1.5-2"})
            check_value(value, "is not a number");
        check_text(general + "1 1 1 / 1 1 \xE2\x88\x92" + "4", R"(3: the value "\xe2\x88\x924" is not a number)");
        check_text(general + "2 2 2 / 2 1 1e308 / 2 1 1e308", " the repeats of entry (2, 1) add up to more than");
    }

    TEST_CASE("too few fields on a line, and too many") {
        check_text(general + "2 2 2 / 1 1 / 2 2 3", "3: the value is missing");
        check_text(general + "2 2 1 / 1 1 4 0", "3: unexpected \"0\" after the value");
        check_text("MM coordinate pattern general / 2 2 1 / 1 1 4", "3: unexpected \"4\" after the indices");
        check_text("MM array real general / 2 2 / 1 2 / 3 4", "3: unexpected \"2\" after the value; an array has one");
    }

    TEST_CASE("entries that contradict the symmetry") {
        check_text("MM coordinate real symmetric / 2 2 4 / 1 1 4 / 2 1 1 / 1 2 1 / 2 2 3",
                   "5: entries (1, 2) and (2, 1) are both stored");
        check_text("MM coordinate real skew-symmetric / 3 3 3 / 1 3 1 / 3 2 -5 / 2 3 5",
                   "4: entries (3, 2) and (2, 3) are both stored");
        check_text("MM coordinate real skew-symmetric / 2 2 1 / 2 2 3", "3: entry (2, 2) is 3, but the diagonal");
    }

    TEST_CASE("line numbers are right for every line end, wherever the blocks of the file meet") {
        for (const char* line_end : {"\n", "\r", "\r\n"})
            for (std::string text : {"", " "}) {
                text += file_text(general + "1 1 1");
                text.append(200'000, '\n').append("1 1 x\n");
                check_bytes(replace_all(text, "\n", line_end), "200003: the value \"x\"");
            }
    }

    TEST_CASE("a line may have a mebibyte and no more") {
        const std::string comment = "%" + std::string((1U << 20U) - 1, 'x');
        CHECK(read_text(general + comment + " / 1 1 0").rows == 1);
        check_text(general + comment + "x / 1 1 0", "2: the line is longer than the limit of 1048576 bytes");
    }

    TEST_CASE("files of other kinds are named") {
        using namespace std::string_literals;
        check_bytes("\xFF\xFE%\0%\0M\0"s, "1: the file is UTF-16");
        check_bytes("\0%\0%\0M"s, "1: the file is UTF-16");
        check_bytes("PK\x03\x04", "1: this is a zip archive");
        check_bytes("nos4/nos4.mtx" + std::string(244, '\0') + "ustar", "1: this is a tar archive");

        const scratch_folder folder;
        check_refusal([&] { (void)orime::read_matrix_market(folder.path()); }, "this is a directory");
        check_refusal([&] { (void)orime::read_matrix_market(folder.path() / "b.mtx"); }, "b.mtx: cannot open: No such");
    }

    TEST_CASE("bad vectors") {
        const auto check_vector = [](const std::string& shorthand, const std::string& line_and_cause) {
            check_refusal([&] { read_vector_text(shorthand); }, "a.mtx:" + line_and_cause);
        };
        check_vector(general + "2 3 0", "2: expected a vector, found a 2 x 3 matrix");
        check_vector(general + "2 1 2 / 2 1 1e308 / 2 1 1e308", " the repeats of entry (2, 1)");
        check_vector("MM array real general / 2 1 / 6 / nan", "4: the value \"nan\" is not finite");
        check_vector("2 1 / 6 / 7", "1: unexpected \"1\" after the value; a file that does not begin with");
        check_vector("%%MatrixMarkt vector array real general / 2 / 6 / 7", "1: expected a banner");
    }
}
