// The ways in which cuSPARSE can set q = A p.
#pragma once

#include <functional>
#include <memory>

#include "vendor_formats.cuh"

namespace yardsticks {

inline constexpr double one = 1, zero = 0;

struct product_operands {
    cusparseHandle_t sparse;
    const device_csr& a;
    double* p;
    double* q;
};

/// Computes q = A p, and owns the matrix in its format.
using product = std::function<void()>;
using product_maker = std::function<product(const product_operands&)>;

using sparse_matrix = owned<cusparseSpMatDescr_t, cusparseDestroySpMat>;

/// Calls cusparseSpMV on the matrix that describe(descriptor) creates.
class generic_product {
public:
    template <class Describe>
    generic_product(const product_operands& given, Describe describe) : sparse_(given.sparse) {
        CHECKED(describe(matrix_.out()));
        CHECKED(cusparseCreateDnVec(p_.out(), given.a.rows, given.p, CUDA_R_64F));
        CHECKED(cusparseCreateDnVec(q_.out(), given.a.rows, given.q, CUDA_R_64F));
        std::size_t bytes = 0;
        CHECKED(with_arguments(cusparseSpMV_bufferSize, &bytes));
        const cusparseStatus_t prepared = with_arguments(cusparseSpMV_preprocess, workspace_.emplace(bytes).get());
        if (prepared != CUSPARSE_STATUS_NOT_SUPPORTED) CHECKED(prepared); // The step is optional.
    }

    void run() const { CHECKED(with_arguments(cusparseSpMV, workspace_->get())); }

private:
    /// The three calls differ only in their last argument.
    template <class Call, class Last>
    cusparseStatus_t with_arguments(Call call, Last last) const {
        return call(sparse_, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix_, p_, &zero, q_, CUDA_R_64F,
                    CUSPARSE_SPMV_ALG_DEFAULT, last);
    }

    cusparseHandle_t sparse_;
    sparse_matrix matrix_;
    owned<cusparseDnVecDescr_t, cusparseDestroyDnVec> p_, q_;
    std::optional<pooled_buffer<char>> workspace_;
};

inline product csr_product(const product_operands& given) {
    const device_csr& a = given.a;
    const auto multiply = std::make_shared<generic_product>(given, [&](cusparseSpMatDescr_t* matrix) {
        return cusparseCreateCsr(matrix, a.rows, a.rows, a.nonzeros, a.start, a.column, a.value, CUSPARSE_INDEX_32I,
                                 CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F);
    });
    return [multiply] { multiply->run(); };
}

inline product sliced_ellpack_product(const product_operands& given) {
    const device_csr& a = given.a;
    const auto sliced = std::make_shared<device_sliced_ellpack>(a);
    const auto multiply = std::make_shared<generic_product>(given, [&](cusparseSpMatDescr_t* matrix) {
        return cusparseCreateSlicedEll(matrix, a.rows, a.rows, a.nonzeros, sliced->entries, slice_rows, sliced->start,
                                       *sliced->column, *sliced->value, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                       CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F);
    });
    return [sliced, multiply] { multiply->run(); };
}

inline product bsrmv_product(const product_operands& given, bool by_rows) {
    const auto a = std::make_shared<device_blocks>(given.a, by_rows);
    const auto general = std::make_shared<owned<cusparseMatDescr_t, cusparseDestroyMatDescr>>();
    CHECKED(cusparseCreateMatDescr(general->out()));
    return [a, general, given] {
        CHECKED(cusparseDbsrmv(given.sparse, a->by_rows ? CUSPARSE_DIRECTION_ROW : CUSPARSE_DIRECTION_COLUMN,
                               CUSPARSE_OPERATION_NON_TRANSPOSE, a->rows, a->rows, a->blocks, &one, *general, a->value,
                               a->start, a->column, block_rows, given.p, &zero, given.q));
    };
}

inline product generic_block_product(const product_operands& given, bool by_rows) {
    const auto a = std::make_shared<device_blocks>(given.a, by_rows);
    const auto multiply = std::make_shared<generic_product>(given, [&](cusparseSpMatDescr_t* matrix) {
        return cusparseCreateBsr(matrix, a->rows, a->rows, a->blocks, block_rows, block_rows, a->start, a->column,
                                 a->value, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F,
                                 by_rows ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL);
    });
    return [a, multiply] { multiply->run(); };
}

/// Returns the BSR products of both of cuSPARSE's interfaces, each with row-major and column-major blocks.
inline std::vector<product_maker> block_products() {
    constexpr int first_with_generic_blocks = 12603;
    std::vector<product_maker> makers;
    for (const auto make : {bsrmv_product, generic_block_product})
        for (const bool by_rows : {true, false})
            if (make == bsrmv_product || CUSPARSE_VERSION >= first_with_generic_blocks)
                makers.emplace_back([=](const product_operands& given) { return make(given, by_rows); });
    return makers;
}

} // namespace yardsticks
