// Each call of each backend operation fails in turn.
#include "faulty_backend.hpp"
#include "support.hpp"

#include <orime/cg.hpp>

#include <deque>

using namespace core_test;

namespace {

// Each program adds 1 to every element of `own`.
void in_a_loop(reals& own, const orime::device& where) { add(own, 1.0, where); }

void in_a_region_on_a_queue(reals& own, const orime::device& where) {
    // It outlives the failure, because a destructor's wait could only print it.
    static auto& queues = *new std::deque<orime::queue>;
    const orime::queue& queue = queues.emplace_back(where);
    orime::data_region region(where, orime::copy(own));
    orime::loop(own.size()).on(queue).with(own, 1.0).run(add_number);
    queue.wait();
    region.close();
}

void through_arrays_and_a_graph(reals& own, const orime::device& where) {
    const orime::array<double> given(own);
    orime::array<double> result(own.size());
    const auto all = orime::loop(own.size()).on(where);
    all.with(given, result).run(copy_element);
    orime::record([&] { add(result, 0.25, where); }).run_until(false, 4);
    CHECK(all.with(result).sum(element).get() ==
          std::accumulate(own.begin(), own.end(), 0.0) + static_cast<double>(own.size()));
    own = result.to_vector();
}

void by_a_solve(reals& own, const orime::device& where) {
    const integers start = counting(own.size() + 1), column = counting(own.size());
    reals b = own;
    for (double& value : b) value = 4 * (value + 1);
    CHECK(orime::cg_solver(orime::csr_view(start, column, reals(own.size(), 4)), {.device = where})
              .solve(b, own)
              .converged());
}

using program_on_device = void (*)(reals&, const orime::device&);

/// False if the program ends before the failure.
bool survives(program_on_device program, const faulty_device& device, std::string_view operation, int successes) {
    INFO(std::string(operation), " fails after ", successes);
    const auto& [where, backend] = device;
    const reals before = counting<double>(64);
    reals own = before, after = before;
    for (double& value : after) ++value;

    backend->fail(operation, successes);
    std::string message;
    try {
        program(own, where);
    } catch (const orime::error& failure) {
        message = failure.what();
    }
    const bool has_failed = backend->has_failed();
    CHECK((message.find("injected failure") != std::string::npos) == has_failed);
    CHECK((own == after || (has_failed && own == before)));

    backend->mend();
    program(own = before, where);
    CHECK_SAME(own, after);

    backend->fail("allocate", 0); // The device then gives up its spare memory, and keeps only a counter for reductions.
    CHECK_THROWS_AS(static_cast<void>(orime::detail::access::state(where)->allocate(3 << 20)), orime::device_error);
    CHECK(where.counters().bytes_in_use == 4 * static_cast<int64_t>(backend->buffers()));
    CHECK(backend->buffers() <= 1);
    CHECK_FALSE(backend->released_a_stranger());
    return has_failed;
}

void fail_each_call(program_on_device program) {
    int failures = 0;
    const faulty_device used = new_faulty_device();
    for (const std::string_view operation :
         {"allocate", "zero", "upload", "download", "build", "launch", "wait", "mark"}) {
        // A device builds its kernels, and allocates and zeroes its counter, only once.
        const bool needs_new = operation == "build" || operation == "allocate" || operation == "zero";
        for (int successes = 0; survives(program, needs_new ? new_faulty_device() : used, operation, successes);
             ++successes)
            ++failures;
    }
    CHECK(failures > 0);
}

} // namespace

TEST_SUITE("faults") {
    TEST_CASE("a failing device leaves a loop's data whole, and leaks nothing") { fail_each_call(in_a_loop); }
    TEST_CASE("a failing device leaves a region's data whole, and leaks nothing") {
        fail_each_call(in_a_region_on_a_queue);
    }
    TEST_CASE("a failing device ends a graph on arrays, and leaks nothing") {
        fail_each_call(through_arrays_and_a_graph);
    }
    TEST_CASE("a failing device leaves CG's x whole, and leaks nothing") { fail_each_call(by_a_solve); }
    TEST_CASE("an allocation that fails for another reason is not called out of memory") {
        const auto [where, backend] = new_faulty_device();
        backend->before_each_call = [](std::string_view) { throw orime::device_error("the launch timed out"); };
        CHECK_THROWS_WITH(static_cast<void>(orime::detail::access::state(where)->allocate(64)), "the launch timed out");
        CHECK(where.counters().bytes_in_use == 0);
    }
}
