// orime_accuracy [SAMPLES [every-float]]: prints each elementary function's worst error against MPFR, and fails if one
// is beyond its bound.
#include "functions.hpp"

#include <fmt/format.h>
#include <mpfr.h>

#include <bit>
#include <charconv>

namespace maths_test {
namespace {

/// MPFR's own gives +infinity for -0, unlike IEEE 754 and 1 / sqrt(x).
int mpfr_rsqrt(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    return mpfr_zero_p(x) ? mpfr_ui_div(result, 1, x, rounding) : mpfr_rec_sqrt(result, x, rounding);
}

/// Rounded to a long double, which is within 0.0003 of a double's ulp.
long double exact_value(std::size_t row, double x, double y) {
    MPFR_DECL_INIT(first, 53);
    MPFR_DECL_INIT(second, 53);
    MPFR_DECL_INIT(result, 64);
    mpfr_set_d(first, x, MPFR_RNDN);
    mpfr_set_d(second, y, MPFR_RNDN);
#define BY_MPFR(which, count, ...)                                                                                     \
    if (functions[row].name == #which) mpfr_##which(result, OPERANDS_##count(first, second), MPFR_RNDN);
    EACH_FUNCTION(BY_MPFR)
    return mpfr_get_ld(result, MPFR_RNDN);
}

struct worst_case {
    double error = 0, x = 0, y = 0;

    template <class T>
    void consider(std::size_t row, T first, T second, T found) {
        const double next = ulps(found, exact_value(row, first, second));
        if (next > error) *this = {next, first, second};
    }
    [[nodiscard]] std::string text(const function& which) const {
        return fmt::format(fmt::runtime(which.operands == 1 ? "{:.3f} | {:a}" : "{:.3f} | {:a}, {:a}"), error, x, y);
    }
};
using worst_cases = std::array<worst_case, functions.size()>;

template <class T>
worst_cases try_samples(std::size_t samples) {
    worst_cases worst;
    std::vector<T> results;
    const auto measure = [&](const operands<T>& given) {
        evaluate(given, results);
        for (std::size_t k = 0; k < results.size(); ++k)
            worst[given.row_of(k)].consider(given.row_of(k), given.x[k], given.y[k], results[k]);
    };
    measure(special_operands<T>());
    constexpr std::size_t batch = 10'000;
    for (std::size_t done = 0; done < samples; done += batch)
        measure(random_operands<T>(std::min(batch, samples - done), done));
    return worst;
}

/// Whether the error may be above `record`, going by a double that is within 2^-20 of a float's ulp.
bool may_exceed(float found, double nearly_exact, double record) {
    constexpr double least = std::numeric_limits<float>::min();
    const auto binade = std::bit_cast<double>(std::bit_cast<std::uint64_t>(nearly_exact) & (0x7ffULL << 52));
    const auto nearest = static_cast<float>(nearly_exact);
    const bool is_nearest = std::bit_cast<std::uint32_t>(found) == std::bit_cast<std::uint32_t>(nearest);
    if (is_nearest || (std::isnan(found) && std::isnan(nearest))) return false;
    return found == nearest ||
           !(std::abs(found - nearly_exact) < (record - 0x1p-20) * 0x1p-23 * std::max(binade, least));
}

/// MPFR would take days, so the functions for doubles pick the operands that it judges.
void try_every_float(worst_cases& worst) {
    constexpr std::uint32_t batch = 2000; // The rows stay in the cache, and do not compete for its sets.
    operands<float> floats{std::vector<float>(batch * functions.size()), std::vector<float>(batch * functions.size())};
    operands<double> doubles{std::vector<double>(floats.x.size()), std::vector<double>(floats.x.size())};
    std::vector<float> found;
    std::vector<double> nearly_exact;
    for (std::uint64_t first = 0; first <= UINT32_MAX; first += batch) {
        for (std::size_t row = 0; row < functions.size(); ++row)
            for (std::uint32_t k = 0; k < batch; ++k)
                doubles.x[row * batch + k] = floats.x[row * batch + k] =
                    std::bit_cast<float>(static_cast<std::uint32_t>(first) + k);
        evaluate(floats, found);
        evaluate(doubles, nearly_exact);
        for (std::size_t row = 0; row < functions.size(); ++row)
            for (std::size_t k = row * batch; k < (row + 1) * batch && functions[row].operands == 1; ++k)
                if (may_exceed(found[k], nearly_exact[k], worst[row].error))
                    worst[row].consider(row, floats.x[k], 0.0F, found[k]);
    }
}

bool report(const worst_cases& floats, const worst_cases& doubles) {
    bool within_bounds = true;
    fmt::print("| Function | Bound | Float | At | Double | At |\n|---|---:|---:|---|---:|---|\n");
    for (std::size_t row = 0; row < functions.size(); ++row) {
        const function& which = functions[row];
        const bool within = std::max(floats[row].error, doubles[row].error) <= which.most_ulps;
        fmt::print("| `{}` | {} | {} | {} |{}\n", which.name, which.most_ulps, floats[row].text(which),
                   doubles[row].text(which), within ? "" : " BEYOND THE BOUND");
        within_bounds &= within;
    }
    return within_bounds;
}

} // namespace
} // namespace maths_test

int main(int argc, char** argv) {
    const std::string_view count = argc > 1 ? argv[1] : "5000";
    const bool every_float = argc > 2 && argv[2] == std::string_view("every-float");
    std::size_t samples = 0;
    if (std::from_chars(count.begin(), count.end(), samples).ptr != count.end() || argc > (every_float ? 3 : 2)) {
        fmt::print(stderr, "usage: orime_accuracy [SAMPLES [every-float]]\n");
        return 2;
    }
    maths_test::worst_cases floats = maths_test::try_samples<float>(samples);
    if (every_float) maths_test::try_every_float(floats);
    return maths_test::report(floats, maths_test::try_samples<double>(samples)) ? 0 : 1;
}
