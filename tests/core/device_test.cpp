// Naming devices, and data that passes between them.
#include "support.hpp"

#include <algorithm>
#include <cstdlib>

using namespace core_test;

TEST_CASE("the default device is the one that was asked for") {
    const orime::device chosen;
    if (const char* asked = std::getenv("ORIME_DEVICE")) CHECK(chosen.name().starts_with(asked));
    CHECK(orime::device(chosen.name()) == chosen);
    CHECK_FALSE(chosen.description().empty());
}

TEST_CASE("every backend has devices or a reason why not") {
    const std::vector<orime::device> found = orime::devices();
    const std::vector<orime::missing_backend> missing = orime::missing_backends();
    for (const std::string family : {"cuda", "hip", "opencl", "openmp"}) {
        CAPTURE(family);
        const auto absent = std::ranges::find(missing, family, &orime::missing_backend::name);
        if (absent == missing.end()) {
            CHECK(orime::device(family).name() == family + ":0");
            CHECK(std::ranges::count(found, orime::device(family)) == 1);
        } else {
            CHECK_FALSE(absent->reason.empty());
            CHECK_ERROR(device_error, absent->reason.c_str(), orime::device(family));
        }
    }
}

TEST_CASE("a wrong name or an absent device is an error") {
    for (const char* name : {"", "gpu", "OpenMP", "openmp:", "openmp:-1", "openmp:0x", "openmp:0:0", " openmp"}) {
        CAPTURE(name);
        CHECK_ERROR(input_error, "is not a device", orime::device(name));
    }
    CHECK_ERROR(device_error, "openmp:99 is absent", orime::device("openmp:99"));
}

TEST_CASE("a kernel is compiled at most once in a process") {
    add(reals(1), 1.0);
    const int64_t compiled = orime::device().counters().kernels_compiled;
    add(reals(1000), 2.0);
    add(orime::array<double>(5), 3.0);
    CHECK(orime::device().counters().kernels_compiled == compiled);
}

TEST_CASE("arrays, scalars and graphs follow their loops from device to device") {
    for (const orime::device& other : orime::devices()) {
        CAPTURE(other.name());
        orime::array<double> x(reals{1, 2});
        add(x, 1.0);
        add(x, 10.0, other);
        orime::loop(2).on(other).with(x, total(x)).run(add_number);
        CHECK(total(x).get() == 75.0);
        const orime::graph both = orime::record([&] { add(x, 1.0), add(x, 100.0, other); });
        both.run_until(false, 2);
        CHECK_SAME(x.to_vector(), {239, 240});
    }
}

TEST_CASE("an update from either of two devices gives the latest values") {
    for (const orime::device& other : orime::devices()) {
        if (other == orime::device()) continue;
        CAPTURE(other.name());
        reals x = {1.0};
        const orime::data_region here(orime::copyin(x));
        const orime::data_region there(other, orime::copyin(x));
        x[0] = 2.0;
        orime::update_device(x);
        add(x, 10.0);
        CHECK_ERROR(input_error, "name one", orime::update_host(x));
        orime::update_host(x, other);
        CHECK(x[0] == 12.0);
        orime::update_host(x, orime::device());
        CHECK(x[0] == 12.0);
    }
}
