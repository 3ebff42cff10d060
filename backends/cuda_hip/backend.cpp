#include "backends/cuda_hip/backend.hpp"

#include "backends/common/driver_scope.hpp"
#include "backends/common/kernel_cache.hpp"
#include "backends/common/printer.hpp"
#include "backends/cuda_hip/queues.hpp"
#include "backends/cuda_hip/transit.hpp"
#include "core/runtime/jit/jit_planner.hpp"
#include "core/runtime/watch/settings.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace orime::detail::cuda_hip {
namespace {

class gpu_backend : public backend {
public:
    gpu_backend(std::unique_ptr<gpu> device, device_traits traits, const std::function<compiler()>& make_compiler)
        : gpu_(std::move(device)), queues_(*gpu_), traits_(std::move(traits)) {
        try {
            traits_.driver += ", " + compiler_.emplace(make_compiler()).version;
        } catch (const device_error& reason) {
            why_no_compiler_ = reason.what();
        }
    }

    [[nodiscard]] const device_traits& traits() const override { return traits_; }
    const std::string& limitation() override { return why_no_compiler_; }
    std::unique_ptr<planner> make_planner(device_state& device) override {
        return std::make_unique<jit_planner>(device);
    }
    std::unique_ptr<command_queue> make_queue() override { return queues_.make_queue(); }

    void* allocate(std::size_t bytes) override {
        const on_gpu api(*gpu_);
        device_address address = 0;
        api->check(api->allocate(&address, bytes), fmt::format("allocate {} bytes", bytes));
        return reinterpret_cast<void*>(address);
    }

    void release(void* buffer) noexcept override {
        const on_gpu api(*gpu_);
        queues_.drain();
        api->succeeded(api->free(address_of({buffer})));
    }

    void call_as_current(const std::function<void()>& function) override {
        const on_gpu current(*gpu_);
        function();
    }

    void* allocate_pinned(std::size_t bytes) override {
        const on_gpu api(*gpu_);
        void* memory = nullptr;
        api->check(api->allocate_pinned(&memory, bytes, pinned_for_all_devices), fmt::format("pin {} bytes", bytes));
        return memory;
    }

    void release_pinned(void* memory) noexcept override {
        const on_gpu api(*gpu_);
        queues_.drain();
        api->succeeded(api->free_pinned(memory));
    }

    std::unique_ptr<program> build(const ir::kernel& kernel) override {
        if (!compiler_) throw device_error(why_no_compiler_);
        const on_gpu api(*gpu_);
        const driver_scope compiling(driver_call::compiles);
        const std::string source = print_kernel(kernel, compiler_->language);
        watch::dump_source(kernel.name, api->maker == vendor::nvidia ? "cu" : "hip", source);
        const std::string key = compiler_->signature() + source;
        auto built = std::make_unique<loaded_kernel>();
        module_handle module = nullptr;
        built->image = cache_.find(key).value_or("");
        built->from_cache = !built->image.empty() && api->succeeded(api->load_module(&module, built->image.c_str()));
        if (!built->from_cache) {
            built->image = compiler_->compile(source);
            api->check(api->load_module(&module, built->image.c_str()), "load a kernel");
            cache_.store(key, built->image);
        }
        api->check(api->get_function(&built->function, module, kernel.name.c_str()), "find a kernel");
        return built;
    }

private:
    std::unique_ptr<gpu> gpu_;
    queues queues_;
    device_traits traits_;
    std::optional<compiler> compiler_;
    std::string why_no_compiler_;
    kernel_cache cache_ = kernel_cache::from_environment();
};

} // namespace

std::unique_ptr<backend> make_backend(std::unique_ptr<gpu> device, const attribute_numbers& attributes,
                                      device_traits traits, const std::function<compiler()>& make_compiler) {
    const call_table& calls = device->calls;
    std::array<char, 256> name{};
    calls.check(calls.get_name(name.data(), name.size(), device->handle), "name a device");
    std::size_t memory = 0;
    calls.check(calls.get_memory_size(&memory, device->handle), "describe a device");
    traits.description = name.data();
    traits.kind = device_kind::gpu;
    traits.has_device_fence = true;
    traits.has_cooperative_launch = device->attribute(attributes.cooperative_launch) != 0;
    traits.stages_pageable = true;
    traits.parameter_bytes = 4096;
    traits.limits = {.memory_bytes = static_cast<std::int64_t>(memory),
                     .max_allocation_bytes = static_cast<std::int64_t>(memory),
                     .compute_units = device->attribute(attributes.compute_units),
                     .max_gang_lanes = device->attribute(attributes.most_lanes),
                     .max_shared_bytes = device->attribute(attributes.most_shared_bytes),
                     .has_doubles = true};
    traits.kernels.most_fencing_groups /= 2; // In a graph, a second launch costs less than it does elsewhere.
    return std::make_unique<gpu_backend>(std::move(device), std::move(traits), make_compiler);
}

std::vector<std::unique_ptr<backend>> open_each_gpu(const call_table& calls,
                                                    const std::function<std::unique_ptr<backend>(int, int)>& open) {
    calls.check(calls.init(0), "find a GPU");
    int version = 0;
    int count = 0;
    calls.check(calls.get_version(&version), "give its version");
    calls.check(calls.count_devices(&count), "find a GPU");
    if (count == 0) throw device_error("the driver sees no GPU");

    std::vector<std::unique_ptr<backend>> found(static_cast<std::size_t>(count));
    for (int number = 0; auto& each : found) each = open(number++, version);
    if (std::ranges::none_of(found, [](const auto& each) { return each->limitation().empty(); }))
        throw device_error(found.front()->limitation());
    return found;
}

} // namespace orime::detail::cuda_hip
