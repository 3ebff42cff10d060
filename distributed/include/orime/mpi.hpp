/// \file
/// Includes the core and all of orime::mpi. Link the CMake target `orime::mpi`.
#pragma once

#include <orime/mpi/array.hpp>
#include <orime/mpi/communicator.hpp>
#include <orime/mpi/domain.hpp>
#include <orime/mpi/loop.hpp>
#include <orime/mpi/partition.hpp>
#include <orime/mpi/solvers.hpp>
#include <orime/orime.hpp>
