// Chooses the layout of one array on one device: the one its policy names or, under `automatic`, the cheapest so far.
#pragma once

#include "core/layout/cost_model.hpp"

#include <orime/detail/loop_request.hpp>
#include <orime/layout_report.hpp>

#include <map>

namespace orime::detail {

/// Lists the loops that are about to use an array.
struct workload {
    struct loop {
        const loop_request* work;
        const ir::access_pattern* pattern;
        double iterations;
    };

    std::vector<loop> loops;
    bool needs_declared = false; ///< A loop sees the memory with another shape or type.
};

class layout_advisor {
public:
    layout_advisor(const structure& shape, device_kind kind);

    /// Chooses the layout for data that is not on the device yet, when every layout costs the same to get.
    arrangement first_choice(const workload& coming);
    /// Returns another layout than `current` only once its savings would have paid for the conversion.
    /// `return_share` is the fraction of the data that would have to move to get back to the declared layout.
    arrangement next_choice(const arrangement& current, const workload& coming, double return_share = 1);

    /// Notes that the host has used the data. On a CPU device, any layout but the declared one then costs a conversion.
    void note_host_visit(const arrangement& current);
    /// Stops choosing, because the last conversion failed. Returns false if the program needs that layout.
    bool give_up();

    [[nodiscard]] layout_report report(const arrangement& current) const { return {name_of(current, shape_), reason_}; }

private:
    /// Returns the cost of the workload under each candidate layout.
    std::vector<double> costs_of(const workload& coming);
    void explain(const workload& coming, std::size_t chosen, std::size_t other);
    [[nodiscard]] std::size_t position_of(const arrangement& layout) const;
    void credit(const std::vector<double>& costs, std::size_t current);
    void note_conversion();

    structure shape_;
    device_kind kind_;
    arrangement policy_;
    std::string reason_;
    std::vector<arrangement> candidates_; ///< It is empty if there is nothing to choose.
    std::map<const ir::access_pattern*, std::vector<double>> known_costs_;
    std::vector<double> savings_; ///< Each candidate would have saved this much lately.
    double spent_ = 0;            ///< Loops have cost this much since the last conversion.
    double patience_ = 1;         ///< Savings must reach the cost of this many conversions.
};

} // namespace orime::detail
