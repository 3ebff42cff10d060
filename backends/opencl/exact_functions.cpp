#include "backends/opencl/exact_functions.hpp"

#include "backends/opencl/language.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include <limits>

namespace orime::detail::opencl {
namespace {

// A number is unpacked to a mantissa whose leading bit is bit 62, and an exponent. Bit 0 of a result's mantissa is set
// if anything was lost below it. Zeros, infinities and NaN are left to the device, with 1 in place of other operands.
constexpr std::string_view exact_template = R"(
bool orime_is_special_REAL(REAL x) { return (ulong)(as_WORD(x) << 1) - 1 >= (2 * BIAS + 1UL << FRACTION + 1) - 1; }
bool orime_sign_REAL(REAL x) { return as_WORD(x) >> WIDTH - 1; }
REAL orime_stand_in_REAL(REAL x) { return orime_is_special_REAL(x) ? x : copysign((REAL)1, x); }

ulong orime_unpack_REAL(REAL x, int* exponent) {
    ulong bits = as_WORD(x) << 1 >> 1, biased = bits >> FRACTION;
    biased += biased == 0;
    ulong mantissa = bits - (biased - 1 << FRACTION);
    int shift = (int)clz(mantissa) - 1;
    *exponent = (int)biased - BIAS + 62 - FRACTION - shift;
    return mantissa << shift;
}

REAL orime_pack_REAL(bool is_negative, int exponent, ulong mantissa) {
    int above_denormal = exponent + BIAS - 1, shift = 62 - FRACTION - (above_denormal < 0 ? above_denormal : 0);
    ulong bits = 0;
    if (exponent > BIAS) {
        bits = 2 * BIAS + 1UL << FRACTION;
    } else if (shift < 64) {
        ulong kept = mantissa >> shift, lost = mantissa << 64 - shift;
        bits = ((ulong)(above_denormal < 0 ? 0 : above_denormal) << FRACTION) + kept + ((lost | kept & 1) > 1UL << 63);
    }
    return as_REAL((WORD)(bits | (ulong)is_negative << WIDTH - 1));
}

REAL orime_divide_REAL(REAL a, REAL b) {
    if (orime_is_special_REAL(a) || orime_is_special_REAL(b)) return orime_stand_in_REAL(a) / orime_stand_in_REAL(b);
    int ea, eb;
    ulong rest = orime_unpack_REAL(a, &ea), divisor = orime_unpack_REAL(b, &eb), quotient = 0;
    if (rest < divisor) rest <<= 1, --ea;
    for (int k = 0; k < FRACTION + 2; ++k) {
        quotient = quotient << 1 | (rest >= divisor);
        rest = (rest >= divisor ? rest - divisor : rest) << 1;
    }
    return orime_pack_REAL(orime_sign_REAL(a) != orime_sign_REAL(b), ea - eb, quotient << 61 - FRACTION | (rest != 0));
}

REAL orime_sqrt_REAL(REAL a) {
    if (orime_is_special_REAL(a) || orime_sign_REAL(a)) return sqrt(orime_stand_in_REAL(a));
    int exponent;
    ulong digits = orime_unpack_REAL(a, &exponent), rest = 0, root = 0;
    if (exponent & 1) digits <<= 1, --exponent;
    for (int k = 0; k < FRACTION + 2; ++k, digits <<= 2) {
        ulong trial = root << 2 | 1;
        rest = rest << 2 | digits >> 62;
        root = root << 1 | (rest >= trial);
        rest -= rest >= trial ? trial : 0;
    }
    return orime_pack_REAL(false, exponent / 2, root << 61 - FRACTION | (rest != 0));
}

// Here x is the low half of 128 bits, and y the high half.
ulong2 orime_shift_right_REAL(ulong2 v, int n) {
    if (n <= 0) return v;
    if (n >= 64) v = (ulong2)(v.y | (v.x != 0), 0), n = n >= 127 ? 63 : n - 64;
    return n == 0 ? v : (ulong2)(v.x >> n | v.y << 64 - n | (v.x << 64 - n != 0), v.y >> n);
}
ulong2 orime_negate_REAL(ulong2 v) { return (ulong2)(-v.x, ~v.y + (v.x == 0)); }

REAL orime_fma_REAL(REAL a, REAL b, REAL c) {
    if (orime_is_special_REAL(a) || orime_is_special_REAL(b)) return orime_stand_in_REAL(a) * orime_stand_in_REAL(b) + c;
    if (orime_is_special_REAL(c)) return c == 0 ? a * b : c;
    int ea, eb, ec;
    ulong ma = orime_unpack_REAL(a, &ea), mb = orime_unpack_REAL(b, &eb), mc = orime_unpack_REAL(c, &ec);
    bool is_negative = orime_sign_REAL(a) != orime_sign_REAL(b);
    ulong2 sum = orime_shift_right_REAL((ulong2)(ma * mb, mul_hi(ma, mb)), ec - ea - eb);
    ulong2 term = orime_shift_right_REAL((ulong2)(mc << 62, mc >> 2), ea + eb - ec);
    if (is_negative != orime_sign_REAL(c)) term = orime_negate_REAL(term);
    sum = (ulong2)(sum.x + term.x, sum.y + term.y + (sum.x + term.x < term.x));
    if (sum.y >> 63) sum = orime_negate_REAL(sum), is_negative = !is_negative;
    if ((sum.x | sum.y) == 0) return 0;
    int top = sum.y != 0 ? 127 - (int)clz(sum.y) : 63 - (int)clz(sum.x);
    return orime_pack_REAL(is_negative, (ec > ea + eb ? ec : ea + eb) + top - 124,
                           top > 62 ? orime_shift_right_REAL(sum, top - 62).x : sum.x << 62 - top);
}
)";

template <class T>
std::string exact_functions_in(std::string_view real, std::string_view word) {
    using limits = std::numeric_limits<T>;
    std::string text(exact_template);
    boost::replace_all(text, "REAL", real);
    boost::replace_all(text, "WORD", word);
    boost::replace_all(text, "WIDTH", std::to_string(8 * sizeof(T)));
    boost::replace_all(text, "FRACTION", std::to_string(limits::digits - 1));
    boost::replace_all(text, "BIAS", std::to_string(limits::max_exponent - 1));
    return text;
}

} // namespace

std::string exact_functions_source(number_type type) {
    return type == number_type::f64 ? fmt::format("{}{}", enable_doubles, exact_functions_in<double>("double", "ulong"))
                                    : exact_functions_in<float>("float", "uint");
}

} // namespace orime::detail::opencl
