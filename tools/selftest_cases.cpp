#include "selftest_cases.hpp"

#include "generated_matrix.hpp"

#include <orime/cg.hpp>
#include <orime/orime.hpp>

#include <cmath>

namespace orime::command {
namespace {

struct complex_number {
    float real, imaginary;
    std::uint8_t age;
};

} // namespace
} // namespace orime::command

ORIME_RECORD(orime::command::complex_number, real, imaginary, age);

namespace orime::command {
namespace {

using bits = std::vector<std::uint64_t>;

constexpr std::int64_t count = 5000;

/// They have both signs and many magnitudes. With `extremes`, some are zeros, denormals, huge, infinite or NaN.
template <std::floating_point T>
std::vector<T> numbers(int seed, bool extremes) {
    using limits = std::numeric_limits<T>;
    constexpr std::array special{T{0},          limits::denorm_min(), limits::min(),
                                 limits::max(), limits::infinity(),   limits::quiet_NaN()};
    std::vector<T> values;
    for (std::int64_t k = 0; k < count; ++k) {
        const std::uint64_t choice = random_bits(seed, k, 0);
        const T size = extremes && choice % 8 == 0
                           ? special[choice / 8 % special.size()]
                           : std::ldexp(uniform<T>(seed, k, 1), static_cast<int>(choice / 8 % 12) - 4);
        values.push_back(choice >> 63 == 0 ? size : -size);
    }
    return values;
}

template <class T>
bits bits_of(const std::vector<T>& values) {
    bits all;
    for (const T value : values) {
        if constexpr (std::floating_point<T>)
            all.push_back(std::isnan(value) ? UINT64_MAX : std::bit_cast<std::uint64_t>(double{value}));
        else
            all.push_back(static_cast<std::uint64_t>(value));
    }
    return all;
}

/// `Function` gives an array of values for two numbers.
template <class T, class Result, class Function>
bits tabulate(const device& where, Function /*function*/) {
    constexpr auto columns = static_cast<std::int64_t>(std::tuple_size_v<decltype(Function{}(T{}, T{}))>);
    const std::array operands{numbers<T>(1, true), numbers<T>(2, true)};
    std::vector<Result> table(columns * count);
    loop(count).on(where).with(operands[0], operands[1], table).run([](auto i, auto x, auto y, auto out) {
        std::int64_t column = 0;
        for (const auto& value : Function{}(+x[i], +y[i])) out[count * column++ + i] = value;
    });
    return bits_of(table);
}

template <class T>
bits arithmetic(const device& where) {
    return tabulate<T, T>(where, [](auto x, auto y) {
        return std::array{x * y + x, x - y, x / y, sqrt(x), fma(x, y, x), min(x, y), floor(x), round(x), rint(x)};
    });
}

template <class T>
bits elementary(const device& where) {
    return tabulate<T, T>(where, [](auto x, auto y) {
        return std::array{exp(x), log(x), sin(x), pow(x, y), atan2(x, y), tanh(x), erfc(x), cbrt(x)};
    });
}

bits pairs_of_floats(const device& where) {
    return tabulate<float, float>(where, [](auto x, auto y) {
        const auto pair = sqrt(abs(cast<double_float>(x) * y + x)) / y;
        return std::array{pair.hi, pair.lo};
    });
}

bits integers(const device& where) {
    return tabulate<float, std::int64_t>(where, [](auto x, auto y) {
        const auto word = random_bits(7, cast<int>(x), cast<std::uint8_t>(y));
        const auto wide = cast<std::int64_t>(word);
        const auto divisor = cast<std::int16_t>(y * 99) | 2;
        return std::array{cast<std::int64_t>(x * y),
                          wide / 2 / divisor,
                          wide / 2 % divisor,
                          wide >> (word & 63),
                          cast<std::int64_t>(cast<float>(word >> 1)),
                          cast<std::int64_t>(cast<std::int8_t>(wide))};
    });
}

template <class T>
bits reductions(const device& where) {
    const std::vector<T> x = numbers<T>(3, false);
    const auto [sum, least] = loop(50, count).on(where).with(x).reduce(
        std::tuple(op::sum, op::min), [](auto i, auto j, auto y) { return std::make_tuple(y[i] * y[j], y[i] - y[j]); });
    std::vector<T> sums(8 * count);
    loop(8, count).on(where).with(x).exclusive_scan(sums, [](auto, auto j, auto y) { return y[j]; });
    sums.insert(sums.end(), {sum.get(), least.get()});
    return bits_of(sums);
}

bits gangs(const device& where) {
    constexpr int lanes = 100;
    std::vector<float> x = numbers<float>(4, false);
    loop(count / lanes).gangs(lanes).on(where).with(x).run([](auto gang, auto t, auto y) {
        auto tile = shared<float, lanes>(gang);
        gang.each([&](auto lane) { tile[lane] = y[t * lanes + lane]; });
        const auto total = gang.sum([&](auto lane) { return tile[lane] * tile[lanes - 1 - lane]; });
        gang.each([&](auto lane) { y[t * lanes + lane] = tile[lane * 7 % lanes] / total; });
    });
    return bits_of(x);
}

bits atomics(const device& where) {
    const std::vector<float> values = numbers<float>(5, false);
    std::vector<int> bins(32);
    loop(count).on(where).with(values, bins).run([](auto i, auto x, auto totals) {
        atomic_add(totals[cast<int>(x[i]) & 15], 1);
        atomic_max(totals[16 + i % 16], x[i] * 1000);
    });
    return bits_of(bins);
}

bits layouts(const device& where) {
    std::vector<complex_number> z;
    for (const float value : numbers<float>(6, false)) z.push_back({value, 1 / value, 1});
    for (const auto& clause : {copy(z, aos{}), copy(z, soa{}), copy(z, aosoa<8>{})}) {
        const data_region region(where, clause);
        loop(count).on(where).with(z, 0.6F, 0.8F).run([](auto i, auto w, auto c, auto s) {
            const auto old = load(w[i]);
            w[i].real = old.real * c - old.imaginary * s;
            w[i].imaginary = old.real * s + old.imaginary * c;
            w[i].age += 100;
        });
    }
    std::vector<float> fields;
    for (const complex_number& next : z)
        fields.insert(fields.end(), {next.real, next.imaginary, static_cast<float>(next.age)});
    return bits_of(fields);
}

template <class T>
bits conjugate_gradients(const device& where) {
    ranks alone;
    const csr_matrix matrix = generate_matrix("mesh3:6", alone).value().own_rows;
    const std::vector<T> values(matrix.value.begin(), matrix.value.end());
    const std::vector<T> b(static_cast<std::size_t>(matrix.rows), T{1});
    std::vector<T> x(b.size());
    const cg_result result =
        cg_solver(csr_view(matrix.row_start, matrix.column, values), {.device = where}).solve(b, x);
    x.push_back(static_cast<T>(result.iterations));
    return bits_of(x);
}

constexpr std::array cases{selftest_case{"arithmetic in float", false, arithmetic<float>},
                           selftest_case{"arithmetic in double", true, arithmetic<double>},
                           selftest_case{"integers and casts", false, integers},
                           selftest_case{"functions in float", false, elementary<float>},
                           selftest_case{"functions in double", true, elementary<double>},
                           selftest_case{"double_float", false, pairs_of_floats},
                           selftest_case{"reductions and scans", false, reductions<float>},
                           selftest_case{"gangs", false, gangs},
                           selftest_case{"atomics", false, atomics},
                           selftest_case{"layouts", false, layouts},
                           selftest_case{"CG in float", false, conjugate_gradients<float>},
                           selftest_case{"CG in double", true, conjugate_gradients<double>}};

} // namespace

std::span<const selftest_case> selftest_cases() { return cases; }

} // namespace orime::command
