#include "backends/opencl/compiler.hpp"

#include "backends/common/printer.hpp"
#include "backends/opencl/arithmetic_probe.hpp"
#include "backends/opencl/exact_functions.hpp"
#include "backends/opencl/language.hpp"
#include "backends/opencl/pocl_builtins.hpp"
#include "core/runtime/watch/settings.hpp"

#include <orime/detail/loop_request.hpp>
#include <orime/error.hpp>

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <memory>

namespace orime::detail::opencl {
namespace {

/// Asks for a minimum of blocks per SM by editing NVIDIA's PTX, since OpenCL C cannot. Returns whether it did.
bool ask_for_resident_groups(std::string& binary, int groups) {
    const std::size_t place = binary.find("\n.reqntid ");
    if (groups == 0 || place == std::string::npos) return false;
    binary.insert(place, fmt::format("\n.minnctapersm {}", groups));
    return true;
}

using program_owner = std::unique_ptr<_cl_program, decltype(api().clReleaseProgram)>;

program_owner own(cl_program program) { return {program, api().clReleaseProgram}; }

/// Returns an empty string if the driver does not give out the binary.
std::string binary_of(cl_program program) {
    std::size_t size = 0;
    if (api().clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr) != CL_SUCCESS) return {};
    std::string binary(size, '\0');
    char* target = binary.data();
    if (api().clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof target, &target, nullptr) != CL_SUCCESS) return {};
    return binary;
}

optional_types types_of(cl_device_id device) {
    return {.long_integers =
                device_text(device, CL_DEVICE_PROFILE) != "EMBEDDED_PROFILE" || has_extension(device, "cles_khr_int64"),
            .long_atomics = has_extension(device, "cl_khr_int64_base_atomics") &&
                            has_extension(device, "cl_khr_int64_extended_atomics"),
            .doubles = has_extension(device, "cl_khr_fp64")};
}

} // namespace

