// cuSPARSE's formats, each made on the GPU from CSR.
#pragma once

#include <optional>

#include <cub/device/device_scan.cuh>

#include "linear_system.hpp"
#include "vendor_memory.cuh"

namespace yardsticks {

struct csr_pointers {
    int rows;
    const int* start;
    const int* column;
    const double* value;

    /// Rows past the end are empty.
    __device__ int length(int i) const { return i < rows ? start[i + 1] - start[i] : 0; }
};

struct device_csr {
    int rows, nonzeros;
    pooled_buffer<int> start, column;
    pooled_buffer<double> value;

    explicit device_csr(const csr_matrix& a)
        : rows(a.rows), nonzeros(a.nonzeros()), start(a.start), column(a.column), value(a.value) {}

    csr_pointers pointers() const { return {rows, start, column, value}; }
};

inline constexpr int slice_rows = 32;
inline constexpr int padding_column = -1;

/// There is one more slice than the matrix fills, so that the scan ends with the total.
__global__ void measure_slices(csr_pointers a, int slices, int* entries) {
    const int slice = thread_number();
    if (slice > slices) return;
    int width = 0;
    for (int lane = 0; lane < slice_rows; ++lane) width = max(width, a.length(slice * slice_rows + lane));
    entries[slice] = width * slice_rows;
}

__global__ void fill_slices(csr_pointers a, int slices, const int* slice_start, int* column, double* value) {
    const int i = thread_number(), slice = i / slice_rows, length = a.length(i);
    if (slice >= slices) return;
    int k = 0;
    for (int place = slice_start[slice] + i % slice_rows; place < slice_start[slice + 1]; place += slice_rows, ++k) {
        column[place] = k < length ? a.column[a.start[i] + k] : padding_column;
        value[place] = k < length ? a.value[a.start[i] + k] : 0.0;
    }
}

/// Each slice of 32 rows is stored column by column, padded to its longest row.
struct device_sliced_ellpack {
    int slices, entries;
    pooled_buffer<int> start;
    std::optional<pooled_buffer<int>> column;
    std::optional<pooled_buffer<double>> value;

    explicit device_sliced_ellpack(const device_csr& a)
        : slices((a.rows + slice_rows - 1) / slice_rows), entries(0), start(slices + 1) {
        const pooled_buffer<int> sizes(slices + 1);
        measure_slices<<<blocks_for(slices + 1), block_size>>>(a.pointers(), slices, sizes);
        std::size_t bytes = 0;
        CHECKED(cub::DeviceScan::ExclusiveSum(nullptr, bytes, sizes.get(), start.get(), slices + 1));
        const pooled_buffer<char> scratch(bytes);
        CHECKED(cub::DeviceScan::ExclusiveSum(scratch.get(), bytes, sizes.get(), start.get(), slices + 1));
        CHECKED(cudaMemcpy(&entries, start.get() + slices, sizeof entries, cudaMemcpyDefault));
        column.emplace(entries);
        value.emplace(entries);
        fill_slices<<<blocks_for(slices * slice_rows), block_size>>>(a.pointers(), slices, start, *column, *value);
        CHECKED(cudaGetLastError());
    }
};

inline constexpr int block_rows = 3;
inline constexpr int block_entries = block_rows * block_rows;

inline bool has_full_blocks(const csr_matrix& a) {
    if (a.rows % block_rows != 0) return false;
    for (int i = 0; i < a.rows; ++i) {
        const int top = i - i % block_rows, length = a.start[top + 1] - a.start[top];
        if (length % block_rows != 0 || a.start[i + 1] - a.start[i] != length) return false;
        for (int k = 0; k < length; ++k) {
            const int left = a.column[a.start[top] + k - k % block_rows];
            if (left % block_rows != 0 || a.column[a.start[i] + k] != left + k % block_rows) return false;
        }
    }
    return true;
}

__global__ void fill_blocks(csr_pointers a, bool by_rows, int* block_start, int* column, double* value) {
    const int i = thread_number(), down = i % block_rows;
    if (i > a.rows) return;
    const int first_block = a.start[i - down] / block_entries;
    if (down == 0) block_start[i / block_rows] = first_block;
    for (int k = 0; k < a.length(i); ++k) {
        const int block = first_block + k / block_rows, across = k % block_rows;
        if (down == 0 && across == 0) column[block] = a.column[a.start[i] + k] / block_rows;
        const int within = by_rows ? down * block_rows + across : across * block_rows + down;
        value[block * block_entries + within] = a.value[a.start[i] + k];
    }
}

/// The BSR format needs a matrix that has_full_blocks. A block is stored row by row, or column by column.
struct device_blocks {
    int rows, blocks;
    bool by_rows;
    pooled_buffer<int> start, column;
    pooled_buffer<double> value;

    device_blocks(const device_csr& a, bool stored_by_rows)
        : rows(a.rows / block_rows), blocks(a.nonzeros / block_entries), by_rows(stored_by_rows), start(rows + 1),
          column(blocks), value(a.nonzeros) {
        fill_blocks<<<blocks_for(a.rows + 1), block_size>>>(a.pointers(), by_rows, start, column, value);
        CHECKED(cudaGetLastError());
    }
};

} // namespace yardsticks
