// Decides the layout of one array on one device: its policy's, or under `automatic` the cheapest so far.
#pragma once

#include "core/layout/cost_model.hpp"

#include <orime/detail/step.hpp>
#include <orime/layout_report.hpp>

#include <map>

namespace orime::detail {

/// What is about to be done with an array.
struct workload {
    struct loop {
        const step* work;
        const ir::access_pattern* pattern;
        double iterations;
    };

    std::vector<loop> loops;
    bool needs_declared = false; ///< A loop sees the memory with another shape or type.
};

class layout_advisor {
public:
    layout_advisor(const structure& shape, device_kind kind);

    /// For data that is not on the device yet, where any layout costs the same to get.
    arrangement first_choice(const workload& coming);
    /// Another layout than `current` only once what it would have saved has paid for the conversion.
    /// `return_share` is the part of the data that would have to move to get back to the declared layout.
    arrangement next_choice(const arrangement& current, const workload& coming, double return_share = 1);

    /// The host has used the data. On a device that could share the declared layout with it, that is a conversion.
    void note_host_visit(const arrangement& current);
    /// The last choice could not be carried out. False if the program asked for it.
    bool give_up();

    [[nodiscard]] layout_report report(const arrangement& current) const { return {name_of(current, shape_), reason_}; }

private:
    /// For each candidate.
    std::vector<double> costs_of(const workload& coming);
    void explain(const workload& coming, std::size_t chosen, std::size_t other);
    [[nodiscard]] std::size_t position_of(const arrangement& layout) const;
    void credit(const std::vector<double>& costs, std::size_t current);
    void note_conversion();

    structure shape_;
    device_kind kind_;
    arrangement policy_;
    std::string reason_;
    std::vector<arrangement> candidates_; ///< Empty if there is nothing to choose.
    std::map<const ir::access_pattern*, std::vector<double>> known_costs_;
    std::vector<double> savings_; ///< What each candidate would have saved lately.
    double spent_ = 0;            ///< Since the last conversion.
    double patience_ = 1;         ///< Savings must reach this many conversions.
};

} // namespace orime::detail
