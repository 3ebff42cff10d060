// Builds one kernel from the traced loops that its key names.
#pragma once

#include "core/lowering/emit.hpp"
#include "core/lowering/kernel_key.hpp"

#include <map>

namespace orime::detail {

/// The current value of each scalar, keyed by the first kernel argument that refers to it.
using scalar_values = std::map<int, value_id>;

/// Builds the IR of one launch from the traced kernels in its kernel key. Kernel arguments are counted from the first
/// of the current kernel, which at the start is the key's main one.
class kernel_writer {
public:
    explicit kernel_writer(const kernel_key& key);

    /// The index after the last kernel selects the arguments of the guard and of the grid sync.
    void select_kernel(std::size_t kernel) {
        current_ = kernel;
        first_arg_ = key_.first_arg(kernel);
    }
    [[nodiscard]] const traced_kernel& kernel() const { return *key_.kernels[current_]; }

    value_id number(int arg, number_type type);
    index_value header_field(int arg) { return index_value(defined_by{number(arg, number_type::i64)}); }
    /// Returns the array parameter for a kernel argument, and declares it like `model` at its first use.
    int array(int arg, const ir::parameter& model);
    int shared_array(number_type type, std::int64_t length);
    /// Loads the extent of a loop whose extent is a scalar in device memory.
    index_value count(number_type type);

    /// Returns the bindings for the current loop's arguments and for the arrays that it declares. Scalars that are not
    /// in `held` are loaded from memory.
    std::vector<int> loop_arguments(const scalar_values& held = {});
    /// Runs the fused loops and then the current one for one item, and returns the current one's results.
    value_list run_item(const index_value& position, const std::vector<int>& arguments);
    /// Does the same for the item that is so many steps along each dimension.
    value_list run_item(const index_value& position, const value_list& iteration, const std::vector<int>& arguments);

    /// Adds the current kernel's results to `held`: a reduction's as given, or those of scalar arithmetic.
    void add_results(value_list results, scalar_values& held);
    /// Stores a reduction's `results`, if any, and runs the scalar arithmetic that follows. Only one lane may run this.
    void finish_scalars(const value_list& results);
    /// Loads every scalar that the launch's kernels read or write.
    scalar_values load_scalars();
    void store_scalars(const scalar_values& held);
    [[nodiscard]] int guard_arg() const { return first_use(key_.first_arg(key_.kernels.size())); }

    /// Emits `body` under the guard, if there is one: a scalar in device memory that can turn the launch into a no-op.
    template <std::invocable Body>
    void guarded(const Body& body) {
        if (key_.guarded)
            when(guard_allows(), body);
        else
            body();
    }

    ir::function finish();

private:
    kernel_value<bool> guard_allows();
    std::vector<int> bind_operands(const scalar_values& held);
    // These three count kernel arguments from the start of the launch, not of the current kernel.
    int declare(int arg, ir::parameter model);
    value_id load_scalar(int arg, number_type type);
    [[nodiscard]] int first_use(int arg) const;
    int declare_internal(const ir::parameter& model);

    const kernel_key& key_;
    std::size_t current_ = 0;
    int first_arg_ = 0;
    /// Each kernel's body with layouts and gangs lowered. Those passes use builders, so this must precede builder_.
    std::vector<ir::function> bodies_;
    std::vector<std::vector<int>> fused_arguments_;
    ir::builder builder_;
    std::map<int, int> parameter_of_arg_;
    std::map<std::pair<number_type, std::vector<std::uint64_t>>, int> common_arrays_;
};

/// These write the kernels other than plain loops. Each is defined in a file of its own.
void write_conversion(kernel_writer& writer, const kernel_key& key);
void write_reduction(kernel_writer& writer, const kernel_key& key);
void write_persistent(kernel_writer& writer, const kernel_key& key);
void write_scan(kernel_writer& writer, const kernel_key& key);

} // namespace orime::detail
