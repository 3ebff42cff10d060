// The remedies that the errors of refused.cpp name. This must compile with the same command.
#include <orime/orime.hpp>

double remedies(std::vector<double>& data, orime::scalar<bool>& done, double factor) {
    const auto result = orime::loop(data.size()).with(data, factor).sum([](auto i, auto x, auto a) {
        auto& element = x[i];
        auto s = orime::local(i, 0.0);
        orime::when(((i > 0) & (i < 5)) | (element > 0), [&] { s += orime::cast<float>(i); });
        orime::repeat_while([&] { return element > 1; }, [&] { element /= 2; });
        for (auto k : orime::range(0, i)) s += k * a;
        return orime::select(s > 0, orime::sqrt(s), orime::min(orime::abs(s), element));
    });
    return done.get() ? 0 : result.get();
}
