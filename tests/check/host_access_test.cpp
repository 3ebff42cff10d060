// The check device sees the host use memory that is not the host's at that moment.
#include "tests/check/support.hpp"

using namespace core_test;

TEST_CASE("check finds pinned memory that the host uses before its queue is waited for") {
    const orime::queue queue(checker());
    std::vector<double, orime::pinned_allocator<double>> x(3, 1.0, orime::pinned_allocator<double>(checker()));
    const auto launch = [&] { orime::loop(3).on(queue).with(x, 1.0).run(add_number); };
    CHECK_FINDS("nothing", launch(), launch(), queue.wait());
    CHECK(x[2] == 3);

    const volatile double& last = x[2];
    double seen = 0;
    CHECK_FINDS("while a queue was still copying it", launch(), seen = last, queue.wait());
    CHECK_FINDS("while a queue was still copying it", launch(), seen += last, orime::wait());
    CHECK(seen == 4 + 5);
}

TEST_CASE("check finds a span of an array that is used after a loop") {
    // Arrays have pages of their own only where check is the default.
    const char* finding = orime::device() == checker() ? "call read() or write() again" : "nothing";
    orime::array<double> a(4);
    volatile double* kept = a.write().data();
    double seen = 0;
    kept[0] = 1;
    CHECK_FINDS("nothing", seen = total(a).get(), seen += kept[0], add(a, 1.0), seen += a.read()[0]);
    CHECK(seen == 1 + 1 + 2);
    CHECK_FINDS(finding, seen = total(a).get(); kept[0] = 5; add(a, 1.0));
    CHECK_FINDS(finding, add(a, 1.0), seen = kept[0], seen = a.read()[0]);
}
