// For reading.py: writes a generated problem as a Matrix Market file, or prints the seconds that reading one takes.
#include "../yardsticks/load_problem.hpp"

#include <orime/matrix_market.hpp>

#include <fmt/os.h>

#include <chrono>
#include <random>

namespace {

struct entry {
    int row;
    int column;
    double value;
};

// The problems are symmetric, so the rows of the transpose are the columns.
void write(const std::string& path, const std::string& problem, std::string_view symmetry, std::string_view order) {
    const yardsticks::csr_matrix a = yardsticks::load_problem(problem);
    std::vector<entry> entries;
    for (int i = 0; i < a.rows; ++i)
        for (int k = a.start[i]; k < a.start[i + 1]; ++k) {
            entry next{i + 1, a.column[k] + 1, a.value[k]};
            if (order == "columns") std::swap(next.row, next.column);
            if (symmetry == "general" || next.row >= next.column) entries.push_back(next);
        }
    if (order == "shuffled") std::shuffle(entries.begin(), entries.end(), std::mt19937_64());

    fmt::ostream file = fmt::output_file(path);
    file.print("%%MatrixMarket matrix coordinate real {}\n{} {} {}\n", symmetry, a.rows, a.rows, entries.size());
    for (const auto& [row, column, value] : entries) file.print("{} {} {}\n", row, column, value);
}

void time_reading(const std::string& path) {
    const auto start = std::chrono::steady_clock::now();
    const orime::csr_matrix matrix = orime::read_matrix_market(path);
    fmt::print("{}\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}

} // namespace

int main(int argc, char** argv) try {
    if (argc == 2)
        time_reading(argv[1]);
    else if (argc == 5)
        write(argv[1], argv[2], argv[3], argv[4]);
    else
        throw std::runtime_error("usage: reading_benchmark FILE [PROBLEM general|symmetric rows|columns|shuffled]");
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
