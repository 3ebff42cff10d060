// After the tests, prints each kernel that they built as CUDA, into the folder that ORIME_TEST_CUDA_SOURCES names.
#include "backends/cuda/compiler.hpp"
#include "core/lowering/lower.hpp"
#include "core/runtime/device/registry.hpp"
#include "core/runtime/jit/jit_planner.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace {

using namespace orime::detail;

void write_sources(const std::filesystem::path& folder) {
    std::filesystem::create_directories(folder);
    for (const auto& stale : std::filesystem::directory_iterator(folder))
        if (stale.path().extension() == ".cu") std::filesystem::remove(stale);

    int count = 0;
    for (const auto& entry : dynamic_cast<jit_planner&>(default_device().planner()).kernels().all()) {
        // CUDA does in one launch what OpenCL does in two, and has many groups where OpenCL has one.
        kernel_key key = entry.first;
        if (key.what == kernel_key::phase::fold || key.what == kernel_key::phase::items) continue;
        key.loads_items = false;
        if (key.what == kernel_key::phase::leaves && !key.wide) key.what = kernel_key::phase::whole_reduction;
        if (key.what == kernel_key::phase::persistent) key.resident_groups = 1;
        if (key.what == kernel_key::phase::scan_offsets) continue;
        if (key.what == kernel_key::phase::scan_sums) key.what = kernel_key::phase::scan_clear;
        if (key.what == kernel_key::phase::scan_tiles) key.what = kernel_key::phase::scan_chained;
        std::ofstream(folder / fmt::format("kernel_{}.cu", ++count)) << cuda::print_source(lower(key, "test"));
    }
}

struct source_writer : doctest::IReporter {
    explicit source_writer(const doctest::ContextOptions&) {}

    void test_run_end(const doctest::TestRunStats& totals) override {
        const char* folder = std::getenv("ORIME_TEST_CUDA_SOURCES");
        if (folder != nullptr && totals.numTestCasesFailed == 0) write_sources(folder);
    }

    void report_query(const doctest::QueryData&) override {}
    void test_run_start() override {}
    void test_case_start(const doctest::TestCaseData&) override {}
    void test_case_reenter(const doctest::TestCaseData&) override {}
    void test_case_end(const doctest::CurrentTestCaseStats&) override {}
    void test_case_exception(const doctest::TestCaseException&) override {}
    void subcase_start(const doctest::SubcaseSignature&) override {}
    void subcase_end() override {}
    void log_assert(const doctest::AssertData&) override {}
    void log_message(const doctest::MessageData&) override {}
    void test_case_skipped(const doctest::TestCaseData&) override {}
};

} // namespace

DOCTEST_REGISTER_LISTENER("cuda_sources", 1, source_writer);
