// Loops that several files run. A kernel on records is compiled for each kind of addressing, which takes seconds.
#include "support.hpp"

namespace layout_test {
namespace {

constexpr auto add_b = [](auto i, auto p) { p[i].a += p[i].b; };

template <class Quads>
void add_fields(Quads& quads, const orime::device& where) {
    orime::loop(quads.size()).named("add b").on(where).with(quads).run(add_b);
}

} // namespace

void add_b_to_a(std::span<quad> p, const orime::device& where) { add_fields(p, where); }
void add_b_to_a(orime::array<quad>& p, const orime::device& where) { add_fields(p, where); }
void add_b_to_a(orime::array<quad, orime::soa>& p, const orime::device& where) { add_fields(p, where); }

} // namespace layout_test
