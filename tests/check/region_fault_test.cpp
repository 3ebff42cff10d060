#include "tests/check/support.hpp"

using namespace core_test;

namespace {

double sum_of(std::span<double> x) { return orime::loop(x.size()).on(checker()).with(x).sum(element).get(); }
void copy_into(std::span<double> to, const reals& from) {
    orime::loop(to.size()).named("fill").on(checker()).with(from, to).run(copy_element);
}

} // namespace

TEST_CASE("check finds a read of what nothing wrote") {
    reals x(6, 1.0);
    const orime::data_region region(checker(), orime::create(x));
    copy_into(std::span(x).first(2), reals(2, 3.0));
    orime::update_device(std::span(x).subspan(2, 2), checker());
    CHECK(sum_of(std::span(x).first(4)) == 8);
    CHECK_FINDS("reads element 4 of array 1 (create at", sum_of(x));
    CHECK_FINDS("in iteration 4, but nothing has written it", sum_of(x));
}

TEST_CASE("check follows a section") {
    reals x(12, 1.0);
    const orime::data_region region(
        checker(), orime::copyin(orime::section(orime::shaped(x, 3, 4), orime::range(1, 3), orime::range(1, 3))));
    CHECK(sum_of(std::span(x).subspan(5, 2)) + sum_of(std::span(x).subspan(9, 2)) == 4);
    CHECK_FINDS("in iteration 2, but nothing has written it", sum_of(std::span(x).subspan(5, 3)));
}

TEST_CASE("check finds a change on the host that a loop misses") {
    reals x(6, 1.0);
    const orime::data_region region(checker(), orime::copy(x));
    x[4] = 2;
    CHECK(sum_of(std::span(x).first(4)) == 4);
    CHECK_FINDS("in iteration 4, but the host has changed it", sum_of(x));
    orime::update_device(x, checker());
    CHECK(sum_of(x) == 7);

    x[0] = 5;
    copy_into(x, reals(6, 3.0)); // It overtakes the host's change.
    CHECK(sum_of(x) == 18);
    orime::update_host(x, checker());
    CHECK(sum_of(x) == 18);
    x[1] = 0;
    CHECK_FINDS("call orime::update_device", sum_of(x));
}

TEST_CASE("check finds a result that never leaves the device") {
    reals x(4);
    const reals ones(4, 1.0);
    const auto in_region = [&](const auto& clause, const auto& loops) {
        orime::data_region region(checker(), clause);
        loops();
        region.close();
    };
    const auto fill = [&] { copy_into(x, ones); };
    const auto use_and_refill = [&] { fill(), sum_of(x), fill(); };
    CHECK_FINDS("the loop \"fill\" at", in_region(orime::copyin(x), fill));
    CHECK_FINDS("writes element 0 of array 2 (copyin at", in_region(orime::copyin(x), fill));
    CHECK_FINDS("the result is lost", in_region(orime::create(x), fill));
    CHECK_FINDS("the result is lost", in_region(orime::copyin(x), use_and_refill));
    CHECK_FINDS("the result is lost", in_region(orime::copyin(x), [&] { add(x, 1, checker()), add(x, 1, checker()); }));

    CHECK_FINDS("nothing", in_region(orime::create(x), use_and_refill));
    CHECK_FINDS("nothing", in_region(orime::copyout(x), fill));
    CHECK_FINDS("nothing", in_region(orime::copyin(x), [&] { fill(), sum_of(x); }));
    CHECK_FINDS("nothing", in_region(orime::copyin(x), [&] { fill(), orime::update_host(x, checker()); }));

    orime::enter_data(checker(), orime::copyin(x));
    fill();
    CHECK_FINDS("the result is lost", orime::exit_data(checker(), orime::release(x)));
    CHECK_ERROR(input_error, "not present", orime::update_host(x, checker()));
}

TEST_CASE("what a destructor finds is thrown by the next wait, once") {
    reals x(4);
    {
        const orime::data_region region(checker(), orime::copyin(x));
        add(x, 1.0, checker());
    }
    CHECK_FINDS("the result is lost", orime::wait());
    CHECK_FINDS("nothing", orime::wait());
}

TEST_CASE("a mistyped ORIME_CHECK_ALLOW is refused") {
    reals x(4);
    const on_purpose mistakes("stale, last");
    CHECK_ERROR(input_error, "has \"last\"; it takes any of", orime::enter_data(checker(), orime::copyin(x)));
}

TEST_CASE("devices() lists check only where it is the default") {
    const std::vector<orime::device> found = orime::devices();
    CHECK((std::ranges::find(found, checker()) != found.end()) == (orime::device() == checker()));
}
