// The core's records for one device. Callers hold the runtime's lock.
#pragma once

#include "core/lowering/lower.hpp"
#include "core/runtime/backend.hpp"
#include "core/runtime/buffer_pool.hpp"
#include "core/runtime/device_block.hpp"
#include "core/runtime/present_table.hpp"

#include <map>
#include <set>

namespace orime::detail {

struct built_kernel {
    std::unique_ptr<program> code;
    std::vector<int> slots; ///< Which of the recipe's slots its parameters take.
};

class device_state {
public:
    device_state(std::string name, std::unique_ptr<backend> driver);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const device_traits& traits() const { return driver_->traits(); }
    [[nodiscard]] const device_counters& counters() const { return counters_; }
    present_table& present() { return present_; }

    /// False in the child of a fork() for a device whose driver the parent had loaded.
    [[nodiscard]] bool usable() const;
    /// Throws device_error unless usable().
    backend& driver();

    void upload(slot target, const void* source, std::size_t bytes);
    void download(void* target, slot source, std::size_t bytes);
    void count_transfer(direction way, std::int64_t bytes);

    const built_kernel& kernel_for(const recipe& order, std::string_view label);
    [[nodiscard]] const std::map<recipe, built_kernel>& kernels() const { return kernels_; }

    /// The values of recipe::constants that this kernel has been built with.
    std::set<std::map<int, std::uint64_t>>& shapes_of(const traced_kernel* kernel) { return shapes_[kernel]; }

    /// A 32-bit integer that is zero between launches.
    slot group_counter();

private:
    friend class device_block;
    void* allocate(std::size_t bytes);
    void release(void* buffer, std::size_t bytes) noexcept;

    std::string name_;
    std::unique_ptr<backend> driver_;
    int generation_;
    device_counters counters_;
    present_table present_;
    std::map<recipe, built_kernel> kernels_;
    std::map<const traced_kernel*, std::set<std::map<int, std::uint64_t>>> shapes_;
    buffer_pool pool_;
    device_block group_counter_;
};

device_state& default_device();
/// The devices found so far. It loads no driver.
std::vector<device_state*> known_devices();

} // namespace orime::detail
