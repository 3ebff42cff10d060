// One kernel holds all the functions, because each distinct kernel costs a compilation on the device.
#include "functions.hpp"

#include <orime/orime.hpp>

namespace maths_test {

#define APPLY(function, count)                                                                                         \
    result[k] = function(OPERANDS_##count(x[k], y[k]));                                                                \
    k += row_length;

template <class T>
void evaluate(const operands<T>& given, std::vector<T>& results) {
    results.resize(given.x.size());
    const auto each = orime::loop(given.row_length()).with(given.x, given.y, results, std::int64_t(given.row_length()));
    each.run([](auto k, auto x, auto y, auto result, auto row_length) {
#define APPLY_OWN(name, count, ...) APPLY(orime::name, count)
        EACH_FUNCTION(APPLY_OWN)
    });
}

template <class T>
std::vector<T> evaluate_fast(const operands<T>& given) {
    std::vector<T> results(given.x.size());
    const auto each = orime::loop(given.row_length()).with(given.x, given.y, results, std::int64_t(given.row_length()));
    each.run([](auto k, auto x, auto y, auto result, auto row_length) {
#define APPLY_FAST(name, count, ...) APPLY(orime::fast::name, count)
        EACH_FUNCTION(APPLY_FAST)
    });
    return results;
}

template <class T>
T evaluate_plainly(std::size_t row, T x, T y) {
#define PLAIN(name, count, ...) +[](T a, [[maybe_unused]] T b) { return orime::name(OPERANDS_##count(a, b)); },
    return std::array{EACH_FUNCTION(PLAIN)}.at(row)(x, y);
}

template void evaluate(const operands<float>&, std::vector<float>&);
template void evaluate(const operands<double>&, std::vector<double>&);
template std::vector<float> evaluate_fast(const operands<float>&);
template std::vector<double> evaluate_fast(const operands<double>&);
template float evaluate_plainly(std::size_t, float, float);
template double evaluate_plainly(std::size_t, double, double);

} // namespace maths_test
