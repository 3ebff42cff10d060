// Written by scripts/derive-coefficients: change that, not this. Polynomials begin with their constant term.
#pragma once

#include <cstdint>

namespace orime::detail::maths {

template <class T>
struct coefficients;

template <>
struct coefficients<float> {
    // Each of these is the sum of its pieces.
    static constexpr float ln2[] = {0x1.62e43p-1F, -0x1.05c61p-29F};
    static constexpr float log2_e[] = {0x1.715476p+0F, 0x1.4ae0cp-26F};
    static constexpr float log10_e[] = {0x1.bcb7b2p-2F, -0x1.5b235ep-27F};
    static constexpr float twelfth[] = {0x1.555556p-4F, -0x1.555556p-29F};
    static constexpr float half_pi[] = {0x1.921fb6p+0F, -0x1.777a5cp-25F, -0x1.ee59dap-50F};

    static constexpr float two_over_pi = 0x1.45f306p-1F;
    static constexpr float sqrt_half = 0x1.6a09e6p-1F;
    static constexpr float cbrt_two = 0x1.428a3p+0F;
    static constexpr float cbrt_half = 0x1.965feap-1F;

    /// The bits of 1 / (2 pi), after 23 zeros.
    static constexpr std::uint32_t turns_per_radian[] = {0x00000051, 0x7cc1b727, 0x220a94fe, 0x13abe8fa,
                                                         0x9a6ee06d, 0xb14acc9e, 0x21c820ff};

    /// exp(r) = 1 + r + r^2 P(r), to 28.2 bits.
    static constexpr float exp[] = {0x1.fffffcp-2F, 0x1.55549p-3F, 0x1.5558ap-5F, 0x1.123ab2p-7F, 0x1.6a5fcap-10F};
    /// exp(r) = 1 + r + r^2 / 2 + r^3 P(r), to 31.0 bits.
    static constexpr float expm1[] = {0x1.555554p-3F, 0x1.5554f2p-5F, 0x1.11130cp-7F, 0x1.6d4122p-10F, 0x1.9dfe6ap-13F};
    /// sinh(r) = r + r^3 P(r^2), to 34.1 bits.
    static constexpr float sinh[] = {0x1.555556p-3F, 0x1.110fep-7F, 0x1.a293c8p-13F};
    /// cosh(r) = 1 + r^2 P(r^2), to 33.2 bits.
    static constexpr float cosh[] = {0x1p-1F, 0x1.5554e4p-5F, 0x1.6d5156p-10F};
    /// 2 atanh(u / 2) = u + u^3 P(u^2), to 30.2 bits.
    static constexpr float log[] = {0x1.55557ap-4F, 0x1.995ed8p-7F, 0x1.31e044p-9F};
    /// 2 atanh(u / 2) = u + u^3 / 12 + u^5 P(u^2), to 36.8 bits.
    static constexpr float long_log[] = {0x1.999ap-7F, 0x1.24528p-9F, 0x1.dfa116p-12F};
    /// sin(r) = r + r^3 P(r^2), to 32.2 bits.
    static constexpr float sin[] = {-0x1.555556p-3F, 0x1.111164p-7F, -0x1.a0483cp-13F, 0x1.77cd2p-19F};
    /// cos(r) = 1 - r^2 / 2 + r^4 P(r^2), to 32.9 bits.
    static constexpr float cos[] = {0x1.55554ap-5F, -0x1.6c0c22p-10F, 0x1.99e526p-16F};
    /// atan(q) = q + q^3 P(q^2), to 27.5 bits.
    static constexpr float atan[] = {-0x1.555512p-2F, 0x1.997b18p-3F, -0x1.224b2cp-3F, 0x1.a00e6ap-4F, -0x1.a42508p-5F};
    /// erf(x) = x + x P(x^2), to 29.2 bits.
    static constexpr float erf[] = {0x1.06eba8p-3F,  -0x1.81273ap-2F, 0x1.ce2adep-4F,
                                    -0x1.b7a9aap-6F, 0x1.4f32bep-8F,  -0x1.61f9a8p-11F};
    /// exp(-a^2) / erfc(a) = 1 + 3 a / 2 + a P(a) / Q(a), to 27.0 bits.
    static constexpr float erfc[] = {-0x1.7c8a12p-2F, -0x1.7d75c4p-3F, -0x1.04ba9ap-10F, 0x1.e58426p-6F, 0x1.22994p-7F};
    static constexpr float erfc_denominator[] = {0x1p+0F, 0x1.3c8844p+0F, 0x1.757a0ep-1F, 0x1.d33e2ep-3F,
                                                 0x1.0aabbep-5F};
    /// 1 / cbrt(1 + f) = P(f), as a first guess, to 17.4 bits.
    static constexpr float cbrt[] = {0x1.00004p+0F,   -0x1.55424ep-2F, 0x1.c5da1cp-3F,
                                     -0x1.681834p-3F, 0x1.487bccp-3F,  -0x1.ba5236p-4F};
};

template <>
struct coefficients<double> {
    // Each of these is the sum of its pieces.
    static constexpr double ln2[] = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
    static constexpr double log2_e[] = {0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56};
    static constexpr double log10_e[] = {0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57};
    static constexpr double twelfth[] = {0x1.5555555555555p-4, 0x1.5555555555555p-58};
    static constexpr double half_pi[] = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110};

