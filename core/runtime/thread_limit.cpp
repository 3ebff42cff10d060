#include <orime/detail/share.hpp>

#include <atomic>

namespace orime::detail {
namespace {

constinit std::atomic<int> most_threads = INT32_MAX;

} // namespace

int thread_limit() { return most_threads; }
void limit_threads(int threads) { most_threads = threads; }

} // namespace orime::detail
