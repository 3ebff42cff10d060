#include <orime/mpi/communicator.hpp>

#include <cstdio>

int main() { std::printf("%d rank\n", orime::mpi::communicator().size()); }
