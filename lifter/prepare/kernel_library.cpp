// What the C library and LLVM's intrinsics do, in plain C++ that can be lifted. It is not built into the lifter: that
// holds its text, and has clang compile it when a kernel calls one of these. See name_in_library for their names.
// It includes nothing, so that it compiles at once.

namespace {

using size = __SIZE_TYPE__;
using u32 = __UINT32_TYPE__;
using u64 = __UINT64_TYPE__;

constexpr double ln2 = 0.6931471805599453;
constexpr double infinity = __builtin_inf();

template <class T>
T lesser(T a, T b) {
    return b < a ? b : a;
}
template <class T>
T greater(T a, T b) {
    return a < b ? b : a;
}

template <class T>
T count_ones(T x) {
    x -= (x >> 1) & (~T{0} / 3);
    x = (x & (~T{0} / 5)) + ((x >> 2) & (~T{0} / 5));
    return (((x + (x >> 4)) & (~T{0} / 17)) * (~T{0} / 255)) >> (8 * sizeof(T) - 8);
}
template <class T>
T leading_zeros(T x) {
    for (size shift = 1; shift < 8 * sizeof(T); shift *= 2) x |= x >> shift;
    return count_ones<T>(~x);
}
template <class T>
T swapped_bytes(T x) {
    T swapped = 0;
    for (size k = 0; k < sizeof(T); ++k) swapped = swapped << 8 | ((x >> 8 * k) & 255);
    return swapped;
}
template <class T>
T funnel_left(T high, T low, T count) {
    count %= 8 * sizeof(T);
    return count == 0 ? high : high << count | low >> (8 * sizeof(T) - count);
}
template <class T>
T funnel_right(T high, T low, T count) {
    return count % (8 * sizeof(T)) == 0 ? low : funnel_left<T>(high, low, 0 - count);
}

bool is_nan(double x) { return x != x; } // NOLINT(misc-redundant-expression)
bool is_infinite(double x) { return __builtin_fabs(x) == infinity; }
bool is_finite(double x) { return __builtin_fabs(x) < infinity; }

/// `tests` has LLVM's bits: two for NaN, and then eight from minus infinity to infinity.
template <class T>
bool is_in_class(T x, int tests, T least_normal) {
    if (is_nan(x)) return (tests & 3) != 0;
    const double magnitude = __builtin_fabs(x);
    const int step = magnitude == 0 ? 0 : magnitude < least_normal ? 1 : magnitude < infinity ? 2 : 3;
    return (tests >> (__builtin_signbit(x) ? 5 - step : 6 + step) & 1) != 0;
}

double power_of_two(int exponent) { return __builtin_bit_cast(double, static_cast<u64>(exponent + 1023) << 52); }

double scaled(double x, int exponent) {
    // Each step down leaves room for all digits, so that only the last one rounds.
    for (int step = 0; step < 2; ++step) {
        const int part = exponent > 1023 ? 1023 : exponent < -1022 ? -1022 + 53 : 0;
        x *= power_of_two(part);
        exponent -= part;
    }
    return x * power_of_two(greater(-1022, lesser(1023, exponent)));
}

double fraction_of(double x, int& exponent) {
    exponent = 0;
    if (x == 0 || !is_finite(x)) return x;
    const int shift = __builtin_fabs(x) < __DBL_MIN__ ? 64 : 0;
    const u64 bits = __builtin_bit_cast(u64, x * power_of_two(shift));
    exponent = static_cast<int>(bits >> 52 & 2047) - 1022 - shift;
    return __builtin_bit_cast(double, (bits & ~(u64{2047} << 52)) | u64{1022} << 52);
}

/// Replaces an infinity by one, and all else by zero, keeping the sign. C's Annex G recovers infinities that way.
double boxed(double x) { return __builtin_copysign(is_infinite(x) ? 1.0 : 0.0, x); }
double zero_for_nan(double x) { return is_nan(x) ? __builtin_copysign(0.0, x) : x; }

struct pair {
    double real;
    double imaginary;
};

/// clang has computed the plain product already, and calls this only if both of its parts are NaN.
pair product(double a, double b, double c, double d) {
    const bool left = is_infinite(a) || is_infinite(b);
    const bool right = is_infinite(c) || is_infinite(d);
    if (!left && !right) return {a * c - b * d, a * d + b * c};
    const auto kept = [](bool is_boxed, double x) { return is_boxed ? boxed(x) : zero_for_nan(x); };
    const pair p{kept(left, a), kept(left, b)};
    const pair q{kept(right, c), kept(right, d)};
    return {infinity * (p.real * q.real - p.imaginary * q.imaginary),
            infinity * (p.real * q.imaginary + p.imaginary * q.real)};
}

pair recovered(pair found, double a, double b, double c, double d) {
    if (!is_nan(found.real) || !is_nan(found.imaginary)) return found;
    if (c == 0 && d == 0) return {__builtin_copysign(infinity, c) * a, __builtin_copysign(infinity, c) * b};
    if ((is_infinite(a) || is_infinite(b)) && is_finite(c) && is_finite(d))
        return {infinity * (boxed(a) * c + boxed(b) * d), infinity * (boxed(b) * c - boxed(a) * d)};
    if ((is_infinite(c) || is_infinite(d)) && is_finite(a) && is_finite(b))
        return {0.0 * (a * boxed(c) + b * boxed(d)), 0.0 * (b * boxed(c) - a * boxed(d))};
    return found;
}

/// Smith's division, which avoids most overflows.
pair quotient(double a, double b, double c, double d) {
    if (__builtin_fabs(c) < __builtin_fabs(d)) {
        const double ratio = c / d;
        return recovered({(a * ratio + b) / (c * ratio + d), (b * ratio - a) / (c * ratio + d)}, a, b, c, d);
    }
    const double ratio = d / c;
    return recovered({(b * ratio + a) / (d * ratio + c), (b - a * ratio) / (d * ratio + c)}, a, b, c, d);
}

pair exponential(double x, double y) {
    const double modulus = __builtin_exp(x);
    return {modulus * __builtin_cos(y), y == 0 ? y : modulus * __builtin_sin(y)};
}

pair logarithm(double x, double y) { return {__builtin_log(__builtin_hypot(x, y)), __builtin_atan2(y, x)}; }

pair root(double x, double y) {
    if (is_infinite(y)) return {infinity, y};
    if (x == 0 && y == 0) return {0, y};
    const double larger = __builtin_sqrt(0.5 * __builtin_hypot(x, y) + 0.5 * __builtin_fabs(x));
    const double smaller = 0.5 * (__builtin_fabs(y) / larger);
    return x >= 0 ? pair{larger, __builtin_copysign(smaller, y)} : pair{smaller, __builtin_copysign(larger, y)};
}

double inverse_sinh(double x) {
    const double a = __builtin_fabs(x);
    const double result =
        a > 0x1p28 ? __builtin_log(a) + ln2 : __builtin_log1p(a + a * a / (1 + __builtin_sqrt(1 + a * a)));
    return __builtin_copysign(result, x);
}
double inverse_cosh(double x) {
    if (x < 1) return __builtin_nan("");
    return x > 0x1p28 ? __builtin_log(x) + ln2 : __builtin_log1p((x - 1) + __builtin_sqrt((x - 1) * (x + 1)));
}
double inverse_tanh(double x) {
    const double a = __builtin_fabs(x);
    return __builtin_copysign(0.5 * __builtin_log1p(2 * a / (1 - a)), x);
}

double least(double a, double b) { return is_nan(a) ? b : lesser(a, b); }
double greatest(double a, double b) { return is_nan(a) ? b : greater(a, b); }

__extension__ using complex = _Complex double;
__extension__ using complexf = _Complex float;
complex joined(pair z) { return __builtin_complex(z.real, z.imaginary); }
complexf rounded(pair z) { return __builtin_complex(static_cast<float>(z.real), static_cast<float>(z.imaginary)); }
float rounded(double x) { return static_cast<float>(x); }

} // namespace

