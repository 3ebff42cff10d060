// Prints the values of a kernel. vN is the value of statement N; arithmetic that is used once is written in its place.
#pragma once

#include "backends/common/dialect.hpp"

namespace orime::detail {

class expression_printer {
public:
    expression_printer(const ir::function& code, const dialect& language);

    /// Whether the value has no line of its own.
    [[nodiscard]] bool is_inlined(value_id id) const { return inlined_[id]; }
    [[nodiscard]] std::string parameter(std::uint64_t which) const;
    /// As an operand: a name, or an expression in parentheses.
    [[nodiscard]] std::string operand(value_id id) const;
    /// Where nothing binds more tightly.
    [[nodiscard]] std::string whole(value_id id) const;
    [[nodiscard]] std::string definition(const ir::statement& next) const;
    /// The element that a load or a store names.
    [[nodiscard]] std::string place(const ir::statement& access) const;
    /// The lines of an atomic, which define vN if `is_used`.
    [[nodiscard]] std::vector<std::string> atomic(value_id id, bool is_used) const;

    /// A struct through which an access tells the compiler its alignment.
    static std::string aligned_type(const ir::statement& access);

private:
    void choose_inlined();

    const ir::function& code_;
    const dialect& language_;
    ir::per_value<bool> inlined_;
};

} // namespace orime::detail
