// Finds the values that do not depend on the indices, and that the host can therefore compute at each launch.
#pragma once

#include "lifter/llvm/api.hpp"

#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

namespace orime::lifter {

using host_id = int;

/// It is a C++ expression of type std::uint64_t, which holds a number's bits or an address.
struct host_expression {
    std::string pattern; ///< {0}, {1} and {2} stand for its operands.
    std::vector<host_id> operands = {};
    std::int64_t offset = 0;       ///< It is operand 0 plus this, or is loaded from there.
    std::int64_t loaded_bytes = 0; ///< It is 0 unless the expression is a load.
    bool loads_number = false;

    friend auto operator<=>(const host_expression&, const host_expression&) = default;
};

/// Equal expressions get one id, so two loads of one pointer are known to give the same array.
class host_values {
public:
    /// `closure` is the kernel's argument that points to the lambda, or null.
    explicit host_values(llvm::value closure) : closure_(closure) {}

    [[nodiscard]] const host_expression& operator[](host_id id) const {
        return expressions_[static_cast<std::size_t>(id)];
    }
    /// The generated code calls the k-th of these `global<k>`.
    [[nodiscard]] const std::vector<llvm::value>& globals() const { return globals_; }

    /// It assumes that the host has the current value of all that it loads.
    std::optional<host_id> of(llvm::value given);

    host_id closure() { return intern({"reinterpret_cast<std::uint64_t>(closure)"}); }
    host_id constant(std::uint64_t bits);
    host_id apply(std::string pattern, std::vector<host_id> operands) {
        return intern({std::move(pattern), std::move(operands)});
    }
    host_id moved(host_id address, std::int64_t bytes);
    host_id load(host_id address, std::int64_t bytes, bool is_number);
    [[nodiscard]] bool is_in_closure(host_id address);

private:
    host_id intern(const host_expression& made);
    [[nodiscard]] std::pair<host_id, std::int64_t> split(host_id address) const;
    std::optional<host_id> compute(llvm::value given);
    std::optional<host_id> of_global(llvm::value global);
    std::optional<host_id> of_address(llvm::value gep);

    llvm::value closure_;
    std::vector<host_expression> expressions_;
    std::map<host_expression, host_id> ids_;
    std::unordered_map<llvm::value, std::optional<host_id>> known_;
    std::vector<llvm::value> globals_;
};

} // namespace orime::lifter