compiler::compiler(cl_device_id device)
    : device_(device), runtime_(runtime_of(device)), name_(device_text(device, CL_DEVICE_NAME)),
      types_(types_of(device)),
      // Without -w, drivers print warnings about generated code on the user's terminal.
      options_("-cl-std=CL1.2 -w") {
    // A driver that does not report this refuses the option.
    if ((device_info<cl_device_fp_config>(device, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) !=
        0)
        options_ += " -cl-fp32-correctly-rounded-divide-sqrt";
    const std::string driver = device_text(device, CL_DRIVER_VERSION);
    signature_ = fmt::format("{}\n{}\n{}\n", name_, device_text(device, CL_DEVICE_VERSION), driver);
    // This depends on how PoCL arranges its headers, which later versions have changed.
    declares_builtins_ = runtime_ == runtime::pocl && driver.starts_with("3.1");
    if (declares_builtins_) options_ += skip_builtins_option;
}

std::string compiler::limitation(const std::function<cl_context()>& context) {
    if (device_info<cl_bool>(device_, CL_DEVICE_AVAILABLE) == CL_FALSE) return "it is not available";
    if (device_info<cl_bool>(device_, CL_DEVICE_COMPILER_AVAILABLE) == CL_FALSE) return "it has no compiler";
    const std::string language = device_text(device_, CL_DEVICE_OPENCL_C_VERSION);
    if (language.starts_with("OpenCL C 1.0") || language.starts_with("OpenCL C 1.1")) return "it lacks OpenCL C 1.2";
    if (most_lanes_of(device_) < tree::lanes) return fmt::format("it lacks groups of {} lanes", tree::lanes);
    if (!types_.long_integers) return "it lacks 64-bit integers";
    // Doubles and 64-bit atomics do not count, because programs can be written without them.
    const std::string_view need = arithmetic(context, number_type::f32).missing();
    return need.empty() ? "" : fmt::format("it lacks {} in float", need);
}

float_capabilities compiler::arithmetic(const std::function<cl_context()>& context, number_type type) {
    const std::scoped_lock lock(probe_mutex_);
    if (const auto known = probed_.find(type); known != probed_.end()) return known->second;
    const std::string source = arithmetic_probe_source(type);
    const std::string key = fmt::format("{}{} verdict\n{}", signature_, options_, source);
    using stored = std::array<char, sizeof(float_capabilities)>;
    stored verdict{};
    if (const std::optional<std::string> cached = cache_.find(key); cached && cached->size() == verdict.size()) {
        std::ranges::copy(*cached, verdict.begin());
    } else {
        const program_owner program = own(compile(context(), source, options_));
        verdict = std::bit_cast<stored>(run_arithmetic_probe(context(), device_, program.get(), type));
        cache_.store(key, {verdict.data(), verdict.size()});
    }
    return probed_[type] = std::bit_cast<float_capabilities>(verdict);
}

std::string compiler::source_of(cl_context context, const ir::kernel& kernel) {
    require_types(kernel, types_, name_);
    dialect language = runtime_ == runtime::nvidia ? nvidia_opencl_c
                       : runtime_ == runtime::rocm ? amd_opencl_c
                                                   : opencl_c;
    std::string preamble(language.preamble);
    for (const number_type type : {number_type::f32, number_type::f64}) {
        if (!computes_in(kernel.code, type)) continue;
        const float_capabilities offered = arithmetic([&] { return context; }, type);
        if (!offered.missing().empty())
            refuse_kernel(kernel, fmt::format("{} in {}", offered.missing(), type_name(type)), name_,
                          ", so its bits would differ from those of other devices");
        (type == number_type::f32 ? language.exact_floats : language.exact_doubles) = offered.exact;
        const auto is_emulated = [&](const ir::statement& next) {
            return next.type == type && language.emulates(next);
        };
        if (std::ranges::any_of(kernel.code.statements, is_emulated)) preamble += exact_functions_source(type);
    }
    language.preamble = preamble;
    return print_kernel(kernel, language);
}

// PoCL 3.1 gives wrong results for some nests of barriers that its first round of optimisation has rearranged.
std::string compiler::options_for(const ir::kernel& kernel) const {
    return kernel.code.contains(opcode::barrier) && runtime_ == runtime::pocl ? options_ + " -cl-opt-disable"
                                                                              : options_;
}

cl_program compiler::load(cl_context context, const std::string& binary, const std::string& options) const {
    const std::size_t size = binary.size();
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    program_owner program = own(api().clCreateProgramWithBinary(context, 1, &device_, &size, &bytes, nullptr, nullptr));
    if (!program || api().clBuildProgram(program.get(), 1, &device_, options.c_str(), nullptr, nullptr) != CL_SUCCESS)
        return nullptr;
    return program.release();
}

cl_program compiler::compile(cl_context context, const std::string& source, const std::string& options) const {
    const std::string whole = declares_builtins_ ? with_builtins_declared(source) : source;
    const char* text = whole.c_str();
    cl_int status = CL_SUCCESS;
    program_owner program = own(nullptr);
    // PoCL may fail when processes, such as ranks, build one program at once (its issue 1480). Other options give the
    // second try a folder of its own in PoCL's cache.
    for (const std::string& tried : {options, fmt::format("{} -DORIME_PROCESS={}", options, getpid())}) {
        program = own(api().clCreateProgramWithSource(context, 1, &text, nullptr, &status));
        check(status, "take a kernel's source");
        status = api().clBuildProgram(program.get(), 1, &device_, tried.c_str(), nullptr, nullptr);
        if (status == CL_SUCCESS) return program.release();
    }

    std::size_t size = 0;
    api().clGetProgramBuildInfo(program.get(), device_, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
    std::string log(size, '\0');
    api().clGetProgramBuildInfo(program.get(), device_, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
    throw device_error(fmt::format("OpenCL could not compile a kernel (error {}):\n{}", status, log.c_str()));
}

compiler::result compiler::build(cl_context context, const ir::kernel& kernel) {
    const std::string source = source_of(context, kernel);
    watch::dump_source(kernel.name, "cl", source);
    const std::string options = options_for(kernel);
    const std::string key = fmt::format("{}{} {}\n{}", signature_, options, kernel.resident_groups, source);
    const std::optional<std::string> cached = cache_.find(key);
    program_owner program = own(cached ? load(context, *cached, options) : nullptr);
    const bool from_cache = program != nullptr;
    if (!from_cache) {
        program = own(compile(context, source, options));
        std::string binary = binary_of(program.get());
        if (runtime_ == runtime::nvidia && ask_for_resident_groups(binary, kernel.resident_groups))
            if (cl_program roomier = load(context, binary, options)) program = own(roomier);
        if (!binary.empty()) cache_.store(key, binary);
    }
    return {program.release(), from_cache};
}

} // namespace orime::detail::opencl
