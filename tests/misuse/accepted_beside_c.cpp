// Orime's headers after C's, whose macros and functions take some common names. It is compiled as gnu++20.
#include <complex.h>
#include <math.h>
#include <sys/select.h>
#if __has_include(<X11/Xlib.h>)
#include <X11/Xlib.h>
#endif

#include <orime/cg.hpp>
#include <orime/matrix_market.hpp>
#include <orime/orime.hpp>

using namespace orime;
using orime::select;

struct made {
    made() : mass(1), kind(0) {}
    double mass;
    int kind;
};
ORIME_RECORD(made, mass, kind);

double beside_c(std::vector<made>& data, const scalar<double>& size) {
    using orime::exp;
    loop(data.size()).with(data).run([](auto i, auto p) {
        p[i].mass = select(orime::isnan(p[i].mass), sqrt(2.0), exp(floor(abs(p[i].mass))) + fmod(p[i].mass, 2.0));
    });
    return sqrt(size).get() + __real__(2.0 * I) + select(0, nullptr, nullptr, nullptr, nullptr);
}