    static constexpr double two_over_pi = 0x1.45f306dc9c883p-1;
    static constexpr double sqrt_half = 0x1.6a09e667f3bcdp-1;
    static constexpr double cbrt_two = 0x1.428a2f98d728bp+0;
    static constexpr double cbrt_half = 0x1.965fea53d6e3dp-1;

    /// The bits of 1 / (2 pi), after 52 zeros.
    static constexpr std::uint64_t turns_per_radian[] = {
        0x000000000000028b, 0xe60db9391054a7f0, 0x9d5f47d4d377036d, 0x8a5664f10e4107f9, 0x458eaf7aef1586dc,
        0x91b8e909374b8019, 0x24bba827464873f8, 0x77ac72c4a69cfba2, 0x08d7d4baed1213a6, 0x71c09ad17df904e6,
        0x4758e60d4ce7d272, 0x117e2ef7e4a0ec7f, 0xe25fff7816603fbc, 0xbc462d6829b47db4, 0xd9fb3c9f2c26dd3d,
        0x18fd9a797fa8b5d4, 0x9eeb1faf97c5ecf4, 0x1ce7de294a4ba9af, 0xed7ec47e35742158};

    /// exp(r) = 1 + r + r^2 P(r), to 57.9 bits.
    static constexpr double exp[] = {0x1.000000000000ap-1,  0x1.55555555555p-3,    0x1.55555555506a4p-5,
                                     0x1.1111111126374p-7,  0x1.6c16c1847ecc5p-10, 0x1.a01a01328346ep-13,
                                     0x1.a0199945cc60fp-16, 0x1.71df1335e99a9p-19, 0x1.28ae16b5bf45ap-22,
                                     0x1.ad9bf9e7a69d4p-26};
    /// exp(r) = 1 + r + r^2 / 2 + r^3 P(r), to 61.5 bits.
    static constexpr double expm1[] = {0x1.5555555555559p-3,  0x1.555555555554ep-5,  0x1.111111110f655p-7,
                                       0x1.6c16c16c1a3b1p-10, 0x1.a01a01b0036d3p-13, 0x1.a01a01905dbaap-16,
                                       0x1.71ddf80f88bd9p-19, 0x1.27e50e571d5f6p-22, 0x1.af5f2c41304bdp-26,
                                       0x1.1f219e4e74e25p-29};
    /// sinh(r) = r + r^3 P(r^2), to 61.7 bits.
    static constexpr double sinh[] = {0x1.5555555555559p-3, 0x1.111111110f651p-7, 0x1.a01a01b005d08p-13,
                                      0x1.71ddf80863f0bp-19, 0x1.af5f39db651fp-26};
    /// cosh(r) = 1 + r^2 P(r^2), to 58.0 bits.
    static constexpr double cosh[] = {0x1.000000000000cp-1, 0x1.555555554fdf9p-5, 0x1.6c16c1860b866p-10,
                                      0x1.a01995abac413p-16, 0x1.28b106ad0ecb8p-22};
    /// 2 atanh(u / 2) = u + u^3 P(u^2), to 59.5 bits.
    static constexpr double log[] = {0x1.5555555555592p-4,  0x1.999999997ff45p-7,  0x1.24924941de2adp-9,
                                     0x1.c71c5216f3293p-12, 0x1.74663c6cfc494p-14, 0x1.39a1f41392c7cp-16,
                                     0x1.2f035c8d1d21dp-18};
    /// 2 atanh(u / 2) = u + u^3 / 12 + u^5 P(u^2), to 66.3 bits.
    static constexpr double long_log[] = {0x1.9999999999b31p-7,  0x1.2492492457baap-9,  0x1.c71c722d8a798p-12,
                                          0x1.745ce9d763741p-14, 0x1.3b1eee27ec666p-16, 0x1.0f7fb8f7ff0fcp-18,
                                          0x1.0e446cc98043dp-20};
    /// sin(r) = r + r^3 P(r^2), to 62.9 bits.
    static constexpr double sin[] = {-0x1.5555555555555p-3, 0x1.111111111108ap-7,   -0x1.a01a01a0069dap-13,
                                     0x1.71de3a3fc87acp-19, -0x1.ae643cdad2da2p-26, 0x1.611464d1a638cp-33,
                                     -0x1.a53d93ab09f35p-41};
    /// cos(r) = 1 - r^2 / 2 + r^4 P(r^2), to 63.9 bits.
    static constexpr double cos[] = {0x1.555555555554bp-5,   -0x1.6c16c16c1501ap-10, 0x1.a01a019c8fdebp-16,
                                     -0x1.27e4f7f22d16fp-22, 0x1.1ee9dc40210acp-29,  -0x1.8fa6c0b7b4b31p-37};
    /// atan(q) = q + q^3 P(q^2), to 62.0 bits.
    static constexpr double atan[] = {-0x1.5555555555552p-2, 0x1.99999999990dbp-3,  -0x1.2492492453877p-3,
                                      0x1.c71c71aafb83ap-4,  -0x1.745d13905f323p-4, 0x1.3b1360bef136dp-4,
                                      -0x1.110c7197ecc17p-4, 0x1.e182dbb7987c7p-5,  -0x1.ac72b6bf70da2p-5,
                                      0x1.77fc041faab0fp-5,  -0x1.301c568928819p-5, 0x1.83a4f913b91p-6,
                                      -0x1.1236397d8304dp-7};
    /// erf(x) = x + x P(x^2), to 56.3 bits.
    static constexpr double erf[] = {0x1.06eba8214db69p-3,   -0x1.812746b0379ffp-2,  0x1.ce2f21a0436e1p-4,
                                     -0x1.b82ce312a5f8cp-6,  0x1.565bcd0f2a3c4p-8,   -0x1.c02db340503b2p-11,
                                     0x1.f9a2ece2fafap-14,   -0x1.f4ca3e17c69cbp-17, 0x1.b93fd63ef24a6p-20,
                                     -0x1.57836eb314a1ap-23, 0x1.90ac51d798e52p-27};
    /// exp(-a^2) / erfc(a) = 1 + 3 a / 2 + a P(a) / Q(a), to 58.1 bits.
    static constexpr double erfc[] = {-0x1.7c8a2bef59248p-2, -0x1.317d921b0fe79p-1, -0x1.c0326074fa561p-2,
                                      -0x1.57b16688731aap-3, -0x1.2089c74edf1eep-6, 0x1.0f1d815f99b15p-6,
                                      0x1.58ab10afe7638p-7,  0x1.acdb8b08f8afbp-9,  0x1.475864205013cp-11,
                                      0x1.2b7f8aff67b0ap-14, 0x1.0528f73037b82p-18};
    static constexpr double erfc_denominator[] = {0x1p+0,
                                                  0x1.2ba04611d297ap+1,
                                                  0x1.5bb4bbf16ea5cp+1,
                                                  0x1.0277b8ad080fep+1,
                                                  0x1.0e0b617881906p+0,
                                                  0x1.9c7984c962024p-2,
                                                  0x1.d1c5def4fa3b9p-4,
                                                  0x1.806d0655b0ba9p-6,
                                                  0x1.bd950bd9323b5p-9,
                                                  0x1.49c996a306eb1p-12,
                                                  0x1.df461c31d45e1p-17};
    /// 1 / cbrt(1 + f) = P(f), as a first guess, to 17.4 bits.
    static constexpr double cbrt[] = {0x1.00004045d975bp+0,  -0x1.55424ff8ea2eep-2, 0x1.c5d9bcf6c43bep-3,
                                      -0x1.681779ce74a62p-3, 0x1.487f0f7510189p-3,  -0x1.ba606f2ddcap-4};
};

} // namespace orime::detail::maths
