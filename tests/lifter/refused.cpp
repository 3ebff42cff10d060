// Each kernel here must stop the build. A comment gives a part of the message for its line.
#include <orime/orime.hpp>

#include <array>
#include <cmath>
#include <cstdio>
#include <functional>
#include <iostream>
#include <vector>

struct shape {
    virtual ~shape() = default;
    [[nodiscard]] virtual double area() const = 0;
};

double invisible(double x);
thread_local double per_thread = 1;

int factorial(int k) { return k < 2 ? 1 : k * factorial(k - 1); }

double inner(double x) {
    return invisible(x); // refused: name its file in orime_kernel_sources
}
double outer(double x) {
    return inner(x) + 1; // noted: in inner, which is called here
}

void kernels(int n, std::vector<double>& x, const shape& any, const std::vector<double*>& rows,
             double (*function)(double), std::FILE* log) {
    const auto each = orime::loop(n);
    each.run([&](int i) { std::exit(i); }); // refused: use assert or abort
    double total = 0;
    std::array<double, 3> copied{};
    std::vector<std::vector<double>> nested;
    std::vector<short> narrow;
    const std::vector<bool> flags;
    each.run([&](int i) { x[i] = factorial(i); });                            // refused: which is recursive
    each.run([&](int i) { x[i] = std::tgamma(x[i]); });                       // refused: has no such function
    each.run([&](int i) { x[i] = flags[i] ? 1 : 0; });                        // refused: std::uint8_t
    each.run([&](int i) { x[i] = outer(x[i]); });                             // noted: in outer, which is called here
    each.run([&](int i) { x[i] = std::vector<double>(3, 1.0)[i % 3]; });      // refused: allocate memory
    each.run([&](int i) { x.at(i) = 1; });                                    // refused: throw an exception
    each.run([&](int i) { x[i] = any.area(); });                              // refused: call a virtual function
    each.run([&](int i) { x[i] = function(x[i]); });                          // refused: a function pointer
    each.run([&](int i) { x[i] = static_cast<double>(x[i] * 1.1L); });        // refused: long double
    each.run([&](int i) { asm("" : "+m"(x[i])); });                           // refused: assembly
    each.run([&](int i) { x[i] = rows[i][0]; });                              // refused: an element of "rows"
    each.run([&](int i) { x[i] = nested[i][0]; });                            // refused: an element of "nested"
    each.run([&](int i) { total += x[i]; });                                  // refused: change "total"
    each.run([&](int i) { x[i] = per_thread; });                              // refused: thread_local
    each.run([&](int i) { std::cout << i; });                                 // refused: use printf
    each.run([&](int i) { std::fprintf(log, "%d", i); });                     // refused: write to a file
    each.run(orime::firstprivate([&](int i) mutable { total += x[i]; }));     // refused: change "total"
    each.run([&](int i) { x[i] = std::rand(); });                             // refused: orime::uniform
    each.run([&](int i) { std::printf("%p", static_cast<void*>(&x[i])); });   // refused: print this value with %p
    each.run([&](int i) { __atomic_fetch_add(&narrow[i], 1, 0); });           // refused: 32 or 64 bits
    each.run([&x, copied](int i) { const_cast<double&>(copied[i]) = x[i]; }); // refused: change "copied"
    each.run([&](int i) {
        struct {
            double* out;
            double kept[4];
        } own{x.data(), {}};
        own.kept[i % 4] = i;
        own.out[i] = own.kept[i % 3]; // refused: declare the array apart from the pointer
    });
    each.run([&](int i) {
        int k = 0;
        if (x[i] > 0) goto inside;
        for (; k < n; ++k) {
            x[i] *= 2;
        inside:
            x[i] += k; // anywhere: jump into the middle of a loop
        }
    });
    each.gangs(8).run([&](orime::gang g, int t) {
        double sum = 0;
        g.each([&](int lane) { sum += lane; }); // refused: change "sum" inside each()
        x[t] = sum;
    });
}
