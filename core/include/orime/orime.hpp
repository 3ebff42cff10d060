// All of Orime's core. The solvers have their own headers: <orime/cg.hpp> and <orime/matrix_market.hpp>.
#pragma once

#include <orime/array.hpp>
#include <orime/atomic.hpp>
#include <orime/control.hpp>
#include <orime/data_region.hpp>
#include <orime/device.hpp>
#include <orime/double_float.hpp>
#include <orime/error.hpp>
#include <orime/gang.hpp>
#include <orime/graph.hpp>
#include <orime/interop.hpp>
#include <orime/layout.hpp>
#include <orime/layout_report.hpp>
#include <orime/local_array.hpp>
#include <orime/loop.hpp>
#include <orime/math.hpp>
#include <orime/op.hpp>
#include <orime/print.hpp>
#include <orime/queue.hpp>
#include <orime/random.hpp>
#include <orime/range.hpp>
#include <orime/record.hpp>
#include <orime/scalar.hpp>
#include <orime/section.hpp>
#include <orime/shape.hpp>
#include <orime/vec.hpp>
