// Memory lent to another library and borrowed from one. Orime's own loops play that library.
#include "support.hpp"

using namespace core_test;

namespace interop_test {

struct two {
    double a, b;
};
ORIME_RECORD(two, a, b);

TEST_CASE("what another library writes to an array reaches later loops and the host") {
    const orime::device device;
    const orime::queue queue(device);
    CHECK((queue.native() == nullptr) == runs_on_host());
    orime::array x(counting<double>(100));
    {
        const orime::use_device lent(x, queue);
        CHECK(lent.offset() == 0);
        if (device.name().starts_with("opencl"))
            CHECK_ERROR(input_error, "have no address", lent.pointer<double>());
        else
            CHECK(lent.pointer<double>() == lent.native());
        traffic bytes;
        orime::loop(100).on(queue).with(orime::device_span<double>(lent.native(), 100, device), 1.0).run(add_number);
        CHECK(bytes.moved() == traffic::text(0, 0));
    }
    CHECK(total(x).get() == 5050);
    CHECK(x.read()[0] == 1);
}

TEST_CASE("records are lent as they are declared") {
    const orime::queue queue;
    std::vector<two> pairs(3, {1, 2});
    reals flat(6);
    {
        const orime::data_region region(orime::copy(pairs, orime::soa{}));
        const orime::use_device lent(pairs, queue);
        const orime::device_span<double> numbers(lent.native(), 6, orime::device());
        orime::loop(6).on(queue).with(numbers, flat).run(copy_element);
        orime::loop(1).on(queue).with(numbers, 10.0).run(add_number);
    }
    CHECK_SAME(flat, reals{1, 2, 1, 2, 1, 2});
    CHECK(pairs[0].a == 11);
    CHECK_ERROR(input_error, "is not present", orime::use_device(pairs, queue));
}

TEST_CASE("a device_span is only for its own device") {
    double unused = 0;
    const orime::device_span foreign(&unused, 1, orime::device());
    CHECK_ERROR(input_error, "is a device_span on",
                orime::loop(1).offload_if(false).with(foreign, 1.0).run(add_number));
}

} // namespace interop_test
