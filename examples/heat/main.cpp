// The heat equation by finite elements, in implicit steps that grow. The matrix is assembled on the device, and stays
// there. `example_heat SIDE` chooses the size of the mesh.
#include "mesh.hpp"

#include <orime/cg.hpp>
#include <orime/orime.hpp>

#include <iostream>
#include <numbers>
#include <string>

int main(int argc, char** argv) {
    constexpr double pi = std::numbers::pi;
    const triangle_mesh mesh{argc > 1 ? std::stoi(argv[1]) : 200};
    const int n = mesh.side * mesh.side;

    // Each row has its diagonal first. The solver takes columns in any order.
    orime::array<int> row_start(n + 1);
    const orime::scalar<int> entries = orime::loop(n + 1).exclusive_scan(row_start, [&](int i) {
        int length = 1;
        for (int k = 0; k < triangle_mesh::neighbours; ++k) length += mesh.neighbour(i, k) >= 0 ? 1 : 0;
        return i < n ? length : 0;
    });
    orime::array<int> column(entries.get());
    orime::array<double> value(column.size());

    // Each row gathers from its own triangles, so no two iterations write to one place. The matrix is M + dt K.
    const auto assemble = [&](double dt) {
        orime::loop(n).run([&](int i) {
            double diagonal = mesh.mass(i);
            int next = row_start[i] + 1;
            for (int k = 0; k < triangle_mesh::neighbours; ++k) {
                const double entry = dt * mesh.stiffness(i, k);
                diagonal -= entry;
                if (mesh.neighbour(i, k) < 0) continue;
                column[next] = mesh.neighbour(i, k);
                value[next++] = entry;
            }
            column[row_start[i]] = i;
            value[row_start[i]] = diagonal;
        });
    };

    const auto first_mode = [&](int i) {
        return std::sin(pi * mesh.position(i).x) * std::sin(pi * mesh.position(i).y);
    };
    orime::array<double> u(n), b(n);
    orime::loop(n).run([&](int i) { u[i] = first_mode(i); });

    double dt = 0.001, amplitude = 1;
    assemble(dt);
    orime::cg_solver solver(orime::csr_view(row_start, column, value),
                            {.preconditioner = orime::preconditioner::multigrid});
    for (int step = 1; step <= 5; ++step) {
        if (step > 1) {
            assemble(dt *= 2);
            solver.update(value);
        }
        orime::loop(n).run([&](int i) { b[i] = mesh.mass(i) * u[i]; });
        const orime::cg_result result = solver.solve(b, u);
        std::cout << "step " << step << ": " << result.iterations << " iterations\n";
        if (!result.converged()) return 1;
        amplitude /= 1 + 2 * pi * pi * dt; // This is what the step does to the mode, were the mesh infinitely fine.
    }

    const double error = orime::loop(n).max([&](int i) { return std::abs(u[i] - amplitude * first_mode(i)); }).get();
    std::cout << orime::device().name() << ": the largest error is " << error << '\n';
    return error < 2.0 / n ? 0 : 1;
}
