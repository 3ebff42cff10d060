// The operands on which the elementary functions are tried.
#include "functions.hpp"

#include <orime/random.hpp>

#include <numbers>

namespace maths_test {
namespace {

template <class T>
std::vector<T> special_values(bool with_neighbours) {
    using limits = std::numeric_limits<T>;
    constexpr T whole = 1 / limits::epsilon();
    std::vector<T> sizes = {0,
                            limits::denorm_min(),
                            limits::min(),
                            0.5,
                            1,
                            2,
                            3,
                            whole + 1,
                            2 * whole,
                            2.5,
                            limits::max(),
                            limits::infinity(),
                            limits::quiet_NaN()};
    if (with_neighbours) {
        // The numbers of each type that are nearest to a multiple of pi / 2.
        const double hardest = std::same_as<T, float> ? std::ldexp(16367173, 72) : std::ldexp(6381956970095103, 797);
        const T overflow = std::log(limits::max());
        sizes.insert(sizes.end(),
                     {static_cast<T>(hardest), 0x1p16, 0x1p32, 0.75, overflow, overflow + std::numbers::ln2_v<T>,
                      std::log(limits::min()), std::log(limits::denorm_min()), limits::max_exponent,
                      std::log2(limits::denorm_min())});
        for (const int multiple : {1, 2, 3, 4, 29, 161})
            sizes.push_back(static_cast<T>(multiple * std::numbers::pi_v<long double> / 2));
        for (const T size : std::vector(sizes))
            sizes.insert(sizes.end(), {std::nextafter(size, T{0}), std::nextafter(size, limits::infinity())});
    }
    for (const T size : std::vector(sizes)) sizes.push_back(-size);
    return sizes;
}

template <class T>
class sampler {
public:
    explicit sampler(std::uint64_t seed) : seed_(seed) {}

    T first(const function& which) {
        switch (bits() % 8) {
        case 0: return any_bits();
        case 1: return any_sign(std::exp2(between(-limits::digits - 4, 11)));
        case 2: return any_sign(1 + any_sign(std::exp2(between(-limits::digits, 0))));
        case 3: return any_sign(between(0, 1.1 * limits::max_exponent));
        case 4: return any_sign(std::floor(std::exp2(between(0, 40))) * std::numbers::pi_v<long double> / 2);
        default: return static_cast<T>(between(which.low, which.high));
        }
    }

    T second(const function& which, T x) {
        if (which.operands == 1) return 0;
        if (bits() % 4 == 0) return first(which);
        if (which.name != "pow") return any_sign(x * std::exp2(between(-3, 3)));
        // Such that the powers cover the type's range, and a little more.
        const T y = any_sign(between(0, 1.2 * limits::max_exponent) / std::log2(std::abs(x)));
        return x < 0 ? std::round(y) : y;
    }

private:
    using limits = std::numeric_limits<T>;

    std::uint64_t bits() { return orime::random_bits(seed_, draws_++, 0); }
    double between(double low, double high) { return low + (high - low) * orime::uniform<double>(seed_, draws_++, 0); }
    T any_sign(long double size) { return static_cast<T>(bits() % 2 == 0 ? size : -size); }
    T any_bits() { return std::bit_cast<std::array<T, 8 / sizeof(T)>>(bits())[0]; }

    std::uint64_t seed_;
    std::uint64_t draws_ = 0;
};

} // namespace

template <class T>
operands<T> special_operands() {
    const std::vector<T> firsts = special_values<T>(true), seconds = special_values<T>(false);
    operands<T> made;
    for (std::size_t row = 0; row < functions.size(); ++row)
        for (const T y : seconds) {
            made.x.insert(made.x.end(), firsts.begin(), firsts.end());
            made.y.resize(made.x.size(), y);
        }
    return made;
}

template <class T>
operands<T> random_operands(std::size_t row_length, std::uint64_t seed) {
    sampler<T> draw(seed);
    operands<T> made;
    for (const function& which : functions)
        for (std::size_t k = 0; k < row_length; ++k) {
            made.x.push_back(draw.first(which));
            made.y.push_back(draw.second(which, made.x.back()));
        }
    return made;
}

template operands<float> special_operands();
template operands<double> special_operands();
template operands<float> random_operands(std::size_t, std::uint64_t);
template operands<double> random_operands(std::size_t, std::uint64_t);

} // namespace maths_test
