#include "backends/check/commutation.hpp"

#include "backends/check/fault.hpp"

#include <fmt/format.h>

#include <cmath>
#include <random>

namespace orime::detail::check {
namespace {

using parts = std::vector<std::uint64_t>;

constexpr std::uint64_t largest_made_up = 100;

std::uint64_t as_number(number_type type, std::uint64_t value) {
    if (type == number_type::f64) return to_bits(static_cast<double>(value));
    if (type == number_type::f32) return to_bits(static_cast<float>(value));
    return type == number_type::boolean ? value % 2 : value;
}

bool differ(number_type type, std::uint64_t a, std::uint64_t b) {
    if (!ir::is_floating(type)) return a != b;
    const auto real = [type](std::uint64_t bits) {
        return type == number_type::f64 ? from_bits<double>(bits) : from_bits<float>(bits);
    };
    return std::abs(real(a) - real(b)) > 1e-3 * std::max({std::abs(real(a)), std::abs(real(b)), 1.0});
}

} // namespace

void require_commutation(const decoded_function& combine, actors& clock) {
    const std::size_t count = combine.code.parameters.size() / 2;
    const auto type_of = [&](std::size_t part) { return combine.code.parameters[part].type; };
    interpreter machine(combine, clock);
    machine.limit_to_trial();
    const auto combined = [&](const parts& left, const parts& right) {
        std::ranges::copy(right, std::ranges::copy(left, machine.numbers.begin()).out);
        return machine.run();
    };

    std::minstd_rand random;
    for (int attempt = 0; attempt < 8; ++attempt) {
        // The two differ in every part, because either of two equal keys may fairly win.
        parts a;
        parts b;
        for (std::size_t part = 0; part < count; ++part) {
            const std::uint64_t first = random() % largest_made_up;
            const std::uint64_t odd_distance = 1 + 2 * (random() % (largest_made_up / 2));
            a.push_back(as_number(type_of(part), 1 + first));
            b.push_back(as_number(type_of(part), 1 + (first + odd_distance) % largest_made_up));
        }
        try {
            const parts forward = combined(a, b);
            const parts backward = combined(b, a);
            for (std::size_t part = 0; part < count; ++part) {
                const auto text = [&](const parts& value) { return number_text(type_of(part), value[part]); };
                if (differ(type_of(part), forward[part], backward[part]))
                    throw kernel_error(fmt::format(
                        "the function that combines two results does not commute: it makes {} of {} and {}, but {} of "
                        "{} and {}; a reduction takes its items in any order, so to find the first of something, take "
                        "the .min of its index",
                        text(forward), text(a), text(b), text(backward), text(b), text(a)));
            }
            // Associativity is tested only for one part, because several made-up parts may contradict each other.
            if (count > 1) continue;
            const parts c{as_number(type_of(0), 1 + random() % largest_made_up)};
            if (differ(type_of(0), combined(forward, c)[0], combined(a, combined(b, c))[0]))
                throw kernel_error("the function that combines two results is not associative, and a reduction groups "
                                   "its items in its own way; for a mean, divide the .sum by the count");
        } catch (const fault&) { // NOLINT(bugprone-empty-catch): the function is not meant for these values.
        }
    }
}

} // namespace orime::detail::check
