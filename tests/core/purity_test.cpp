// A kernel that is not traced at each launch must be one that can see no variable, by whatever way.
#include "core/ir/purity.hpp"
#include "support.hpp"

#include <memory>

using namespace core_test;

namespace purity_test {

int global = 1;
thread_local int per_thread = 1;
int* const fixed_pointer = &global;
const auto on_heap = std::make_unique<int>(1);

[[gnu::noinline]] int read_global() { return global; }
[[gnu::noinline]] int pass_on() { return read_global(); }
[[gnu::noinline]] int give_one() { return 1; }
[[gnu::noinline]] int call(int (*function)()) { return function(); }
[[gnu::noinline, gnu::cold]] int seldom(int k) { return k + 1; }
int (*chosen)() = give_one;
int (*const table[])() = {give_one, read_global};

struct source {
    [[nodiscard]] virtual int value() const { return global; }
    virtual ~source() = default;
};
[[gnu::noinline]] int ask(const source& any) { return any.value(); }

template <class Function>
bool is_pure(Function function) {
    const auto pointer = +function;
    static_cast<void>(pointer(1));
    return orime::detail::ir::is_provably_pure(reinterpret_cast<const void*>(pointer));
}

TEST_CASE("no function that can see a variable is taken for pure") {
    CHECK(!is_pure([](int) { return global; }));
    CHECK(!is_pure([](int) { return global == 1000 ? 1 : 0; }));
    CHECK(!is_pure([](int) { return per_thread; }));
    CHECK(!is_pure([](int k) { return give_one() + (k == 7 ? seldom(k) : k == 9 ? seldom(global) : 0) + give_one(); }));
    CHECK(!is_pure([](int) { return *fixed_pointer; }));
    CHECK(!is_pure([](int) { return *on_heap; }));
    CHECK(!is_pure([](int) { return pass_on(); }));
    CHECK(!is_pure([](int) { return call(read_global); }));
    CHECK(!is_pure([](int) { return chosen(); }));
    CHECK(!is_pure([](int k) { return table[k](); }));
    CHECK(!is_pure([](int) { return ask(source()); }));
    CHECK(!is_pure([](int) { return std::getenv("HOME") != nullptr; }));
    CHECK(!is_pure([](int k) { return k == 0 ? chosen = read_global, global = k : k; }));
#if defined(__x86_64__) && defined(__OPTIMIZE__) && defined(__PIC__) && !defined(__SANITIZE_ADDRESS__)
    CHECK(is_pure([](int k) { return give_one() + 3 * k; }));
#endif
}

TEST_CASE("a kernel sees a variable that a function of its own reads") {
    integers x(1);
    for (const int value : {1, 1, 1, 2}) {
        global = per_thread = value;
        orime::loop(1).with(x).run([](auto i, auto out) { out[i] += pass_on(); });
        orime::loop(1).with(x).run([](auto i, auto out) { out[i] += per_thread; });
    }
    CHECK(x[0] == 10);
}

} // namespace purity_test
