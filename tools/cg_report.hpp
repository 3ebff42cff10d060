// What the command says about a solve, as text and as JSON.
#pragma once

#include <orime/cg.hpp>

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <vector>

namespace orime::command {

struct cg_report {
    cg_result result;
    std::int64_t rows = 0;
    std::int64_t nonzeros = 0;
    std::string device;
    int ranks = 1;
    std::string partition;
    std::int64_t halo = 0; ///< The most elements of x that a rank gets from others in a product.
    std::string method;
    std::string preconditioner;
    std::vector<multigrid_level> levels;
    std::string precision;
    double read_seconds = 0;
    double setup_seconds = 0;
    double solve_seconds = 0;
    std::string solution_hash;
};

/// The results of solving one system on every device.
struct device_comparison {
    struct omission {
        std::string device;
        std::string reason;
        bool has_failed;
    };

    std::vector<cg_report> runs;
    std::vector<omission> omitted;

    /// An interrupted run does not count.
    [[nodiscard]] bool bits_agree() const;
};

[[nodiscard]] std::string explain(const cg_report& report);

[[nodiscard]] nlohmann::ordered_json as_json(const cg_report& report);
[[nodiscard]] std::string as_text(const cg_report& report);
[[nodiscard]] nlohmann::ordered_json as_json(const device_comparison& comparison);
[[nodiscard]] std::string as_text(const device_comparison& comparison);

} // namespace orime::command
