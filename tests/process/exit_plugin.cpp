// A plug-in with its own copy of Orime, whose static destructor launches a new kernel.
#include "late_launch.hpp"

namespace {
const process_test::last_words last{[] { process_test::print_new_sum<2>("destructor"); }};
} // namespace

extern "C" void work() { process_test::print_new_sum<1>("work"); }
