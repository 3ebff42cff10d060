// After the tests, prints each kernel that they built as CUDA and as HIP, into the folder that ORIME_TEST_GPU_SOURCES
// names.
#include "../core/faulty_backend.hpp"
#include "backends/common/printer.hpp"
#include "backends/cuda/compiler.hpp"
#include "backends/hip/compiler.hpp"
#include "backends/opencl/language.hpp"
#include "core/lowering/lower.hpp"
#include "core/runtime/device/registry.hpp"
#include "core/runtime/jit/jit_planner.hpp"
#include "core/runtime/watch/settings.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>

namespace {

using namespace orime::detail;

/// Returns the key that a GPU with a fence would have, if it has one: it does in one launch what PoCL does in two, and
/// has many groups where PoCL has one.
std::optional<kernel_key> key_on_gpu(kernel_key key) {
    using phase = kernel_key::phase;
    if (key.what == phase::fold || key.what == phase::items || key.what == phase::scan_offsets) return std::nullopt;
    key.loads_items = key.calls_roll = false;
    if (key.what == phase::leaves && !key.wide) key.what = phase::whole_reduction;
    if (key.what == phase::persistent) key.resident_groups = 1;
    if (key.what == phase::scan_sums) key.what = phase::scan_clear;
    if (key.what == phase::scan_tiles) key.what = phase::scan_chained;
    key.takes_tickets = key.what == phase::scan_chained;
    return key;
}

/// Returns whether the code has a product that could be contracted, and nothing that a GPU computes with an fma.
bool needs_no_fma(const ir::function& code) {
    constexpr std::array expanded{opcode::fma, opcode::divide, opcode::remainder, opcode::sqrt,
                                  opcode::device_function};
    const auto may_need_one = [&](const ir::statement& next) {
        const bool truncates = next.op == opcode::convert && ir::is_floating(code[next.operands[0]].type);
        return truncates || std::ranges::find(expanded, next.op) != expanded.end();
    };
    const auto is_product = [](const ir::statement& next) {
        return next.op == opcode::multiply && ir::is_floating(next.type);
    };
    return std::ranges::any_of(code.statements, is_product) && std::ranges::none_of(code.statements, may_need_one);
}

bool adds_floats_atomically(const ir::function& code) {
    return std::ranges::any_of(code.statements, [](const ir::statement& next) {
        return next.op == opcode::atomic && atomic_kind{next.detail} == atomic_kind::add && ir::is_floating(next.type);
    });
}

void write_sources(const std::filesystem::path& folder) {
    std::filesystem::remove_all(folder);
    std::filesystem::create_directories(folder);
    std::vector devices{&default_device()};
    for (device_state& each : core_test::faulty_states()) devices.push_back(&each);
    std::set<std::string> written;
    for (device_state* device : devices) {
        for (const auto& entry : dynamic_cast<jit_planner&>(device->planner()).kernels().all()) {
            if (entry.first.calls_roll) // The test of AMD's OpenCL compiles the dump, where PoCL leaves no such fences.
                watch::dump_source("orime_rocm", "cl", print_kernel(lower(entry.first, "rocm"), opencl::amd_opencl_c));
            const std::optional<kernel_key> key = key_on_gpu(entry.first);
            if (!key) continue;
            ir::kernel kernel = lower(*key, "test");
            if (!written.insert(print_kernel(kernel, hip::language)).second) continue;
            const bool is_library = std::ranges::any_of(key->kernels, &traced_kernel::is_library_code);
            const std::string name = fmt::format("kernel_{}{}{}", written.size(), is_library ? "_library" : "",
                                                 needs_no_fma(kernel.code) ? "_unfused" : "");
            kernel.name = "orime_" + name;
            std::ofstream(folder / (name + ".cu")) << print_kernel(kernel, cuda::language_for(90));
            std::ofstream(folder / (name + ".hip")) << print_kernel(kernel, hip::language);
            if (!is_library && (key->what == kernel_key::phase::persistent || adds_floats_atomically(kernel.code))) {
                kernel.name += "_maxwell"; // Such old GPUs have other fences and atomics.
                std::ofstream(folder / (name + "_maxwell.cu")) << print_kernel(kernel, cuda::language_for(52));
            }
        }
    }
}

struct source_writer : doctest::IReporter {
    explicit source_writer(const doctest::ContextOptions&) {}

    void test_run_end(const doctest::TestRunStats& totals) override {
        const char* folder = std::getenv("ORIME_TEST_GPU_SOURCES");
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

DOCTEST_REGISTER_LISTENER("gpu_sources", 1, source_writer);
