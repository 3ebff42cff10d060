// Keeps the user's own memory on a device: for the length of a scope, or from one call to another.
#pragma once

#include <orime/detail/data_clause.hpp>
#include <orime/queue.hpp>

#include <exception>
#include <initializer_list>

namespace orime {
namespace detail {

void enter_data(const site& where, std::initializer_list<data_clause> clauses);
void exit_data(const site& where, std::initializer_list<data_clause> clauses);
void update(const site& where, const data_clause& clause);

} // namespace detail

// The layout is that of the device's copy. The host's memory stays as it is.
template <detail::host_data Data, class Layout = automatic>
detail::data_clause copyin(Data&& data, Layout /*layout*/ = {}, detail::source_line source = detail::source_line()) {
    return detail::make_clause<Layout>(detail::clause_kind::copyin, std::forward<Data>(data), source);
}
template <detail::writable_host_data Data, class Layout = automatic>
detail::data_clause copy(Data&& data, Layout /*layout*/ = {}, detail::source_line source = detail::source_line()) {
    return detail::make_clause<Layout>(detail::clause_kind::copy, std::forward<Data>(data), source);
}
/// As copy, but what a loop is seen to overwrite is not copied in.
template <detail::writable_host_data Data, class Layout = automatic>
detail::data_clause copyout(Data&& data, Layout /*layout*/ = {}, detail::source_line source = detail::source_line()) {
    return detail::make_clause<Layout>(detail::clause_kind::copyout, std::forward<Data>(data), source);
}
/// The device's copy starts as zeros.
template <detail::writable_host_data Data, class Layout = automatic>
detail::data_clause create(Data&& data, Layout /*layout*/ = {}, detail::source_line source = detail::source_line()) {
    return detail::make_clause<Layout>(detail::clause_kind::create, std::forward<Data>(data), source);
}
/// The region throws input_error unless the memory is on the device already.
template <detail::host_data Data>
detail::data_clause present(Data&& data, detail::source_line source = detail::source_line()) {
    return detail::make_clause(detail::clause_kind::present, std::forward<Data>(data), source);
}
/// For exit_data: OpenACC's delete.
template <detail::host_data Data>
detail::data_clause release(Data&& data, detail::source_line source = detail::source_line()) {
    return detail::make_clause(detail::clause_kind::release, std::forward<Data>(data), source);
}

/// Memory stays on the device until its last region ends, and is then copied out if any clause has asked for that.
class [[nodiscard]] data_region {
public:
    template <std::same_as<detail::data_clause>... Clauses>
    [[nodiscard]] explicit data_region(const Clauses&... clauses) : data_region(device(), clauses...) {}

    template <detail::device_or_queue Target, std::same_as<detail::data_clause>... Clauses>
    [[nodiscard]] explicit data_region(const Target& target, const Clauses&... clauses) : where_(target) {
        open({clauses...});
    }

    data_region(const data_region&) = delete;
    data_region& operator=(const data_region&) = delete;
    /// Copies out. It cannot throw, so it prints a failure, which the next loop or wait then throws.
    ~data_region();

    /// Ends the region now. If it throws input_error, the region is still open, and neither side has lost a value.
    void close();

private:
    void open(std::initializer_list<detail::data_clause> clauses);

    detail::site where_;
    std::vector<detail::host_bytes> copied_out_;
    bool is_open_ = true;
    bool has_refused_ = false; ///< The program has heard from close() what the destructor would say.
    int exceptions_at_entry_ = std::uncaught_exceptions();
};

/// The start of a region without a scope. It takes copyin and create.
template <detail::device_or_queue Target, std::same_as<detail::data_clause>... Clauses>
void enter_data(const Target& target, const Clauses&... clauses) {
    detail::enter_data(target, {clauses...});
}
template <std::same_as<detail::data_clause>... Clauses>
void enter_data(const Clauses&... clauses) {
    detail::enter_data(device(), {clauses...});
}

/// Undoes one enter_data. It takes copyout and release.
template <detail::device_or_queue Target, std::same_as<detail::data_clause>... Clauses>
void exit_data(const Target& target, const Clauses&... clauses) {
    detail::exit_data(target, {clauses...});
}
template <std::same_as<detail::data_clause>... Clauses>
void exit_data(const Clauses&... clauses) {
    detail::exit_data(device(), {clauses...});
}

// `where` is a device or a queue. Without it, an update finds the device where the memory is present.
template <detail::writable_host_data Data>
void update_host(Data&& data, const detail::site& where = {}, detail::source_line source = detail::source_line()) {
    detail::update(where, detail::make_clause(detail::clause_kind::update_host, std::forward<Data>(data), source));
}
template <detail::host_data Data>
void update_device(Data&& data, const detail::site& where = {}, detail::source_line source = detail::source_line()) {
    detail::update(where, detail::make_clause(detail::clause_kind::update_device, std::forward<Data>(data), source));
}

} // namespace orime