// clang-format off
extern "C" {

// The lifter passes a constant as `unit`, so each step is a copy that it can unroll.
void orime_long_memcpy(char* to, const char* from, size count, size unit) {
    for (size k = 0; k < count; ++k) __builtin_memcpy(to + k * unit, from + k * unit, unit);
}
void orime_long_memmove(char* to, const char* from, size count, size unit) {
    if (to <= from) return orime_long_memcpy(to, from, count, unit);
    for (size k = count; k-- > 0;) __builtin_memcpy(to + k * unit, from + k * unit, unit);
}
void orime_long_memset(char* to, char byte, size count, size unit) {
    for (size k = 0; k < count; ++k) __builtin_memset(to + k * unit, byte, unit);
}
void* orime_memcpy_chk(void* to, const void* from, size bytes, size) { return __builtin_memcpy(to, from, bytes); }
void* orime_memmove_chk(void* to, const void* from, size bytes, size) { return __builtin_memmove(to, from, bytes); }
void* orime_memset_chk(void* to, int byte, size bytes, size) { return __builtin_memset(to, byte, bytes); }
size orime_strlen(const char* text) {
    size length = 0;
    while (text[length] != 0) ++length;
    return length;
}
int orime_memcmp(const unsigned char* a, const unsigned char* b, size bytes) {
    for (size k = 0; k < bytes; ++k) if (a[k] != b[k]) return a[k] - b[k];
    return 0;
}

double orime_fetch_add(double* to, double x, int) { return __atomic_fetch_add(to, x, __ATOMIC_RELAXED); }
float orime_fetch_addf(float* to, float x, int) { return __atomic_fetch_add(to, x, __ATOMIC_RELAXED); }
double orime_add_fetch(double* to, double x) { return orime_fetch_add(to, x, 0) + x; }
float orime_add_fetchf(float* to, float x) { return orime_fetch_addf(to, x, 0) + x; }

int orime_abs(int x) { return x < 0 ? -x : x; }
long orime_labs(long x) { return x < 0 ? -x : x; }
long long orime_llabs(long long x) { return x < 0 ? -x : x; }
int orime_abs_i32(int x, bool) { return orime_abs(x); }
long orime_abs_i64(long x, bool) { return orime_labs(x); }
u32 orime_ctpop_i32(u32 x) { return count_ones(x); }
u64 orime_ctpop_i64(u64 x) { return count_ones(x); }
u32 orime_ctlz_i32(u32 x, bool) { return leading_zeros(x); }
u64 orime_ctlz_i64(u64 x, bool) { return leading_zeros(x); }
u32 orime_cttz_i32(u32 x, bool) { return count_ones(~x & (x - 1)); }
u64 orime_cttz_i64(u64 x, bool) { return count_ones(~x & (x - 1)); }
u32 orime_bswap_i32(u32 x) { return swapped_bytes(x); }
u64 orime_bswap_i64(u64 x) { return swapped_bytes(x); }
u32 orime_fshl_i32(u32 high, u32 low, u32 count) { return funnel_left(high, low, count); }
u64 orime_fshl_i64(u64 high, u64 low, u64 count) { return funnel_left(high, low, count); }
u32 orime_fshr_i32(u32 high, u32 low, u32 count) { return funnel_right(high, low, count); }
u64 orime_fshr_i64(u64 high, u64 low, u64 count) { return funnel_right(high, low, count); }

// Every float is a double, and each of these results is either exact or rounded once more.
bool orime_is_fpclass_f64(double x, int tests) { return is_in_class(x, tests, __DBL_MIN__); }
bool orime_is_fpclass_f32(float x, int tests) { return is_in_class(x, tests, __FLT_MIN__); }
double orime_fmin(double a, double b) { return least(a, b); }
float orime_fminf(float a, float b) { return is_nan(a) ? b : lesser(a, b); }
double orime_fmax(double a, double b) { return greatest(a, b); }
float orime_fmaxf(float a, float b) { return is_nan(a) ? b : greater(a, b); }
double orime_minnum_f64(double a, double b) { return orime_fmin(a, b); }
float orime_minnum_f32(float a, float b) { return orime_fminf(a, b); }
double orime_maxnum_f64(double a, double b) { return orime_fmax(a, b); }
float orime_maxnum_f32(float a, float b) { return orime_fmaxf(a, b); }
double orime_fdim(double a, double b) { return a <= b ? 0 : a - b; }
float orime_fdimf(float a, float b) { return a <= b ? 0 : a - b; }
long orime_lround(double x) { return static_cast<long>(__builtin_round(x)); }
long orime_lroundf(float x) { return static_cast<long>(__builtin_roundf(x)); }
long orime_llround(double x) { return orime_lround(x); }
long orime_llroundf(float x) { return orime_lroundf(x); }
long orime_lround_i64_f64(double x) { return orime_lround(x); }
long orime_lround_i64_f32(float x) { return orime_lroundf(x); }
long orime_llround_i64_f64(double x) { return orime_lround(x); }
long orime_llround_i64_f32(float x) { return orime_lroundf(x); }
long orime_lrint(double x) { return static_cast<long>(__builtin_rint(x)); }
long orime_lrintf(float x) { return static_cast<long>(__builtin_rintf(x)); }
long orime_llrint(double x) { return orime_lrint(x); }
long orime_llrintf(float x) { return orime_lrintf(x); }
long orime_lrint_i64_f64(double x) { return orime_lrint(x); }
long orime_lrint_i64_f32(float x) { return orime_lrintf(x); }
long orime_llrint_i64_f64(double x) { return orime_lrint(x); }
long orime_llrint_i64_f32(float x) { return orime_lrintf(x); }
double orime_ldexp(double x, int exponent) { return scaled(x, exponent); }
float orime_ldexpf(float x, int exponent) { return rounded(scaled(x, exponent)); }
double orime_scalbn(double x, int exponent) { return orime_ldexp(x, exponent); }
float orime_scalbnf(float x, int exponent) { return orime_ldexpf(x, exponent); }
double orime_ldexp_f64_i32(double x, int exponent) { return orime_ldexp(x, exponent); }
float orime_ldexp_f32_i32(float x, int exponent) { return orime_ldexpf(x, exponent); }
double orime_frexp(double x, int* exponent) { return fraction_of(x, *exponent); }
float orime_frexpf(float x, int* exponent) { return rounded(fraction_of(x, *exponent)); }
double orime_modf(double x, double* whole) {
    *whole = __builtin_trunc(x);
    return __builtin_copysign(is_infinite(x) ? 0 : x - *whole, x);
}
float orime_modff(float x, float* whole) {
    double wide = 0;
    const double rest = orime_modf(x, &wide);
    *whole = rounded(wide);
    return rounded(rest);
}
void orime_sincos(double x, double* sine, double* cosine) { *sine = __builtin_sin(x), *cosine = __builtin_cos(x); }
void orime_sincosf(float x, float* sine, float* cosine) { *sine = __builtin_sinf(x), *cosine = __builtin_cosf(x); }
double orime_asinh(double x) { return inverse_sinh(x); }
float orime_asinhf(float x) { return rounded(inverse_sinh(x)); }
double orime_acosh(double x) { return inverse_cosh(x); }
float orime_acoshf(float x) { return rounded(inverse_cosh(x)); }
double orime_atanh(double x) { return inverse_tanh(x); }
float orime_atanhf(float x) { return rounded(inverse_tanh(x)); }

complex orime_muldc3(double a, double b, double c, double d) { return joined(product(a, b, c, d)); }
complexf orime_mulsc3(float a, float b, float c, float d) { return rounded(product(a, b, c, d)); }
complex orime_divdc3(double a, double b, double c, double d) { return joined(quotient(a, b, c, d)); }
complexf orime_divsc3(float a, float b, float c, float d) {
    const double x = c;
    const double y = d;
    return rounded(recovered({(a * x + b * y) / (x * x + y * y), (b * x - a * y) / (x * x + y * y)}, a, b, c, d));
}
double orime_cabs(complex z) { return __builtin_hypot(__real__ z, __imag__ z); }
float orime_cabsf(complexf z) { return __builtin_hypotf(__real__ z, __imag__ z); }
double orime_carg(complex z) { return __builtin_atan2(__imag__ z, __real__ z); }
float orime_cargf(complexf z) { return __builtin_atan2f(__imag__ z, __real__ z); }
complex orime_cexp(complex z) { return joined(exponential(__real__ z, __imag__ z)); }
complexf orime_cexpf(complexf z) { return rounded(exponential(__real__ z, __imag__ z)); }
complex orime_clog(complex z) { return joined(logarithm(__real__ z, __imag__ z)); }
complexf orime_clogf(complexf z) { return rounded(logarithm(__real__ z, __imag__ z)); }
complex orime_csqrt(complex z) { return joined(root(__real__ z, __imag__ z)); }
complexf orime_csqrtf(complexf z) { return rounded(root(__real__ z, __imag__ z)); }

} // extern "C"
// clang-format on
