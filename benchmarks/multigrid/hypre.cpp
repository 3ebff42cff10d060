// hypre's PCG with BoomerAMG, in three configurations: mpiexec -n 2 hypre_multigrid poisson:80
// With a hypre that was built for CUDA, it runs on the GPU.
#include "finite_elements.hpp"

#include <HYPRE.h>
#include <HYPRE_parcsr_ls.h>
#include <_hypre_utilities.h>

#include <chrono>
#include <cstdio>
#include <tuple>

namespace yardsticks {
namespace {

/// Has a copy of the numbers where hypre works on them.
template <class T>
class placed {
public:
    explicit placed(std::vector<T> given)
        : host_(std::move(given)), data_(hypre_TAlloc(T, host_.size(), HYPRE_MEMORY_DEVICE)) {
        hypre_TMemcpy(data_, host_.data(), T, host_.size(), HYPRE_MEMORY_DEVICE, HYPRE_MEMORY_HOST);
    }
    placed(const placed&) = delete;
    placed& operator=(const placed&) = delete;
    ~placed() { hypre_TFree(data_, HYPRE_MEMORY_DEVICE); }

    T* data() const { return data_; }
    const T* fetch() {
        hypre_TMemcpy(host_.data(), data_, T, host_.size(), HYPRE_MEMORY_HOST, HYPRE_MEMORY_DEVICE);
        return host_.data();
    }

private:
    std::vector<T> host_;
    T* data_;
};

template <class T>
std::vector<T> part_of(const std::vector<T>& all, int first, int last) {
    return {all.begin() + first, all.begin() + last};
}

double now() {
    placed<int>({0}).fetch(); // The copy waits for a GPU.
    MPI_Barrier(MPI_COMM_WORLD);
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

HYPRE_Solver boomer_amg(const std::string& variant, int unknowns) {
    constexpr int pmis = 8, l1_jacobi = 18, two_stage_extended = 5;
    HYPRE_Solver amg = nullptr;
    HYPRE_BoomerAMGCreate(&amg);
    HYPRE_BoomerAMGSetTol(amg, 0);
    HYPRE_BoomerAMGSetMaxIter(amg, 1);
    HYPRE_BoomerAMGSetNumFunctions(amg, unknowns);
    if (unknowns > 1) HYPRE_BoomerAMGSetStrongThreshold(amg, 0.5);
    if (variant == "pmis") {
        HYPRE_BoomerAMGSetCoarsenType(amg, pmis);
        HYPRE_BoomerAMGSetRelaxType(amg, l1_jacobi);
    } else if (variant == "aggressive") {
        HYPRE_BoomerAMGSetAggNumLevels(amg, 1);
        HYPRE_BoomerAMGSetAggInterpType(amg, two_stage_extended);
    }
    return amg;
}

class hypre_system {
public:
    explicit hypre_system(const loaded_problem& problem)
        : problem_(problem), unknowns_(problem.coordinates.empty() ? 1 : 3) {
        int ranks = 1;
        MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
        MPI_Comm_size(MPI_COMM_WORLD, &ranks);
        const csr_matrix& a = problem.a;
        first_ = static_cast<int>(long{a.rows} / unknowns_ * rank_ / ranks * unknowns_);
        last_ = static_cast<int>(long{a.rows} / unknowns_ * (rank_ + 1) / ranks * unknowns_);
        std::vector<int> lengths;
        for (int i = first_; i < last_; ++i) {
            own_rows_.push_back(i);
            lengths.push_back(a.start[i + 1] - a.start[i]);
        }
        HYPRE_IJMatrix matrix = nullptr;
        HYPRE_IJMatrixCreate(MPI_COMM_WORLD, first_, last_ - 1, first_, last_ - 1, &matrix);
        HYPRE_IJMatrixSetObjectType(matrix, HYPRE_PARCSR);
        HYPRE_IJMatrixInitialize(matrix);
        HYPRE_IJMatrixSetValues(matrix, last_ - first_, placed(lengths).data(), placed(own_rows_).data(),
                                placed(part_of(a.column, a.start[first_], a.start[last_])).data(),
                                placed(part_of(a.value, a.start[first_], a.start[last_])).data());
        HYPRE_IJMatrixAssemble(matrix);
        HYPRE_IJMatrixGetObject(matrix, reinterpret_cast<void**>(&a_));
        b_ = vector_of(part_of(problem.b, first_, last_)).second;
        std::tie(x_entries_, x_) = vector_of(std::vector<double>(own_rows_.size()));
    }

    /// The matrix is in hypre's format before the clock starts.
    void time(const std::string& name, const std::string& variant) {
        double set_up = HUGE_VAL, solve = HUGE_VAL;
        int iterations = 0;
        for (int round = 0; round < 3; ++round) {
            HYPRE_ParVectorSetConstantValues(x_, 0);
            const double start = now();
            HYPRE_Solver cg = nullptr, amg = boomer_amg(variant, unknowns_);
            HYPRE_ParCSRPCGCreate(MPI_COMM_WORLD, &cg);
            HYPRE_PCGSetTol(cg, problem_.rtol);
            HYPRE_PCGSetTwoNorm(cg, 1);
            HYPRE_PCGSetMaxIter(cg, 200); // A configuration that needs more is far from the best.
            HYPRE_ParCSRPCGSetPrecond(cg, HYPRE_BoomerAMGSolve, HYPRE_BoomerAMGSetup, amg);
            HYPRE_ParCSRPCGSetup(cg, a_, b_, x_);
            const double ready = now();
            HYPRE_ParCSRPCGSolve(cg, a_, b_, x_);
            solve = std::min(solve, now() - ready);
            set_up = std::min(set_up, ready - start);
            HYPRE_PCGGetNumIterations(cg, &iterations);
            HYPRE_ParCSRPCGDestroy(cg);
            HYPRE_BoomerAMGDestroy(amg);
        }
        placed<double> own(std::vector<double>(own_rows_.size()));
        HYPRE_IJVectorGetValues(x_entries_, last_ - first_, placed(own_rows_).data(), own.data());
        std::vector<double> part(problem_.b.size()), x(part.size());
        std::copy_n(own.fetch(), own_rows_.size(), part.begin() + first_);
        MPI_Allreduce(part.data(), x.data(), problem_.a.rows, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        require_solved(problem_, x.data());
        if (rank_ == 0)
            std::printf(R"({"problem": "%s", "variant": "%s", "iterations": %d, "set_up": %g, "solve": %g})"
                        "\n",
                        name.c_str(), variant.c_str(), iterations, set_up, solve);
    }

private:
    std::pair<HYPRE_IJVector, HYPRE_ParVector> vector_of(const std::vector<double>& values) const {
        std::pair<HYPRE_IJVector, HYPRE_ParVector> both;
        HYPRE_IJVectorCreate(MPI_COMM_WORLD, first_, last_ - 1, &both.first);
        HYPRE_IJVectorSetObjectType(both.first, HYPRE_PARCSR);
        HYPRE_IJVectorInitialize(both.first);
        HYPRE_IJVectorSetValues(both.first, last_ - first_, placed(own_rows_).data(), placed(values).data());
        HYPRE_IJVectorAssemble(both.first);
        HYPRE_IJVectorGetObject(both.first, reinterpret_cast<void**>(&both.second));
        return both;
    }

    const loaded_problem& problem_;
    int unknowns_;
    int rank_ = 0, first_ = 0, last_ = 0;
    std::vector<int> own_rows_;
    HYPRE_ParCSRMatrix a_ = nullptr;
    HYPRE_ParVector b_ = nullptr, x_ = nullptr;
    HYPRE_IJVector x_entries_ = nullptr;
};

} // namespace
} // namespace yardsticks

int main(int argc, char** argv) try {
    if (argc != 2) throw std::runtime_error("usage: hypre_multigrid PROBLEM");
    MPI_Init(&argc, &argv);
    HYPRE_Init();
    HYPRE_SetSpGemmUseVendor(0); // hypre's manual advises its own product on a GPU.
    const yardsticks::loaded_problem problem = yardsticks::load_finite_elements(argv[1]);
    yardsticks::hypre_system system(problem);
    for (const char* variant : {"default", "pmis", "aggressive"}) {
        try {
            system.time(argv[1], variant);
        } catch (const std::runtime_error& failure) {
            std::fprintf(stderr, "%s, %s: %s\n", argv[1], variant, failure.what());
        }
    }
    MPI_Finalize();
} catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
