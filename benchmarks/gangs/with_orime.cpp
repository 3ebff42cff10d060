#include "with_orime.hpp"

#include "../../examples/histogram/histogram.hpp"
#include "../../examples/matrix_product/matrix_product.hpp"
#include "../../examples/nbody/nbody.hpp"

namespace gangs {
namespace {

static_assert(softening == nbody::softening && bins == histogram::bins);

template <class Launch>
std::function<void(int)> waited_for(Launch launch) {
    return repeated(launch, orime::wait);
}

template <class Array>
std::function<fingerprint()> fetched(const std::shared_ptr<Array>& values) {
    return [values] { return fingerprint_of(values->read().data(), values->size()); };
}

contender multiply(std::int64_t side, const orime::device& device) {
    using matrix_product::matrix;
    const auto square = [&](const std::vector<float>& values) {
        return std::make_shared<matrix>(orime::shaped(values, side, side));
    };
    const auto a = square(left_matrix(side)), b = square(right_matrix(side));
    const auto c = std::make_shared<matrix>(orime::shape(side, side));
    return {waited_for([=] { matrix_product::tiled(*a, *b, *c, device); }), fetched(c)};
}

contender attract(std::int64_t count, std::int64_t slice, const orime::device& device) {
    const auto bodies = std::make_shared<nbody::vectors>(count);
    const auto accelerations = std::make_shared<nbody::vectors>(count);
    std::memcpy(bodies->write().data(), body_numbers(count).data(), count * sizeof(nbody::vector));
    return {waited_for([=] { nbody::find_accelerations(*bodies, *accelerations, device); }),
            [=] { return fingerprint_of(reinterpret_cast<const float*>(accelerations->read().data()), 4 * slice); }};
}

contender count_bytes(std::int64_t count, const orime::device& device) {
    const auto words = std::make_shared<orime::array<std::uint32_t>>(count);
    const auto totals = std::make_shared<orime::array<std::uint32_t>>(bins);
    orime::loop(count).on(device).with(*words).run(
        [](auto i, auto words) { words[i] = scrambled(orime::cast<std::uint32_t>(i)); });
    return {waited_for([=] { histogram::count_bytes(*words, *totals, device); }), fetched(totals)};
}

template <class T>
contender scan(std::int64_t count, const orime::device& device) {
    const auto items = std::make_shared<orime::array<T>>(count), sums = std::make_shared<orime::array<T>>(count);
    const auto each = orime::loop(count).on(device);
    each.with(*items).run(
        [](auto i, auto items) { items[i] = orime::cast<T>(digit(orime::cast<std::uint32_t>(i))) - 1; });
    const auto launch = [=] {
        each.named("scan").with(*items).exclusive_scan(*sums, [](auto i, auto items) { return items[i]; });
    };
    const auto result = [=] {
        const auto hash = each.with(*sums).sum([](auto k, auto sums) {
            return orime::cast<std::uint64_t>((2 * k + 1) * orime::cast<std::int64_t>(sums[k]));
        });
        return fingerprint{hash.get()};
    };
    return {waited_for(launch), result};
}

contender launch_alone(const orime::device& device) {
    const auto flag = std::make_shared<orime::array<int>>(1);
    return {waited_for([=] { orime::loop(1).on(device).with(*flag).run([](auto i, auto flag) { flag[i] = 1; }); }),
            fetched(flag)};
}

} // namespace

contender with_orime(workload work, std::int64_t size, const orime::device& device) {
    switch (work) {
    case workload::matrix_product: return multiply(size, device);
    case workload::nbody: return attract(size, size, device);
    case workload::histogram: return count_bytes(size, device);
    case workload::scan_int: return scan<int>(size, device);
    case workload::scan_float: return scan<float>(size, device);
    case workload::scan_double: return scan<double>(size, device);
    case workload::launch: break;
    }
    return launch_alone(device);
}

fingerprint nbody_slice(std::int64_t bodies, std::int64_t slice, const orime::device& device) {
    const contender all = attract(bodies, slice, device);
    all.run(1);
    return all.result();
}

} // namespace gangs
