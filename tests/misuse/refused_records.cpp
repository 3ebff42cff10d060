// As refused.cpp, for records and layouts.
#include <orime/orime.hpp>

#include <string>

struct three {
    double a, b, c;
};
// error: is left out
ORIME_RECORD(three, a, b);

struct hidden_in_padding {
    char a, b;
    double c;
};
// error: is left out
ORIME_RECORD(hidden_in_padding, a, c);

struct constructed {
    constructed() : a(1), b(2), c(3) {}
    double a, b, c;
};
// error: is left out
ORIME_RECORD(constructed, a, c);

struct constructed_with_padding {
    constructed_with_padding() : a(1), b(2), c(3) {}
    double a;
    int b, c;
};
// error: names
ORIME_RECORD(constructed_with_padding, a, b);

struct shuffled {
    double a, b;
};
// error: in the order of their declaration
ORIME_RECORD(shuffled, b, a);

#pragma pack(push, 1)
struct packed {
    double a;
    char b;
};
#pragma pack(pop)
// error: devices need aligned fields
ORIME_RECORD(packed, a, b);

struct linked {
    double* next;
};
// error: the field next cannot go to a device
ORIME_RECORD(linked, next);

struct labelled {
    std::string name;
};
// error: the field name cannot go to a device
ORIME_RECORD(labelled, name);

struct unlisted {
    double a;
};
struct outer {
    unlisted inner;
};
// error: the field inner cannot go to a device
ORIME_RECORD(outer, inner);

// error: a struct that ORIME_RECORD has listed
void unknown(orime::array<unlisted>& a) {
    orime::loop(1).with(a).run([](auto, auto) {});
}

struct huge {
    char bytes[513];
};
ORIME_RECORD(huge, bytes);
// error: at most 512 numbers
orime::array<huge> too_large(1);

struct point {
    double x, v[2];
};
ORIME_RECORD(point, x, v);
struct owner {
    std::vector<double> values;
};
ORIME_RECORD(owner, values);

// error: cannot be an element
orime::array<owner> owners(1);
// error: names each dimension once
orime::order<0, 0> repeated;
// error: no layout for an array of this rank
orime::array<point, orime::order<1, 0>> flat(1);

void misuse(std::vector<point>& points, const std::vector<point>& constant) {
    const auto each = orime::loop(points.size()).with(points);

    // error: orime::load
    each.run([](auto i, auto p) { [[maybe_unused]] point copy = p[i]; });
    // error: declare it with auto
    each.run([](auto i, auto p) { [[maybe_unused]] point copy = orime::load(p[i]); });
    // error: this value is const
    each.run([](auto i, auto p) {
        auto copy = orime::load(p[i]);
        copy.v[i] = 0;
    });
    // error: bind it with auto&
    each.run([](auto i, auto p) {
        auto copy = orime::load(p[i]);
        auto v = copy.v;
        v[0] = 1;
    });
    // error: this value is const
    orime::loop(1).with(constant).run([](auto i, auto p) { p[i].x = 0; });
    // error: return the field to compare
    each.reduce(orime::op::argmin, [](auto i, auto p) { return p[i]; });
    // error: no layout for memory of this rank
    orime::copy(points, orime::order<1, 0>{});
    // error: may not own its ranges
    orime::copyin(owner{});
    // error: may not own its ranges
    static_cast<void>(orime::loop(1).with(owner{}));
}
