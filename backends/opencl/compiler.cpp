#include "backends/opencl/compiler.hpp"

#include "backends/common/printer.hpp"
#include "backends/opencl/fma_probe.hpp"
#include "backends/opencl/pocl_builtins.hpp"
#include "core/runtime/watch/settings.hpp"

#include <orime/detail/loop_request.hpp>
#include <orime/error.hpp>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <memory>

namespace orime::detail::opencl {
namespace {

constexpr std::string_view kernel_head = "__kernel __attribute__((reqd_work_group_size({0}, 1, 1))) void";

constexpr dialect opencl_c{.preamble = "#pragma OPENCL FP_CONTRACT OFF\n",
                           .enable_doubles = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n",
                           .enable_long_atomics = "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n"
                                                  "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable\n",
                           .kernel_head = kernel_head,
                           .min_blocks_head = kernel_head,
                           .global = "__global ",
                           .shared = "__local ",
                           .shared_pointer = "__local ",
                           .constant = "__constant ",
                           .no_alias = "restrict ",
                           .separate_offsets = true,
                           .lane = "get_local_id(0)",
                           .group = "get_group_id(0)",
                           .group_count = "get_num_groups(0)",
                           .barrier = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)",
                           .fence = "mem_fence(CLK_GLOBAL_MEM_FENCE)",
                           .acquiring_load = "", // Only multi-group persistent kernels need it.
                           .atomic_prefix = {"atomic_", "atom_"},
                           .atomic_names = {"add", "min", "max", "and", "or", "xor", "xchg", "cmpxchg"},
                           .atomic_long = "long",
                           .adds_floats = false,
                           .float_suffix = "",
                           .popcount = "popcount",
                           .float_to_bits = "as_int",
                           .bits_to_float = "as_float",
                           .double_to_bits = "as_long",
                           .bits_to_double = "as_double"};

/// NVIDIA's compiler takes PTX, whose fences order memory for a whole device, as none in OpenCL C 1.2 does.
constexpr dialect nvidia_opencl_c = [] {
    dialect language = opencl_c;
    language.fence = ptx_fence;
    return language;
}();

bool is_recent_nvidia(cl_device_id device) {
    constexpr cl_device_info compute_capability_major = 0x4000;
    return has_extension(device, "cl_nv_compiler_options") && has_extension(device, "cl_nv_device_attribute_query") &&
           device_info<cl_uint>(device, compute_capability_major) >= 7;
}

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

float_capabilities float_capabilities_of(cl_device_fp_config reported) {
    return {.denormals = (reported & CL_FP_DENORM) != 0,
            .infinities_and_nan = (reported & CL_FP_INF_NAN) != 0,
            .rounding_to_nearest = (reported & CL_FP_ROUND_TO_NEAREST) != 0,
            .fused_multiply_add = (reported & CL_FP_FMA) != 0,
            .exact_divide_and_sqrt = (reported & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0};
}

capabilities capabilities_of(cl_device_id device) {
    capabilities offered{
        .long_integers =
            device_text(device, CL_DEVICE_PROFILE) != "EMBEDDED_PROFILE" || has_extension(device, "cles_khr_int64"),
        .long_atomics = has_extension(device, "cl_khr_int64_base_atomics") &&
                        has_extension(device, "cl_khr_int64_extended_atomics"),
        .has_doubles = has_extension(device, "cl_khr_fp64"),
        .floats = float_capabilities_of(device_info<cl_device_fp_config>(device, CL_DEVICE_SINGLE_FP_CONFIG))};
    // Doubles always divide correctly, so devices do not report it.
    if (offered.has_doubles)
        offered.doubles = float_capabilities_of(device_info<cl_device_fp_config>(device, CL_DEVICE_DOUBLE_FP_CONFIG) |
                                                CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
    return offered;
}

} // namespace

compiler::compiler(cl_device_id device)
    : device_(device), name_(device_text(device, CL_DEVICE_NAME)), offered_(capabilities_of(device)),
      // Without -w, drivers print warnings about generated code on the user's terminal.
      options_("-cl-std=CL1.2 -w") {
    if (offered_.floats.exact_divide_and_sqrt) options_ += " -cl-fp32-correctly-rounded-divide-sqrt";
    const std::string driver = device_text(device, CL_DRIVER_VERSION);
    signature_ = fmt::format("{}\n{}\n{}\n", name_, device_text(device, CL_DEVICE_VERSION), driver);
    // This depends on how PoCL arranges its headers, which later versions have changed.
    declares_builtins_ = boost::icontains(signature_, "pocl") && driver.starts_with("3.1");
    if (declares_builtins_) options_ += skip_builtins_option;
}

bool compiler::has_device_fence() const { return is_recent_nvidia(device_); }

std::string compiler::limitation() const {
    if (device_info<cl_bool>(device_, CL_DEVICE_AVAILABLE) == CL_FALSE) return "it is not available";
    if (device_info<cl_bool>(device_, CL_DEVICE_COMPILER_AVAILABLE) == CL_FALSE) return "it has no compiler";
    const std::string language = device_text(device_, CL_DEVICE_OPENCL_C_VERSION);
    if (language.starts_with("OpenCL C 1.0") || language.starts_with("OpenCL C 1.1")) return "it lacks OpenCL C 1.2";
    if (device_info<std::size_t>(device_, CL_DEVICE_MAX_WORK_GROUP_SIZE) < tree::lanes)
        return fmt::format("it lacks groups of {} lanes", tree::lanes);
    return limitation_of(offered_);
}

void compiler::verify_fma(cl_context context, number_type type) {
    bool& is_fused = (type == number_type::f64 ? offered_.doubles : offered_.floats).fused_multiply_add;
    if (!is_fused || fma_verified_.contains(type)) return;
    const std::string source = fma_probe_source(type);
    const std::string key = fmt::format("{}{} verdict\n{}", signature_, options_, source);
    // Only a success is cached, so that a driver that has been fixed is tested again.
    if (!cache_.find(key)) {
        is_fused = passes_fma_probe(context, device_, own(compile(context, source, options_)).get(), type);
        if (is_fused) cache_.store(key, "fused");
    }
    fma_verified_.insert(type);
}

// PoCL 3.1 gives wrong results for some nests of barriers that its first round of optimisation has rearranged.
bool compiler::has_slow_barriers() const { return boost::icontains(signature_, "pocl"); }

std::string compiler::options_for(const ir::kernel& kernel) const {
    return kernel.code.contains(opcode::barrier) && has_slow_barriers() ? options_ + " -cl-opt-disable" : options_;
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
    program_owner program = own(api().clCreateProgramWithSource(context, 1, &text, nullptr, &status));
    check(status, "take a kernel's source");
    status = api().clBuildProgram(program.get(), 1, &device_, options.c_str(), nullptr, nullptr);
    if (status == CL_SUCCESS) return program.release();

    std::size_t size = 0;
    api().clGetProgramBuildInfo(program.get(), device_, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
    std::string log(size, '\0');
    api().clGetProgramBuildInfo(program.get(), device_, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
    throw device_error(fmt::format("OpenCL could not compile a kernel (error {}):\n{}", status, log.c_str()));
}

compiler::result compiler::build(cl_context context, const ir::kernel& kernel) {
    std::unique_lock lock(capabilities_mutex_);
    for (const number_type type : {number_type::f32, number_type::f64})
        if (computes(kernel.code, opcode::fma, type) && (type == number_type::f32 || offered_.has_doubles))
            verify_fma(context, type);
    require_capabilities(kernel, offered_, name_);
    lock.unlock();
    const std::string source = print_kernel(kernel, is_recent_nvidia(device_) ? nvidia_opencl_c : opencl_c);
    watch::dump_source(kernel.name, "cl", source);
    const std::string options = options_for(kernel);
    const std::string key = fmt::format("{}{} {}\n{}", signature_, options, kernel.resident_groups, source);
    const std::optional<std::string> cached = cache_.find(key);
    program_owner program = own(cached ? load(context, *cached, options) : nullptr);
    const bool from_cache = program != nullptr;
    if (!from_cache) {
        program = own(compile(context, source, options));
        std::string binary = binary_of(program.get());
        if (is_recent_nvidia(device_) && ask_for_resident_groups(binary, kernel.resident_groups))
            if (cl_program roomier = load(context, binary, options)) program = own(roomier);
        if (!binary.empty()) cache_.store(key, binary);
    }
    return {program.release(), from_cache};
}

} // namespace orime::detail::opencl
