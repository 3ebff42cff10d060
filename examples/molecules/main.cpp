// example_molecules [STEPS [UNIT_CELLS [PICTURE.pgm]]]: melts a crystal, and checks its energy.
#include "../picture.hpp"
#include "simulation.hpp"

#include <iomanip>
#include <iostream>

namespace {

using molecules::atom;

/// Try orime::aos, orime::soa or orime::aosoa<8>. The results do not change.
using layout = orime::automatic;

/// Sums over all pairs, with no lists.
double energy_of_all_pairs(std::span<const atom> atoms, double side) {
    const auto nearest = [&](double distance) { return distance - side * std::round(distance / side); };
    double energy = 0;
    for (const atom& a : atoms) {
        for (const atom& b : atoms.first(static_cast<std::size_t>(&a - atoms.data()))) {
            const double distance = std::hypot(nearest(a.x - b.x), nearest(a.y - b.y), nearest(a.z - b.z));
            if (distance < molecules::cutoff) energy += 4 * (std::pow(distance, -12) - std::pow(distance, -6));
        }
    }
    return energy / static_cast<double>(atoms.size());
}

/// Draws the bottom layer of the crystal beside that of the liquid. Fast atoms are dark.
void draw(const std::string& path, std::span<const atom> before, std::span<const atom> after, double side) {
    constexpr int size = 360, gap = 20;
    std::array<std::vector<atom>, 2> layers;
    const auto is_low = [](const atom& own) { return own.z < 0.84; };
    std::ranges::copy_if(before, std::back_inserter(layers[0]), is_low);
    std::ranges::copy_if(after, std::back_inserter(layers[1]), is_low);
    save_picture(path, size, 2 * size + gap, [&](int row, int column) {
        const double x = side * (column % (size + gap)) / size, y = side * row / size;
        for (const atom& own : layers[column < size + gap ? 0 : 1])
            if (x < side && std::hypot(own.x - x, own.y - y) < 0.45) return 0.8 - std::sqrt(squared_speed(own)) / 6;
        return 1.0;
    });
}

} // namespace

int main(int argc, char** argv) try {
    const int steps = argc > 1 ? std::stoi(argv[1]) : 100;
    const int unit_cells = argc > 2 ? std::stoi(argv[2]) : 6;
    const double side = molecules::box_for(unit_cells).side;
    molecules::simulation<layout> melt(unit_cells);
    const double crystal = melt.potential_energy();
    const double at_start = crystal + melt.kinetic_energy();
    for (int step = 0; step < steps; ++step) melt.step();
    const double at_end = melt.potential_energy() + melt.kinetic_energy();
    const double all_pairs = energy_of_all_pairs(melt.atoms(), side);
    if (argc > 3) draw(argv[3], molecules::hot_crystal(unit_cells), melt.atoms(), side);

    // This is the sum over the four shells of the lattice that lie within the cutoff.
    constexpr double known_crystal = -6.7733681;
    std::cout << std::setprecision(9) << melt.atoms().size() << " atoms on " << orime::device().name()
              << "\nthe crystal's energy is " << crystal << ", and should be " << known_crystal << "\nthe liquid's is "
              << melt.potential_energy() << ", and all pairs give " << all_pairs << "\nthe total went from " << at_start
              << " to " << at_end << '\n';
    // The potential jumps at the cutoff, so the total is not conserved exactly.
    return std::abs(crystal - known_crystal) < 1e-7 && std::abs(melt.potential_energy() - all_pairs) < 1e-10 &&
                   std::abs(at_end - at_start) < 0.05
               ? 0
               : 1;
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
