// Reads and writes the bytes at one target of a pointer, through the numbers that its root is held as.
#pragma once

#include "lifter/emit/emission.hpp"

#include <functional>

namespace orime::lifter {

/// Returns the bytes at an offset from the start of an access, as a number of the given type.
using byte_source = std::function<value_id(std::int64_t offset, std::int64_t bytes, number_type type)>;

class cells {
public:
    cells(emission& state, llvm::value pointer, std::size_t target);

    /// Offsets count from the pointer.
    value_id load(std::int64_t offset, std::int64_t bytes, number_type type);
    /// It takes all values before it stores any, so the source may overlap.
    void store(std::int64_t offset, std::int64_t bytes, const byte_source& source);
    /// Returns the old value. Throws a refusal unless the pointer is at one whole number that lanes can share.
    value_id update(detail::atomic_kind kind, value_id operand, value_id expected);

    /// Returns whether other iterations or lanes may write here.
    [[nodiscard]] bool is_shared_and_written() const;

private:
    /// Lists the numbers that overlap these bytes.
    [[nodiscard]] std::vector<lifted_field> covering(std::int64_t offset, std::int64_t bytes) const;
    value_id read(const lifted_field& cell);
    void write(const lifted_field& cell, value_id given);
    /// Calls use(condition, variable) for each variable that the cell may be. The condition may be no_value.
    void for_each_variable(const lifted_field& cell, const std::function<void(value_id, value_id)>& use);
    /// Returns a load of the cell, which has not been appended.
    ir::statement access_to(const lifted_field& cell);
    value_id subscripts(const detail::capture& array, value_id index, bool may_leave_row);

    emission& state_;
    writer& out_;
    llvm::value pointer_;
    target target_;
    place place_;
    const root& root_;
    const shape& shape_;
};

} // namespace orime::lifter
