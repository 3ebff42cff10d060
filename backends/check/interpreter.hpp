// Runs a traced function statement by statement. Workers and lanes take turns.
#pragma once

#include "backends/check/arithmetic.hpp"
#include "backends/check/checked_array.hpp"

#include <optional>

namespace orime::detail::check {

/// Holds a function with all that can be worked out before it runs.
class decoded_function {
public:
    explicit decoded_function(const ir::function& source);

    struct instruction {
        ir::statement source;
        value_id id;
        operation compute = nullptr;
        std::size_t end = 0;                ///< The body that it opens ends at this instruction.
        std::vector<value_id> related = {}; ///< These are an access's subscripts, or the per_lane values in use.
    };

    const ir::function& code;
    std::vector<instruction> instructions;
    std::vector<std::uint64_t> constants; ///< It holds the bits of each constant, and 0 for other values.
};

class interpreter {
public:
    /// `gang` has the extents of a gang, if there is one.
    interpreter(const decoded_function& function, actors& clock, std::span<const std::int64_t> gang = {});

    /// The caller sets the element of each parameter that is a number or a scalar.
    std::vector<std::uint64_t> numbers;
    /// Each parameter that is an array has one. The caller fills in those that are arguments.
    std::vector<std::optional<checked_array>> arrays;

    /// From now on it prints nothing. It throws a fault for long work, and for a look at the bits of a NaN, on which
    /// the two forms may rightly disagree.
    void limit_to_trial() { trial_instructions_ = 100'000; }
    /// Returns the function's results, or throws a fault.
    const std::vector<std::uint64_t>& run();
    /// Returns the site of the statement that ran last.
    [[nodiscard]] std::uint32_t site() const { return site_; }
    /// Writes what the kernel has printed.
    void flush_print();

private:
    using instruction = decoded_function::instruction;

    std::uint64_t& value(value_id id) { return values_[static_cast<std::size_t>(std::int64_t{id} + 1)]; }
    std::int64_t index(value_id id) { return from_bits<std::int64_t>(value(id)); }

    [[nodiscard]] bool shows_bits_of_nan(const ir::statement& next);
    bool run_block(std::size_t first, std::size_t last);
    void run_range(std::size_t position);
    void run_workers(std::size_t position);
    void run_lanes(std::size_t position);
    void set_variable(value_id id, std::uint64_t bits);
    cell cell_of(const instruction& access);
    void run_access(const instruction& access);

    const decoded_function& function_;
    actors& clock_;
    std::span<const std::int64_t> gang_;
    std::vector<std::uint64_t> values_; ///< The first stands for no_value.
    std::vector<std::uint64_t> results_;
    std::uint32_t site_ = 0;
    std::int64_t lane_ = 0;       ///< This is the running lane, or else the first lane of the team.
    std::int64_t team_lanes_ = 1; ///< The team is the gang or a worker. Inside `each`, this is 0.
    std::map<value_id, std::vector<std::uint64_t>> per_lane_;
    std::optional<std::int64_t> trial_instructions_; ///< A trial may run this many more instructions.
    std::vector<std::uint32_t> printed_;             ///< It holds at most one record of the print log.
};

} // namespace orime::detail::check
