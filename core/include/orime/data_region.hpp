/// \file
/// Keeps the user's own memory on a device: for the length of a scope, or from one call to another.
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

/// A data clause that copies to the device at the start, and drops what loops wrote at the end.
///
/// Every clause takes a contiguous range, shaped() or section() of one, or a record of ranges. The layout is that of
/// the device's copy: the host's memory is never rearranged. `copyin(x).named("pressure")` gives a clause a name for
/// errors and profiles.
template <detail::host_data Data, class Layout = automatic>
detail::data_clause copyin(Data&& data, Layout /*layout*/ = {}, detail::source_line source = detail::source_line()) {
    return detail::make_clause<Layout>(detail::clause_kind::copyin, std::forward<Data>(data), source);
}
/// A data clause that copies to the device at the start, and copies what loops wrote back at the end.
template <detail::writable_host_data Data, class Layout = automatic>
detail::data_clause copy(Data&& data, Layout /*layout*/ = {}, detail::source_line source = detail::source_line()) {
    return detail::make_clause<Layout>(detail::clause_kind::copy, std::forward<Data>(data), source);
}
/// A data clause that copies what loops wrote back at the end. Its first loop copies the memory in, unless that loop is
/// known to overwrite it, so elements that no loop writes keep the host's values.
template <detail::writable_host_data Data, class Layout = automatic>
detail::data_clause copyout(Data&& data, Layout /*layout*/ = {}, detail::source_line source = detail::source_line()) {
    return detail::make_clause<Layout>(detail::clause_kind::copyout, std::forward<Data>(data), source);
}
/// A data clause for work space: the device's copy starts as zeros, and is not copied back.
template <detail::writable_host_data Data, class Layout = automatic>
detail::data_clause create(Data&& data, Layout /*layout*/ = {}, detail::source_line source = detail::source_line()) {
    return detail::make_clause<Layout>(detail::clause_kind::create, std::forward<Data>(data), source);
}
/// A data clause that copies nothing. The region throws input_error unless the memory is on the device already.
template <detail::host_data Data>
detail::data_clause present(Data&& data, detail::source_line source = detail::source_line()) {
    return detail::make_clause(detail::clause_kind::present, std::forward<Data>(data), source);
}
/// A clause for exit_data() that gives up the device's copy without copying it back, like OpenACC's `delete`.
template <detail::host_data Data>
detail::data_clause release(Data&& data, detail::source_line source = detail::source_line()) {
    return detail::make_clause(detail::clause_kind::release, std::forward<Data>(data), source);
}

/// Keeps your own memory on a device for the length of a scope, so that loops need not copy it.
///
/// Regions nest. Memory leaves the device when its last region ends, and is then copied back if any of its clauses
/// asked for that. The containers must outlive the region. Inside it, call update_host() before the host reads a
/// result, and update_device() after the host changes what a loop will read.
/// \code
/// orime::data_region region(orime::copyin(x), orime::copy(y));
/// for (int k = 0; k < 100; ++k) orime::loop(n).with(x, y).run([](auto i, auto x, auto y) { y[i] += x[i]; });
/// region.close(); // y comes back here, or else at the end of the scope.
/// \endcode
class [[nodiscard]] data_region {
public:
    ///@{
    /// Opens a region on the default device, or on `target`, which is a device or a queue. The clauses are copyin(),
    /// copy(), copyout(), create() and present().
    /// \throws input_error if a range is only partly present in an outer region, or inside record().
    template <std::same_as<detail::data_clause>... Clauses>
    [[nodiscard]] explicit data_region(const Clauses&... clauses) : data_region(device(), clauses...) {}
    template <detail::device_or_queue Target, std::same_as<detail::data_clause>... Clauses>
    [[nodiscard]] explicit data_region(const Target& target, const Clauses&... clauses) : where_(target) {
        open({clauses...});
    }
    ///@}

    data_region(const data_region&) = delete;
    data_region& operator=(const data_region&) = delete;
    /// Calls close(). A destructor cannot throw, so it prints a failure, and the next loop or wait throws it.
    ~data_region();

    /// Ends the region now, and copies the results back. A second call does nothing.
    /// \throws input_error if the host and a loop have changed the same numbers in an unknown order, or if a container
    /// has given up memory for which the device has results. The region then stays open, and no value is lost.
    void close();

private:
    void open(std::initializer_list<detail::data_clause> clauses);

    detail::site where_;
    std::vector<detail::host_bytes> copied_out_;
    bool is_open_ = true;
    bool has_refused_ = false; ///< The program has heard from close() what the destructor would say.
    int exceptions_at_entry_ = std::uncaught_exceptions();
};

///@{
/// Starts a data region that has no scope, on `target` (a device or a queue) or on the default device. The clauses are
/// copyin() and create(). The memory is known by its address alone, so call exit_data() before you free it.
/// \throws input_error for any other clause, and as data_region's constructor does.
template <detail::device_or_queue Target, std::same_as<detail::data_clause>... Clauses>
void enter_data(const Target& target, const Clauses&... clauses) {
    detail::enter_data(target, {clauses...});
}
template <std::same_as<detail::data_clause>... Clauses>
void enter_data(const Clauses&... clauses) {
    detail::enter_data(device(), {clauses...});
}
///@}

///@{
/// Undoes one enter_data(), on `target` or on the default device. The clauses are copyout() and release().
/// \throws input_error for any other clause, or if there is no enter_data() to undo.
template <detail::device_or_queue Target, std::same_as<detail::data_clause>... Clauses>
void exit_data(const Target& target, const Clauses&... clauses) {
    detail::exit_data(target, {clauses...});
}
template <std::same_as<detail::data_clause>... Clauses>
void exit_data(const Clauses&... clauses) {
    detail::exit_data(device(), {clauses...});
}
///@}

/// Copies memory that is in a data region, or a part of it, from the device to the host. `where` is a device or a
/// queue. Without it, the copy comes from the device on which the memory is present.
/// \throws input_error if the memory is not present, or if it is present on several devices and none is named.
template <detail::writable_host_data Data>
void update_host(Data&& data, const detail::site& where = {}, detail::source_line source = detail::source_line()) {
    detail::update(where, detail::make_clause(detail::clause_kind::update_host, std::forward<Data>(data), source));
}
/// Copies memory that is in a data region, or a part of it, from the host to the device. `where` is a device or a
/// queue. Without it, the copy goes to each device on which the memory is present.
/// \throws input_error if the memory is not present.
template <detail::host_data Data>
void update_device(Data&& data, const detail::site& where = {}, detail::source_line source = detail::source_line()) {
    detail::update(where, detail::make_clause(detail::clause_kind::update_device, std::forward<Data>(data), source));
}

} // namespace orime
