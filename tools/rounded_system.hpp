// A system in float or double_float, whose range is narrower than that of the doubles that were read.
#pragma once

#include "linear_system.hpp"

#include <span>
#include <string_view>

namespace orime::command {

/// A and b are each scaled by a power of two, so only the spread of their values must suit T, and not the size.
template <class T>
class rounded_system {
public:
    /// Throws input_error, with the matrix's name, for a value that T cannot hold even so.
    rounded_system(const linear_system& system, std::string_view name, ranks& comm);

    /// Scales a solution of this system back to one of the original.
    [[nodiscard]] std::vector<double> restore(std::span<const T> x) const;

    std::vector<T> value;
    std::vector<T> b;
    std::vector<T> x0; ///< Empty for zeros.

private:
    int x_exponent_;
};

/// |b - A x| / |b| in the system as it was read: 0 if b is zero, infinity if x is not finite.
[[nodiscard]] double relative_residual(const linear_system& system, std::span<const double> x, ranks& comm);

} // namespace orime::command
