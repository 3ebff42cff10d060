// Names loops and data in messages and reports.
#pragma once

#include <orime/detail/loop_request.hpp>

namespace orime::detail {

/// Returns text such as: copyin "pressure" at main.cpp:12.
std::string describe(const data_label& label);

/// Returns text such as: the loop "axpy" at main.cpp:12.
std::string describe(const loop_request& work);

} // namespace orime::detail
