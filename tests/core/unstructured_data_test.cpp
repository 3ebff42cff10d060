// enter_data and exit_data, present, sections, and what the errors say.
#include "support.hpp"

using namespace core_test;

namespace unstructured_data_test {

struct padded {
    double value;
    char tag;
};
ORIME_RECORD(padded, value, tag);

template <class Action>
std::string message_of(const Action& action) {
    try {
        action();
    } catch (const orime::input_error& mistake) {
        return mistake.what();
    }
    return "no error";
}

std::string here(int line) { return std::string(__FILE__) + ":" + std::to_string(line); }

TEST_CASE("enter_data and exit_data count their references") {
    const on_purpose mistakes("unwritten,lost");
    reals x(10, 1.0);
    traffic bytes;
    orime::enter_data(orime::copyin(x));
    orime::enter_data(orime::device(), orime::copyin(x));
    add(x, 1.0);
    orime::exit_data(orime::release(x));
    add(x, 1.0);
    CHECK(x[0] == 1);
    orime::exit_data(orime::copyout(x));
    CHECK(bytes.moved() == traffic::text(80, 80));
    CHECK_SAME(x, reals(10, 3.0));

    orime::enter_data(orime::create(x));
    add(x, 1.0);
    orime::exit_data(orime::release(x));
    CHECK(bytes.moved() == traffic::text(0, 0));
    CHECK_ERROR(input_error, "is not present", orime::exit_data(orime::release(x)));
}

TEST_CASE("a copy out waits for the last holder, and exit_data cannot end a region") {
    reals x(4, 1.0);
    {
        const orime::data_region region(orime::copyin(x));
        CHECK_ERROR(input_error, "has no enter_data to undo", orime::exit_data(orime::release(x)));
        orime::enter_data(orime::copyin(x));
        CHECK_ERROR(input_error, "has no enter_data to undo", orime::exit_data(orime::release(x), orime::release(x)));
        orime::exit_data(orime::copyout(x));
        add(x, 1.0);
    }
    CHECK(x[0] == 2);
    CHECK_ERROR(input_error, "no clause for enter_data, which takes copyin, create", orime::enter_data(orime::copy(x)));
    CHECK_ERROR(input_error, "no clause for a data region", orime::data_region(orime::release(x)));
}

TEST_CASE("present keeps memory that is there, and names what is not") {
    const on_purpose mistakes("lost");
    reals x(100, 1.0);
    const auto part = std::span(x).first(60);
    const int line = __LINE__;
    orime::enter_data(orime::copyin(part).named("front"));
    const std::string partly = message_of([&] { const orime::data_region region(orime::present(x).named("all")); });
    const std::string in_loop = message_of([&] { orime::loop(1).named("shift").with(part, x).run(copy_element); });
    const std::string absent = message_of([&] { orime::update_host(std::span(x).last(10)); });

    const std::string held = "copyin \"front\" at " + here(line + 1);
    for (const std::string& text : {"present \"all\" at " + here(line + 2), held + " holds elements [0, 60)",
                                    std::string("needs elements [0, 100)")})
        CHECK(partly.find(text) != std::string::npos);
    CHECK(in_loop.starts_with("array 2 of the loop \"shift\" at " + here(line + 3) + " is only partly present"));
    CHECK(absent.starts_with("update_host at " + here(line + 4) + " is not present: its 80 bytes"));
    CHECK(absent.find(held + " (480 bytes") != std::string::npos);

    const orime::data_region region(orime::present(part));
    orime::exit_data(orime::release(part));
    add(part, 1.0);
    CHECK(x[0] == 1);
}

TEST_CASE("a clause moves only its section, and loops keep their indices") {
    const on_purpose mistakes("unwritten");
    reals x = counting<double>(10);
    traffic bytes;
    {
        const orime::data_region region(orime::copy(orime::section(x, orime::range(3, 7))));
        CHECK(total(x).get() == 3 + 4 + 5 + 6);
        add(x, 10.0);
        bytes.moved();
    }
    CHECK(bytes.moved() == traffic::text(0, 32));
    CHECK_SAME(x, reals{0, 1, 2, 13, 14, 15, 16, 7, 8, 9});
    CHECK_ERROR(input_error, "[3, 11) does not lie within dimension 0", orime::section(x, orime::range(3, 11)));
}

TEST_CASE_TEMPLATE("an update moves a box, under any layout", Layout, orime::aos, orime::soa, orime::order<2, 0, 1>) {
    std::vector<padded> cells(5 * 6 * 7, {1.0, 'a'});
    const auto grid = orime::shaped(cells, 5, 6, 7);
    const orime::data_region region(orime::copyin(grid, Layout{}));
    std::ranges::fill(cells, padded{2.0, 'b'});

    traffic bytes;
    orime::update_device(orime::section(grid, orime::range(1, 4), orime::range(0, 6), orime::range(6, 7)));
    orime::update_device(orime::section(grid, orime::range(1, 1), orime::range(0, 6), orime::range(0, 7)));
    CHECK(bytes.moved() == traffic::text(18 * (shares_host_memory() ? 9 : 16), 0));
    std::ranges::fill(cells, padded{3.0, 'c'});
    const auto last_slices = orime::shaped(std::span(cells).last(3 * 6 * 7), 3, 6, 7);
    orime::update_host(orime::section(last_slices, orime::range(0, 3), orime::range(2, 4), orime::range(5, 7)));

    std::string tags;
    std::string expected;
    for (size_t n = 0; n < cells.size(); ++n) {
        const size_t i = n / 42, j = n / 7 % 6, k = n % 7;
        expected += i < 2 || j < 2 || j >= 4 || k < 5 ? 'c' : i < 4 && k == 6 ? 'b' : 'a';
        tags += cells[n].value == cells[n].tag - 'a' + 1 ? cells[n].tag : '?';
    }
    CHECK(tags == expected);
}

TEST_CASE("a column can be updated in memory that a region holds as a row") {
    const on_purpose mistakes("unwritten");
    reals x(12);
    const orime::data_region region(orime::create(x));
    add(x, 1.0);
    orime::update_host(orime::section(orime::shaped(x, 3, 4), orime::range(0, 3), orime::range(1, 2)));
    CHECK_SAME(x, reals{0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0});
}

} // namespace unstructured_data_test
