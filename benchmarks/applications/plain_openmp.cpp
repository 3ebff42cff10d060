#include "../../examples/flow/euler.hpp"
#include "../../examples/molecules/lennard_jones.hpp"
#include "twins.hpp"

#include <memory>
#include <numeric>

namespace applications {
namespace {

struct plain_flow {
    using gas = flow::gas;
    static constexpr int ghosts = flow::ghosts;

    explicit plain_flow(int side) : n(side), width(side + 2 * ghosts), cells(width * width), fluxes(cells.size()) {
        for (int j = 0; j < n; ++j)
            for (int i = 0; i < n; ++i)
                cells[(j + ghosts) * width + i + ghosts] = flow::four_shocks((i + 0.5) / n, (j + 0.5) / n);
    }

    // Without flatten, g++ leaves calls in the loop over the faces.
    template <bool AlongX>
    [[gnu::flatten]] static void find_fluxes(const gas* __restrict row, gas* __restrict out, int count, int width,
                                             double ratio) {
        const int next = AlongX ? 1 : width;
#pragma omp simd
        for (int i = 0; i < count; ++i)
            out[i] = flow::face_flux<AlongX>(row[i - 2 * next], row[i - next], row[i], row[i + next], ratio);
    }

    template <bool AlongX>
    void sweep(double ratio) {
        const int next = AlongX ? 1 : width;
#pragma omp parallel
        {
#pragma omp for
            for (int line = ghosts; line < ghosts + n; ++line) {
                gas* first = &cells[AlongX ? line * width : line];
                for (int ghost = 0; ghost < ghosts; ++ghost) {
                    first[ghost * next] = first[ghosts * next];
                    first[(ghosts + n + ghost) * next] = first[(ghosts + n - 1) * next];
                }
            }
#pragma omp for
            for (int j = ghosts; j < ghosts + n + (AlongX ? 0 : 1); ++j)
                find_fluxes<AlongX>(&cells[j * width + ghosts], &fluxes[j * width + ghosts], n + (AlongX ? 1 : 0),
                                    width, ratio);
#pragma omp for
            for (int j = ghosts; j < ghosts + n; ++j)
                for (int at = j * width + ghosts; at < j * width + ghosts + n; ++at)
                    cells[at] = cells[at] + ratio * (fluxes[at] - fluxes[at + next]);
        }
    }

    void step() {
        double fastest = 0;
#pragma omp parallel for reduction(max : fastest)
        for (int j = ghosts; j < ghosts + n; ++j)
#pragma omp simd reduction(max : fastest)
            for (int i = ghosts; i < ghosts + n; ++i) {
                const double own = flow::fastest_wave(cells[j * width + i]);
                fastest = own > fastest ? own : fastest;
            }
        sweep<true>(flow::courant_number / fastest);
        sweep<false>(flow::courant_number / fastest);
    }

    [[nodiscard]] harness::fingerprint result() const {
        harness::fingerprint mass;
        for (int j = ghosts; j < ghosts + n; ++j)
            for (int i = ghosts; i < ghosts + n; ++i) mass.magnitude += cells[j * width + i].density;
        return mass;
    }

    int n, width;
    std::vector<gas> cells, fluxes;
};

struct plain_molecules {
    using atom = molecules::atom;

    explicit plain_molecules(int unit_cells)
        : box(molecules::box_for(unit_cells)), atoms(molecules::hot_crystal(unit_cells)), spare(atoms.size()),
          order(atoms.size()), start(box.cells * box.cells * box.cells + 1), count(static_cast<int>(atoms.size())) {
        make_lists();
        find_forces();
    }

    void make_lists() {
#pragma omp parallel for
        for (int i = 0; i < count; ++i) box.place(atoms[i]);
        std::ranges::fill(start, 0);
        for (const atom& own : atoms) ++start[own.cell + 1];
        std::partial_sum(start.begin(), start.end(), start.begin());
        std::vector<int> next = start;
        for (int i = 0; i < count; ++i) order[next[atoms[i].cell]++] = i;
#pragma omp parallel for
        for (int i = 0; i < count; ++i) spare[i] = atoms[order[i]];
        atoms.swap(spare);
        travelled = 0;
    }

    void find_forces() {
        double sum = 0;
#pragma omp parallel for reduction(+ : sum)
        for (int i = 0; i < count; ++i) sum += box.find_force(atoms, start, i);
        potential = sum;
    }

    void step() {
        double fastest = 0;
#pragma omp parallel for reduction(max : fastest)
        for (int i = 0; i < count; ++i) {
            kick(atoms[i]);
            drift(atoms[i]);
            fastest = std::max(fastest, squared_speed(atoms[i]));
        }
        travelled += molecules::dt * std::sqrt(fastest);
        if (2 * travelled > molecules::skin) make_lists();
        find_forces();
#pragma omp parallel for
        for (int i = 0; i < count; ++i) kick(atoms[i]);
    }

    [[nodiscard]] harness::fingerprint result() const { return {0, potential / count}; }

    molecules::box box;
    std::vector<atom> atoms, spare;
    std::vector<int> order, start;
    int count;
    double potential = 0, travelled = 0;
};

template <class Application>
harness::contender stepping(int size) {
    const auto own = std::make_shared<Application>(size);
    return {harness::repeated([=] { own->step(); }), [=] { return own->result(); }};
}

} // namespace

harness::contender flow_in_openmp(int cells) { return stepping<plain_flow>(cells); }
harness::contender molecules_in_openmp(int unit_cells) { return stepping<plain_molecules>(unit_cells); }

} // namespace applications
