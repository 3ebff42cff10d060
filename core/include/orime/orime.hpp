// All of Orime's core. The solvers have their own headers: <orime/cg.hpp> and <orime/matrix_market.hpp>.
#pragma once

#include <orime/array.hpp>
#include <orime/control.hpp>
#include <orime/data_region.hpp>
#include <orime/device.hpp>
#include <orime/error.hpp>
#include <orime/graph.hpp>
#include <orime/layout.hpp>
#include <orime/layout_report.hpp>
#include <orime/loop.hpp>
#include <orime/math.hpp>
#include <orime/op.hpp>
#include <orime/range.hpp>
#include <orime/record.hpp>
#include <orime/scalar.hpp>
#include <orime/shape.hpp>
