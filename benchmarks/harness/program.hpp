// The main function of a benchmark, and the tab-separated lines that programs.py reads from it.
#pragma once

#include <orime/device.hpp>

#include <fmt/format.h>

#include <cstdio>
#include <span>
#include <stdexcept>
#include <string_view>

namespace harness {

inline bool is_gpu(const orime::device& device) { return device.kind() == orime::device_kind::gpu; }

/// Tells whether this is the GPU on which the plain CUDA peers run, through either backend.
inline bool is_first_nvidia_gpu(const orime::device& device) {
    return device.name().ends_with(":0") && device.description().find("NVIDIA") != std::string::npos;
}

inline void print(const orime::device& device, std::string_view row, std::string_view what, double value) {
    fmt::print("{}\t{}\t{}\t{:.10g}\n", device.name(), row, what, value);
    std::fflush(stdout);
}

/// Runs the rows of a benchmark on one device, and remembers whether any failed.
class row_runner {
public:
    row_runner(const orime::device& device, std::string_view only) : device_(device), only_(only) {}

    [[nodiscard]] const orime::device& device() const { return device_; }
    /// Returns the row that `--only` names, or an empty string for all rows.
    [[nodiscard]] std::string_view only() const { return only_; }
    [[nodiscard]] bool has_failed() const { return has_failed_; }
    [[nodiscard]] bool has_run() const { return has_run_; }

    /// Runs the row, unless `--only` names another.
    template <class Measure>
    void attempt(std::string_view row, const Measure& measure) {
        if (only_.empty() || row == only_) run(row, measure);
    }

    /// A row that fails does not stop the rest.
    template <class Measure>
    void run(std::string_view row, const Measure& measure) {
        has_run_ = true;
        try {
            measure();
        } catch (const std::exception& failure) {
            fmt::print(stderr, "{} on {} failed: {}\n", row, device_.name(), failure.what());
            has_failed_ = true;
        }
    }

private:
    orime::device device_;
    std::string_view only_;
    bool has_failed_ = false;
    bool has_run_ = false;
};

/// The arguments are [--only ROW] DEVICE...
inline int on_each_device(int argc, char** argv, void (*measure)(row_runner&)) try {
    const bool has_only = argc > 2 && std::string_view(argv[1]) == "--only";
    const std::span<char*> names(argv + (has_only ? 3 : 1), argv + argc);
    if (names.empty()) {
        fmt::print(stderr, "usage: {} [--only ROW] DEVICE...\n", argv[0]);
        return 2;
    }
    int status = 0;
    for (const char* name : names) {
        row_runner rows(orime::device(name), has_only ? argv[2] : "");
        measure(rows);
        if (!rows.has_run()) throw std::runtime_error(fmt::format("there is no row called {}", rows.only()));
        if (rows.has_failed()) status = 1;
    }
    return status;
} catch (const std::exception& failure) {
    fmt::print(stderr, "{}\n", failure.what());
    return 1;
}

} // namespace harness
