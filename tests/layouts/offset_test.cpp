// Where each layout puts each field. No device takes part.
#include "support.hpp"

using namespace layout_test;

namespace {

template <class Layout, class T, size_t Rank>
int64_t offset_in(const std::array<int64_t, Rank>& extents, const std::array<int64_t, Rank>& index, size_t field) {
    const auto& element = *orime::detail::element_type_of<T>();
    return Layout::offset(index, extents, element.size, element.fields.at(field).place);
}

/// Empty if every field of every element is aligned, inside the layout's bytes, and alone there.
template <class Layout, size_t Rank>
std::string find_fault(const std::array<int64_t, Rank>& extents, const orime::detail::element_type& element) {
    std::vector<bool> taken(static_cast<size_t>(Layout::bytes(extents, element.size)));
    const int64_t count = std::accumulate(extents.begin(), extents.end(), int64_t{1}, std::multiplies());
    for (int64_t position = 0; position < count; ++position) {
        std::array<int64_t, Rank> index{};
        int64_t rest = position;
        for (size_t d = Rank; d-- > 0; rest /= extents[d]) index[d] = rest % extents[d];
        for (const auto& field : element.fields) {
            const int64_t offset = Layout::offset(index, extents, element.size, field.place);
            if (offset < 0 || offset + field.place.size > std::ssize(taken)) return "outside";
            if (offset % field.place.size != 0) return "not aligned";
            for (int64_t k = offset; k < offset + field.place.size; ++k) {
                if (taken[static_cast<size_t>(k)]) return "overlap";
                taken[static_cast<size_t>(k)] = true;
            }
        }
    }
    return "";
}

template <class Layout, size_t Rank>
void check_random_shapes(int64_t longest) {
    using orime::detail::element_type_of;
    static_assert(orime::layout<Layout, Rank>);
    random_numbers random(Rank);
    for (int trial = 0; trial < 20; ++trial) {
        std::array<int64_t, Rank> extents{};
        for (int64_t& extent : extents) extent = trial < 2 ? trial : random.between(1, longest);
        INFO(doctest::toString<Layout>(), ", trial ", trial);
        for (const auto* element : {element_type_of<padded>(), element_type_of<mixed>(), element_type_of<quad>()})
            CHECK(find_fault<Layout>(extents, *element) == "");
        if (!std::same_as<Layout, hot_cold>) CHECK(find_fault<Layout>(extents, *element_type_of<float>()) == "");
    }
}

static_assert(!orime::layout<tiled, 1> && !orime::layout<orime::order<1, 0>, 3> && !orime::layout<quad, 1>);

} // namespace

TEST_SUITE_BEGIN("files");

TEST_CASE("fields are aligned, inside the layout's bytes, and never overlap") {
    check_random_shapes<orime::aos, 1>(300);
    check_random_shapes<orime::aos, 3>(7);
    check_random_shapes<orime::soa, 1>(300);
    check_random_shapes<orime::soa, 3>(7);
    check_random_shapes<orime::aosoa<1>, 1>(300);
    check_random_shapes<orime::aosoa<3>, 1>(300);
    check_random_shapes<orime::aosoa<8>, 2>(19);
    check_random_shapes<orime::aosoa<100>, 1>(300);
    check_random_shapes<orime::order<1, 0>, 2>(19);
    check_random_shapes<orime::order<1, 2, 3, 0>, 4>(5);
    check_random_shapes<orime::order<5, 0, 3, 1, 4, 2>, 6>(3);
    check_random_shapes<tiled, 2>(19);
    check_random_shapes<hot_cold, 1>(300);
}

TEST_CASE("the layouts put fields at these offsets") {
    const auto offsets = []<class Layout>(Layout) {
        integers all;
        for (size_t field = 0; field < 3; ++field) all.push_back(offset_in<Layout, padded, 1>({40}, {10}, field));
        all.push_back(Layout::bytes(std::array<int64_t, 1>{40}, {24, 11, 8}));
        return all;
    };
    // The char, the double and the short of element 10, then the bytes of 40 elements.
    CHECK_SAME(offsets(orime::aos{}), {240, 248, 256, 960});
    CHECK_SAME(offsets(orime::soa{}), {970, 80, 788, 1056});
    CHECK_SAME(offsets(orime::aosoa<8>{}), {170, 104, 156, 440});
    CHECK_SAME(offsets(orime::aosoa<3>{}), {151, 128, 146, 560});
    CHECK_SAME(offsets(hot_cold{}), {160, 168, 720, 960});
    CHECK(offset_in<orime::order<1, 2, 3, 0>, float, 4>({4, 5, 6, 7}, {3, 2, 1, 4}, 0) ==
          4 * (((2 * 6 + 1) * 7 + 4) * 4 + 3));
}

TEST_CASE("the fields of a record lie where C++ put them") {
    integers declared;
    for (const auto& field : orime::detail::element_type_of<mixed>()->fields) declared.push_back(field.place.declared);
    // The numbers that differ only in their subscripts come together.
    CHECK_SAME(declared, {0, 8, 16, 20, 24, 26, 28, 30, 32, 56, 40, 64, 48, 72, 80});
}

TEST_SUITE_END();
