// Runs a traced function statement by statement. Workers and lanes take turns.
#pragma once

#include "backends/check/arithmetic.hpp"
#include "backends/check/checked_array.hpp"

#include <optional>

namespace orime::detail::check {

/// A function with all that can be worked out before it runs.
class decoded_function {
public:
    explicit decoded_function(const ir::function& source);

    struct instruction {
        ir::statement source;
        value_id id;
        operation compute = nullptr;
        std::size_t end = 0;                ///< Of the body that it opens.
        std::vector<value_id> related = {}; ///< An access's subscripts, or the per_lane values that lanes use.
    };

    const ir::function& code;
    std::vector<instruction> instructions;
    std::vector<std::uint64_t> constants; ///< For each value.
};

class interpreter {
public:
    /// `gang` has the extents of a gang, if there is one.
    interpreter(const decoded_function& function, actors& clock, std::span<const std::int64_t> gang = {});

    /// One for each parameter that is a number or a scalar.
    std::vector<std::uint64_t> numbers;
    /// One for each that is an array. The caller fills in the arguments.
    std::vector<std::optional<checked_array>> arrays;

    /// From now on it prints nothing, and throws a fault for long work and for the bits of a NaN, which forms may
    /// fairly disagree on.
    void limit_to_trial() { trial_instructions_ = 100'000; }
    /// Gives the function's results, or throws a fault.
    const std::vector<std::uint64_t>& run();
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
    std::int64_t lane_ = 0;       ///< The one that runs, or else the first of the team,
    std::int64_t team_lanes_ = 1; ///< which is the gang or a worker. 0 inside `each`.
    std::map<value_id, std::vector<std::uint64_t>> per_lane_;
    std::optional<std::int64_t> trial_instructions_; ///< Those that are left.
    std::vector<std::uint32_t> printed_;             ///< One record of a log, or none.
};

} // namespace orime::detail::check
