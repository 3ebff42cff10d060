// Prints the values of a kernel. vN is the value of statement N; arithmetic that is used once is written in its place.
#pragma once

#include "backends/common/dialect.hpp"

namespace orime::detail {

/// Returns an operation as C spells it. {0}, {1} and {2} are the operands, and {3} the suffix of a function's name.
std::string_view pattern_of(opcode op);

class expression_printer {
public:
    expression_printer(const ir::function& code, const dialect& language);

    /// Returns whether the value is written where it is used, and has no line of its own.
    [[nodiscard]] bool is_inlined(value_id id) const { return inlined_[id]; }
    [[nodiscard]] std::string parameter(std::uint64_t which) const;
    /// Returns the value as an operand: a name, or an expression in parentheses.
    [[nodiscard]] std::string operand(value_id id) const;
    /// Returns the value without parentheses, for a place where no operator binds more tightly.
    [[nodiscard]] std::string whole(value_id id) const;
    [[nodiscard]] std::string definition(const ir::statement& next) const;
    /// Returns the element that a load or a store names.
    [[nodiscard]] std::string place(const ir::statement& access) const;
    /// Returns the lines of an atomic, which define vN if `is_used`.
    [[nodiscard]] std::vector<std::string> atomic(value_id id, bool is_used) const;

    /// Returns the name of the struct through which an access tells the compiler its alignment.
    static std::string aligned_type(const ir::statement& access);

private:
    void choose_inlined();

    const ir::function& code_;
    const dialect& language_;
    ir::per_value<bool> inlined_;
};

} // namespace orime::detail
