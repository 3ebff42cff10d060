// Includes the parts of Boost.Hana that records use. Two of its template parameters have the names of macros in
// <complex.h> and <X11/Xlib.h>, so those are hidden meanwhile.
#pragma once

#pragma push_macro("I")
#pragma push_macro("Bool")
#undef I
#undef Bool

#include <boost/hana/accessors.hpp>
#include <boost/hana/at.hpp>
#include <boost/hana/length.hpp>
#include <boost/hana/pair.hpp>
#include <boost/hana/string.hpp>
#include <boost/hana/tuple.hpp>

#pragma pop_macro("Bool")
#pragma pop_macro("I")
