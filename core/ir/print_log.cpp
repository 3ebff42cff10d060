#include "core/ir/print_log.hpp"

#include "core/ir/builder.hpp"
#include "core/ir/traced_bits.hpp"

#include <orime/control.hpp>
#include <orime/error.hpp>

#include <fmt/args.h>
#include <fmt/format.h>
#include <fmt/printf.h>

#include <algorithm>
#include <cstdio>
#include <deque>
#include <mutex>

namespace orime::detail {
namespace {

struct print_site {
    print_style style;
    std::string format;
    std::vector<number_type> types;

    friend bool operator==(const print_site&, const print_site&) = default;
};

thread_local bool is_muted = false;

/// One thread may trace a kernel while another reads a log.
constinit std::mutex sites_mutex;
std::deque<print_site>& known_sites() {
    static auto& sites = *new std::deque<print_site>;
    return sites;
}

template <class Context>
fmt::dynamic_format_arg_store<Context> to_arguments(std::span<const printed_value> values) {
    fmt::dynamic_format_arg_store<Context> arguments;
    for (const printed_value& value : values) {
        const std::size_t unused_bits = 64 - 8 * ir::size_of(value.type);
        if (value.type == number_type::boolean)
            arguments.push_back(value.bits != 0);
        else if (value.type == number_type::f32)
            arguments.push_back(from_bits<float>(value.bits));
        else if (value.type == number_type::f64)
            arguments.push_back(from_bits<double>(value.bits));
        else if (ir::is_signed(value.type))
            arguments.push_back(from_bits<std::int64_t>(value.bits << unused_bits) >> unused_bits);
        else
            arguments.push_back(value.bits);
    }
    return arguments;
}

std::string format_values(print_style style, std::string_view format, std::span<const printed_value> values) {
    if (style == print_style::assertion) return std::string(format);
    if (style == print_style::format) return fmt::vformat(format, to_arguments<fmt::format_context>(values));
    return fmt::vsprintf(fmt::string_view(format), fmt::printf_args(to_arguments<fmt::printf_context>(values)));
}

/// A field width that comes from a value can be wrong at run time. A kernel cannot throw, so the error is printed.
void write_values(print_style style, std::string_view format, std::span<const printed_value> values) {
    try {
        const std::string text = format_values(style, format, values);
        const bool is_error = style == print_style::printf_to_stderr || style == print_style::assertion;
        std::fwrite(text.data(), 1, text.size(), is_error ? stderr : stdout);
        if (style != print_style::assertion) return;
        std::fflush(stdout);
        std::abort();
    } catch (const fmt::format_error& mistake) {
        fmt::print(stderr, "orime: print could not use the format \"{}\": {}\n", format, mistake.what());
    }
}

std::uint32_t number_of_site(print_style style, std::string_view format, std::span<const printed_value> values) {
    try {
        static_cast<void>(format_values(style, format, values));
    } catch (const fmt::format_error& mistake) {
        throw kernel_error(fmt::format("the format \"{}\" does not suit its values: {}", format, mistake.what()));
    }
    print_site site{style, std::string(format), {}};
    for (const printed_value& value : values) site.types.push_back(value.type);
    const std::scoped_lock lock(sites_mutex);
    std::deque<print_site>& sites = known_sites();
    const auto position = static_cast<std::size_t>(std::ranges::find(sites, site) - sites.begin());
    if (position == sites.size()) sites.push_back(std::move(site));
    return static_cast<std::uint32_t>(position);
}

void trace_print(std::uint32_t site, std::span<const printed_value> values) {
    using word = kernel_value<std::uint32_t>;
    const int log = trace::internal_array(parameter_kind::log, number_type::u32, 0);
    const value_id counter = trace::element(log, id_as<std::int64_t>(0));
    const word record(defined_by{trace::atomic(atomic_kind::add, number_type::u32, counter, id_as<std::uint32_t>(1))});
    when(record < print_log::max_records, [&] {
        std::uint32_t used = 0;
        const auto append = [&](const word& next) {
            const word position = record * print_log::record_words + ++used;
            trace::write(trace::element(log, id_as<std::int64_t>(position)), next.id());
        };
        append(site);
        for (const printed_value& value : values) {
            using long_word = kernel_value<std::uint64_t>;
            const long_word bits = value.id == no_value ? long_word(value.bits) : traced_bits(value.id, value.type);
            append(bits);
            append(bits >> 32);
        }
    });
}

} // namespace

void print_values(std::string_view format, std::initializer_list<printed_value> values) {
    if (ir::builder::any_active())
        print_log::trace(print_style::format, format, values);
    else if (!is_muted)
        write_values(print_style::format, format, values);
}

void print_lifted(print_style style, const char* format, std::size_t count, const number_type* types,
                  const std::uint64_t* bits) noexcept {
    std::array<printed_value, max_printed_values> values{};
    for (std::size_t k = 0; k < count; ++k) values[k] = {types[k], bits[k]};
    if (!is_muted) write_values(style, format, std::span(values).first(count));
}

void print_log::trace(print_style style, std::string_view format, std::span<const printed_value> values) {
    trace_print(number_of_site(style, format, values), values);
}

print_log::muted::muted() { is_muted = true; }
print_log::muted::~muted() { is_muted = false; }

void print_log::write(std::span<const std::uint32_t> records) {
    const std::scoped_lock lock(sites_mutex);
    for (; !records.empty(); records = records.subspan(record_words)) {
        const print_site& site = known_sites().at(records[0]);
        std::vector<printed_value> values;
        values.reserve(site.types.size());
        for (std::size_t k = 0; k < site.types.size(); ++k)
            values.push_back({site.types[k], records[1 + 2 * k] | std::uint64_t{records[2 + 2 * k]} << 32});
        write_values(site.style, site.format, values);
    }
}

} // namespace orime::detail
