// The description of an ordinary kernel, which the lifter writes into the user's object file and the runtime reads.
#pragma once

#include "core/ir/function.hpp"

#include <orime/detail/lifted_kernel.hpp>

namespace orime::detail {

/// One of the numbers in a struct.
struct lifted_field {
    std::int64_t offset = 0;
    number_type type = number_type::u8;
    bool may_be_padding = false; ///< LLVM's types do not tell an array of bytes from padding.

    friend auto operator<=>(const lifted_field&, const lifted_field&) = default;
};

/// Says what a capture's slots hold, after read_host has filled them.
enum class capture_kind : std::uint8_t {
    number,   ///< Its bits.
    scalar,   ///< The address of an orime::scalar's pointer to its storage.
    array,    ///< The same for an orime::array, and the address of its extents.
    borrowed, ///< The address of a device_span's operand.
    vector,   ///< The address of a std::vector.
    range,    ///< The address of the first element, and the size in bytes.
    pointer   ///< A raw pointer.
};

/// A capture is something of the host's that the kernel uses, by whatever way it reaches it.
///
/// A number has one parameter, and a scalar has one for each field. Any other has the parameters of a traced array, and
/// then, where they apply: a structure's table of packed offsets, and a raw pointer's distance
/// from the first element.
struct capture {
    capture_kind kind = capture_kind::number;
    std::string name = {};
    std::array<int, 2> slots = {-1, -1};
    std::size_t parameter = 0; ///< Its first parameter has this position.
    std::int64_t element_bytes = 0;
    std::vector<lifted_field> fields = {};
    int rank = 1;
    bool is_record = false;
    /// An orime::array has elements of this size. For a raw pointer, the kernel reaches only this far, or else it is 0.
    std::int64_t known_bytes = 0;
    bool is_in_closure = false; ///< The container or the range lives only as long as the lambda.
    bool is_fixed = false;      ///< The range is a C array or a std::array.
    bool is_member = false;     ///< That array is part of a struct of numbers.

    [[nodiscard]] bool is_structured() const { return is_record || rank > 1; }
    /// Returns the position of the parameter that holds the table of packed offsets.
    [[nodiscard]] std::size_t table_parameter() const { return extent_parameter() + to_bits(rank); }
    [[nodiscard]] std::size_t extent_parameter() const {
        return parameter + (is_structured() ? structured_operands::extents : 1);
    }
    [[nodiscard]] std::size_t distance_parameter() const { return table_parameter() + (is_structured() ? 1 : 0); }
};

/// read_host has read a variable at the address in this slot. A data region or a later run of a graph may see another
/// value.
struct host_read {
    int slot = 0;
    std::size_t bytes = 0;
    std::string name = {};
    bool is_pointer = false; ///< It leads to an array.
    /// These are the number itself. None is listed if it also decides what else is read.
    std::vector<std::size_t> parameters = {};
};

struct print_format {
    print_style style = print_style::format;
    std::string text = {};
};

/// Its two functions differ from those of a trace in three ways:
/// - A structured array has no element type yet, so a `field` holds a byte offset as its `immediate`. If the offset is
///   the value c instead, then `immediate` holds its bounds, with the upper one in the high half.
/// - Printing is the statements print_value and print.
/// - Loads, stores and atomics take an index or a `field`, as they do after ir::simplify.
struct lifted_program {
    int rank = 1;
    int gang_rank = 0;
    bool is_scan = false;
    bool is_vectorised = false; ///< The fast native variants were compiled under `omp simd`.
    std::vector<number_type> index_types;
    std::size_t slot_count = 0;
    std::vector<capture> captures;
    std::vector<host_read> host_reads;
    std::vector<lifted_field> result_fields;
    std::vector<print_format> formats;
    std::vector<std::string> sites; ///< It holds "file:line" for each statement::site. The first is empty.
    ir::function body;
    ir::function combine;

    /// The item's position and its indices are parameters, but not operands.
    [[nodiscard]] std::size_t operand_of(std::size_t parameter) const { return parameter - 1 - to_bits(rank); }
    [[nodiscard]] bool is_reduction() const { return !combine.statements.empty(); }
};

std::vector<std::int64_t> encode(lifted_program program);
/// Throws kernel_error if the words come from another version of Orime.
lifted_program decode_program(const std::int64_t* words);

} // namespace orime::detail
