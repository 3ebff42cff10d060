#include "support.hpp"

#include <cmath>

using namespace core_test;

// The known answers for philox4x32 with 10 rounds that its authors publish with Random123.
TEST_CASE("random bits are those of Philox") {
    using words = std::vector<std::uint32_t>;
    const words inputs{0,          0,          0,          0,          0,          0,          //
                       0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, //
                       0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344, 0xa4093822, 0x299f31d0};
    words outputs(12);
    std::vector<uint64_t> bits(3);
    orime::loop(3).with(orime::shaped(inputs, 3, 6), outputs, bits).run([](auto i, auto in, auto out, auto bits) {
        using word = std::remove_cvref_t<decltype(in(i, 0))>;
        const auto block =
            orime::detail::philox<10, word>({in(i, 0), in(i, 1), in(i, 2), in(i, 3)}, {in(i, 4), in(i, 5)});
        for (int k = 0; k < 4; ++k) out[4 * i + k] = block[size_t(k)];
        const auto joined = [&](int low) { return orime::cast<uint64_t>(in(i, low + 1)) << 32 | in(i, low); };
        bits[i] = orime::random_bits(joined(4), joined(0), joined(2));
    });
    CHECK_SAME(outputs, words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8, 0x408f276d, 0x41c83b0e, 0xa20bc7c6,
                              0x6d5451fd, 0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1});
    CHECK_SAME(bits, std::vector<uint64_t>{0xe169c58d6627e8d5, 0x41c83b0e408f276d, 0x94fdccebd16cfe09});
}

TEST_CASE("uniform numbers are the top bits, on the host as in a kernel") {
    reals doubles(1000);
    std::vector<float> floats(1000);
    orime::loop(1000).with(42, doubles, floats).run([](auto i, auto seed, auto doubles, auto floats) {
        doubles[i] = orime::uniform<double>(seed, i, 0);
        floats[i] = orime::uniform<float>(seed, i, 1);
    });
    reals expected_doubles;
    std::vector<float> expected_floats;
    for (int i = 0; i < 1000; ++i) {
        expected_doubles.push_back(std::ldexp(double(orime::random_bits(42, i, 0) >> 11), -53));
        expected_floats.push_back(std::ldexp(float(orime::random_bits(42, i, 1) >> 40), -24));
    }
    CHECK_SAME(doubles, expected_doubles);
    CHECK_SAME(floats, expected_floats);
    CHECK(std::accumulate(doubles.begin(), doubles.end(), 0.0) == doctest::Approx(500).epsilon(0.05));
}
