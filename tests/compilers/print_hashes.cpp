// Prints a hash of the results of each of a few kernels, which a compiler is tempted to fuse or to reorder.
#include <orime/orime.hpp>

#include <cstdio>
#include <span>
#include <vector>

namespace {

constexpr std::size_t items = 10'007;

template <class T>
struct complex {
    T re, im;
};
ORIME_RECORD_TEMPLATE(complex, re, im);

/// 64-bit FNV-1a.
template <class T>
void print_hash(const char* name, std::span<const T> values) {
    unsigned long long hash = 0xCBF29CE484222325;
    for (const std::byte byte : std::as_bytes(values)) hash = (hash ^ std::to_integer<unsigned>(byte)) * 0x100000001B3;
    std::printf("%016llx %s\n", hash, name);
}

/// In [0, 1).
template <class T>
std::vector<T> random_values(int seed) {
    std::vector<T> values(items);
    for (std::size_t k = 0; k < items; ++k) values[k] = orime::uniform<T>(seed, k, 0);
    return values;
}

template <class T>
orime::array<complex<T>, orime::aos> random_complex(int seed) {
    orime::array<complex<T>, orime::aos> values(items);
    const std::span<complex<T>> room = values.write();
    for (std::size_t k = 0; k < items; ++k) room[k] = {orime::uniform<T>(seed, k, 0), orime::uniform<T>(seed, k, 1)};
    return values;
}

/// Hashes function(x, y) for many x and y in [0, 1). The function must not give NaN, whose bits are not promised.
template <class T, class Function>
void hash_function(const char* name, Function /*function*/) {
    const std::vector<T> x = random_values<T>(1);
    const std::vector<T> y = random_values<T>(2);
    orime::array<decltype(Function{}(T{}, T{}))> results(items);
    orime::loop(items).with(x, y, results).run([](auto i, auto x, auto y, auto results) {
        results[i] = Function{}(x[i], y[i]);
    });
    print_hash(name, results.read());
}

/// Hashes the sum of the same.
template <class T, class Function>
void hash_sum(const char* name, Function /*function*/) {
    const std::vector<T> x = random_values<T>(1);
    const std::vector<T> y = random_values<T>(2);
    const auto sum =
        orime::loop(items).with(x, y).sum([](auto i, auto x, auto y) { return Function{}(x[i], y[i]); }).get();
    print_hash(name, std::span(&sum, 1));
}

/// g++ 12.2 fuses this on interleaved records, whatever its flags say.
template <class T>
void hash_complex_product(const char* name) {
    const orime::array<complex<T>, orime::aos> a = random_complex<T>(3);
    const orime::array<complex<T>, orime::aos> b = random_complex<T>(4);
    orime::array<complex<T>, orime::aos> c(items);
    orime::loop(items).with(a, b, c).run([](auto i, auto a, auto b, auto c) {
        const auto x = orime::load(a[i]);
        const auto y = orime::load(b[i]);
        c[i].re = x.re * y.re - x.im * y.im;
        c[i].im = x.re * y.im + x.im * y.re;
    });
    print_hash(name, c.read());
}

/// On Arm, g++ fuses this too, although nothing is subtracted from a product.
void hash_complex_update(const char* name) {
    const orime::array<complex<double>, orime::aos> a = random_complex<double>(7);
    const orime::array<complex<double>, orime::aos> b = random_complex<double>(8);
    orime::array<complex<double>, orime::aos> c = random_complex<double>(9);
    orime::loop(items).with(a, b, c).run([](auto i, auto a, auto b, auto c) {
        const auto x = orime::load(a[i]);
        const auto y = orime::load(b[i]);
        const auto z = orime::load(c[i]);
        c[i].re = (z.re + x.im * y.im) - x.re * y.re;
        c[i].im = (z.im - x.re * y.im) - x.im * y.re;
    });
    print_hash(name, c.read());
}

/// g++ 12.2 leaves out two conversions to float and back, if it can pair them.
void hash_rounding_errors(const char* name) {
    const orime::array<complex<double>, orime::aos> z = random_complex<double>(5);
    orime::array<complex<double>, orime::aos> errors(items);
    orime::loop(items).with(z, errors).run([](auto i, auto z, auto errors) {
        const auto given = orime::load(z[i]);
        errors[i].re = given.re - orime::cast<float>(given.re);
        errors[i].im = given.im - orime::cast<float>(given.im);
    });
    print_hash(name, errors.read());
}

/// clang 14 loads both numbers of a pair at once, before the store to the first.
void hash_reloads(const char* name) {
    std::vector<double> pairs = random_values<double>(6);
    const std::size_t count = pairs.size() / 2;
    std::vector<double> before(count), after(count);
    orime::loop(count).with(pairs, before, after).run([](auto i, auto pairs, auto before, auto after) {
        const auto second = pairs[2 * i + 1];
        pairs[2 * i] = -1;
        before[i] = second;
        after[i] = pairs[2 * i];
        pairs[2 * i + 1] = 0;
    });
    print_hash(name, std::span<const double>(after));
}

constexpr auto in_double_float = [](auto x, auto y) {
    const auto pair = orime::cast<orime::double_float>(x);
    return orime::sqrt(pair * y + 0.1) / (pair - 3);
};

} // namespace

int main() {
    hash_complex_product<double>("complex product in double");
    hash_complex_product<float>("complex product in float");
    hash_complex_update("complex update");
    hash_function<float>("arithmetic", [](auto x, auto y) { return x * y + orime::sqrt(x) / orime::fma(x, y, 1.0F); });
    hash_rounding_errors("rounding errors");
    hash_reloads("reloads");
    hash_function<double>("exp, erfc and pow",
                          [](auto x, auto y) { return orime::exp(x) + orime::pow(orime::erfc(x), y); });
    hash_function<float>("sin and log1p", [](auto x, auto y) { return orime::sin(100.0F * x) * orime::log1p(y); });
    hash_function<double>("double_float", in_double_float);
    hash_sum<double>("dot product", [](auto x, auto y) { return (x - 0.5) * y; });
    hash_sum<double>("sum of double_float", in_double_float);
}
