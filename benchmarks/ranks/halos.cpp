// halos_benchmark grid|mesh SIDE RANKS...: prints the largest block, halo and number of messages of Orime's partitions,
// as JSON for ranks.py. One process works them out, so they can be for more ranks than the machine has.
#include "../multigrid/finite_elements.hpp"
#include "distributed/grid_blocks.hpp"

#include <orime/mpi.hpp>

#include <fmt/format.h>
#include <metis.h>

#include <numeric>
#include <random>
#include <set>

namespace yardsticks {
namespace {

struct load {
    std::int64_t points = 0, halo = 0, messages = 0;

    void include(const load& other) {
        *this = {std::max(points, other.points), std::max(halo, other.halo), std::max(messages, other.messages)};
    }
    [[nodiscard]] std::string json() const {
        return fmt::format(R"({{"points": {}, "halo": {}, "messages": {}}})", points, halo, messages);
    }
};

/// A 7-point stencil reads only the faces.
void print_grid(std::int64_t side, int ranks) {
    const orime::detail::grid_blocks grid(std::array{side, side, side}, {}, ranks);
    const std::set<int> face_directions{1, 2, 3, 6, 9, 18};
    load faces, all;
    for (int rank = 0; rank < ranks; ++rank) {
        load own_faces{volume_of(grid.points_of(rank))}, own_all = own_faces;
        for (const auto& part : grid.halo_of(rank)) {
            for (load* sum : {&own_all, &own_faces}) {
                if (sum == &own_faces && !face_directions.contains(part.direction)) continue;
                sum->halo += volume_of(part.ghosts);
                ++sum->messages;
            }
        }
        faces.include(own_faces);
        all.include(own_all);
    }
    fmt::print("{{\"ranks\": {}, \"faces\": {}, \"all\": {}}}\n", ranks, faces.json(), all.json());
}

/// The graph of a mesh of tetrahedra, with its nodes in random order.
struct shuffled_mesh {
    explicit shuffled_mesh(int side) {
        const auto a = heated_cube(side).a;
        std::vector<idx_t> old(static_cast<std::size_t>(a.rows)), number(old.size());
        std::iota(old.begin(), old.end(), 0);
        std::mt19937 random(1);
        std::ranges::shuffle(old, random);
        for (std::size_t i = 0; i < old.size(); ++i) number[old[i]] = static_cast<idx_t>(i);
        for (const idx_t row : old) {
            for (int k = a.start[row]; k < a.start[row + 1]; ++k)
                if (a.column[k] != row) column.push_back(number[a.column[k]]);
            start.push_back(static_cast<idx_t>(column.size()));
        }
    }

    [[nodiscard]] load load_of(const std::vector<idx_t>& owner, int ranks) const {
        std::vector<std::set<idx_t>> ghosts(ranks), neighbours(ranks);
        std::vector<std::int64_t> points(ranks);
        for (std::size_t i = 0; i < owner.size(); ++i) {
            ++points[owner[i]];
            for (idx_t k = start[i]; k < start[i + 1]; ++k) {
                if (owner[column[k]] == owner[i]) continue;
                ghosts[owner[i]].insert(column[k]);
                neighbours[owner[i]].insert(owner[column[k]]);
            }
        }
        load most;
        for (int rank = 0; rank < ranks; ++rank)
            most.include({points[rank], std::ssize(ghosts[rank]), std::ssize(neighbours[rank])});
        return most;
    }

    std::vector<idx_t> start{0}, column;
};

void print_mesh(int side, std::span<const int> counts) {
    shuffled_mesh mesh(side);
    auto nodes = static_cast<idx_t>(mesh.start.size() - 1);
    const std::vector<std::int64_t> numbers =
        orime::mpi::number_by_graph({orime::mpi::communicator(), nodes}, mesh.start, mesh.column);
    for (idx_t ranks : counts) {
        const std::vector<std::int64_t> cuts = orime::detail::even_cuts(nodes, ranks);
        std::vector<idx_t> by_rows(numbers.size()), by_graph(numbers.size()), by_metis(numbers.size());
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            by_rows[i] = static_cast<idx_t>(orime::detail::owner_of(cuts, static_cast<std::int64_t>(i)));
            by_graph[i] = static_cast<idx_t>(orime::detail::owner_of(cuts, numbers[i]));
        }
        idx_t constraints = 1, cut = 0;
        METIS_PartGraphKway(&nodes, &constraints, mesh.start.data(), mesh.column.data(), nullptr, nullptr, nullptr,
                            &ranks, nullptr, nullptr, nullptr, &cut, by_metis.data());
        fmt::print("{{\"ranks\": {}, \"rows\": {}, \"graph\": {}, \"metis\": {}}}\n", ranks,
                   mesh.load_of(by_rows, ranks).json(), mesh.load_of(by_graph, ranks).json(),
                   mesh.load_of(by_metis, ranks).json());
    }
}

} // namespace
} // namespace yardsticks

int main(int argc, char** argv) try {
    if (argc < 4) throw std::runtime_error("usage: halos_benchmark grid|mesh SIDE RANKS...");
    std::vector<int> counts;
    for (int k = 3; k < argc; ++k) counts.push_back(std::stoi(argv[k]));
    if (std::string_view(argv[1]) == "mesh")
        yardsticks::print_mesh(std::stoi(argv[2]), counts);
    else
        for (const int ranks : counts) yardsticks::print_grid(std::stoi(argv[2]), ranks);
} catch (const std::exception& failure) {
    fmt::print(stderr, "{}\n", failure.what());
    return 1;
}
