#include "lifter/driver/lift_file.hpp"

#include "lifter/analysis/unsupported.hpp"
#include "lifter/llvm/location.hpp"
#include "lifter/llvm/values.hpp"
#include "lifter/output/generated_file.hpp"
#include "lifter/output/linking.hpp"
#include "lifter/prepare/flatten.hpp"
#include "lifter/prepare/functions.hpp"

#include <fmt/format.h>

#include <utility>

namespace orime::lifter {
namespace {

/// These come after the user's flags, so that they hold.
const words kernel_flags{"-ffp-contract=off", "-fno-trapping-math", "-fno-math-errno",
                         "-fopenmp-simd",     "-Wno-pass-failed",   "-Qunused-arguments"};
const words to_bitcode{"-c", "-emit-llvm", "-fno-lto", "-Xclang", "-disable-llvm-passes", "-x", "c++"};
/// The lifter needs names and lines for its messages. Checks and markers of lifetimes would hide a kernel's structure.
const words for_lifter{"-DORIME_LIFTED_FILE=1", "-fno-discard-value-names", "-fno-sanitize=undefined", "-Xclang",
                       "-disable-lifetime-markers"};

/// Returns a function's name without its scopes and its parameters.
std::string short_name(const std::string& symbol) {
    std::string name = llvm::demangled(symbol);
    name.resize(std::min(name.size(), name.find_first_of("(<[")));
    return name.substr(name.find_last_of(": ") + 1);
}

/// Joins two dependency files of one target. CMake reads only the first rule of such a file.
std::string joined_rules(const std::string& first, const std::string& second) {
    std::size_t end = first.find('\n');
    while (first[end - 1] == '\\') end = first.find('\n', end + 1);
    return first.substr(0, end) + " \\\n" + second.substr(second.find(": ") + 1) + first.substr(end + 1);
}

class file_lifter {
public:
    file_lifter(const std::string& clang, const compiler_command& command, const std::vector<kernel_source>& all)
        : clang_{clang}, command_(command), shared_flags_(command.flags) {
        for (const kernel_source& next : all) {
            if (!std::filesystem::equivalent(next.path, command.sources[0])) {
                others_.push_back(next);
                continue;
            }
            for (const std::string& own : next.flags)
                if (const auto last = std::ranges::find(shared_flags_.rbegin(), shared_flags_.rend(), own);
                    last != shared_flags_.rend())
                    shared_flags_.erase(last.base() - 1);
        }
    }

    void run() {
        llvm::module host = read_source(command_.sources[0], command_.flags + command_.forced_includes +
                                                                 dependency_flags(dependency_file()));
        const auto is_of_openmp = [](llvm::value function) { return llvm::name_of(function).starts_with("__kmpc_"); };
        if (command_.lacks_llvm_openmp && std::ranges::any_of(llvm::functions_in(host), is_of_openmp))
            throw std::runtime_error(
                fmt::format("{} has OpenMP directives, for which clang needs LLVM's runtime: install libomp-dev, "
                            "and link this very target to OpenMP::OpenMP_CXX",
                            command_.sources[0]));
        if (const std::vector<kernel_entry> entries = find_entries(host); !entries.empty()) add_kernels(host, entries);
        if (!command_.has_debug_info) llvm::StripModuleDebugInfo(host);
        const std::string linked = scratch_.new_file("linked.bc");
        if (llvm::WriteBitcodeToFile(host, linked.c_str()) != 0) throw std::runtime_error("could not write " + linked);
        lifter::run(clang_ + command_.flags + last_flags_ + kernel_flags + command_.stage +
                    words{"-w", linked, "-o", command_.output});
    }

private:
    [[nodiscard]] std::string dependency_file() const {
        const std::string named = value_of(command_.dependency_flags, "-MF");
        return named.empty() ? std::filesystem::path(command_.output).replace_extension(".d").string() : named;
    }

    [[nodiscard]] words dependency_flags(const std::string& file) const {
        const words& given = command_.dependency_flags;
        if (given.empty()) return {};
        const bool has_target = !value_of(given, "-MT").empty() || !value_of(given, "-MQ").empty();
        return given + words{"-MF", file} + (has_target ? words{} : words{"-MQ", command_.output});
    }

    llvm::module compile(const std::string& source, const words& flags) {
        const std::string bitcode = scratch_.new_file("module.bc");
        lifter::run(clang_ + flags + kernel_flags + to_bitcode + words{source, "-o", bitcode});
        return llvm::read_module(bitcode);
    }

    llvm::module read_source(const std::string& source, const words& flags) {
        llvm::module read =
            compile(source, flags + for_lifter + (command_.has_debug_info ? words{} : words{"-gline-tables-only"}));
        names_.learn(read);
        return read;
    }

    llvm::module compile_text(const std::string& name, std::string_view text, const words& flags) {
        const std::string source = scratch_.new_file(name);
        write_file(source, text);
        return compile(source, command_.flags + words{"-w"} + flags);
    }

    /// The object file then depends on the other file, and on its headers.
    llvm::module read_other(const kernel_source& other) {
        if (modules_.contains(other.path)) return modules_[other.path];
        const std::string more = scratch_.new_file("other.d");
        llvm::module read = read_source(other.path, shared_flags_ + other.flags + command_.forced_includes +
                                                        dependency_flags(more) + words{"-w"});
        if (!command_.dependency_flags.empty())
            write_file(dependency_file(), joined_rules(read_file(dependency_file()), read_file(more)));
        return modules_[other.path] = read;
    }

    /// Each module is handed out once, since it is then consumed.
    llvm::module find_definition(const std::string& symbol) {
        if (is_in_kernel_library(symbol) && !std::exchange(has_library_, true))
            return compile_text("orime_kernel_library.cpp", kernel_library_source,
                                for_lifter + words{"-gline-tables-only"});
        if (is_known_function(symbol) || is_forbidden_function(symbol) || symbol.starts_with("llvm.") ||
            symbol.starts_with("__"))
            return nullptr;
        // A file that mentions the name is the likeliest to define it.
        std::stable_partition(others_.begin(), others_.end(), [name = short_name(symbol)](const kernel_source& other) {
            return read_file(other.path).find(name) != std::string::npos;
        });
        for (auto other = others_.begin(); other != others_.end(); ++other) {
            llvm::module read = read_other(*other);
            llvm::value function = llvm::GetNamedFunction(read, symbol.c_str());
            const bool is_visible = function != nullptr && llvm::IsDeclaration(function) == 0 &&
                                    llvm::GetLinkage(function) != llvm::linkage::internal;
            if (!is_visible && llvm::GetNamedGlobalAlias(read, symbol.data(), symbol.size()) == nullptr) continue;
            others_.erase(other);
            return read;
        }
        return nullptr;
    }

    void add_kernels(llvm::module host, const std::vector<kernel_entry>& entries) {
        llvm::module flattened =
            flatten_kernels(host, entries, [&](const std::string& symbol) { return find_definition(symbol); });
        if (char* ignored = nullptr; std::getenv("ORIME_KEEP_LIFTED") != nullptr)
            llvm::PrintModuleToFile(flattened, scratch_.new_file("flattened.ll").c_str(), &ignored);
        std::vector<lifted> kernels;
        words refusals;
        for (const kernel_entry& entry : entries) {
            try {
                look_up_foreign_layouts(host, kernels.emplace_back(lift_kernel(flattened, entry, names_)));
            } catch (const refusal& reason) {
                if (std::ranges::find(refusals, reason.what()) == refusals.end()) refusals.emplace_back(reason.what());
            }
        }
        if (!refusals.empty()) {
            fmt::print(stderr, "{}\n", fmt::join(refusals, "\n"));
            throw failed_command{1};
        }
        // This pass takes quadratic time over the one long block that a vectorised kernel becomes.
        constexpr value_id most_statements = 1500;
        if (std::ranges::any_of(kernels, [](const lifted& next) { return next.program.body.size() > most_statements; }))
            last_flags_.emplace_back("-fno-slp-vectorize");
        const words flags{"-fno-strict-aliasing", "-fbracket-depth=4096", "-fno-openmp"};
        link_kernels(host, compile_text("kernels.cpp", print_generated_file(host, kernels), flags), entries, kernels);
    }

    words clang_;
    const compiler_command& command_;
    words shared_flags_;
    /// A graph would take a variable that shares the place of one that it watches for a change of that one.
    words last_flags_{"-mllvm", "-no-stack-coloring"};
    std::vector<kernel_source> others_;
    std::map<std::string, llvm::module> modules_;
    bool has_library_ = false;
    variable_names names_;
    scratch_folder scratch_;
};

} // namespace

void lift_file(const std::string& clang, const compiler_command& command, const std::vector<kernel_source>& all) {
    for (const kernel_source& next : all)
        if (!std::filesystem::exists(next.path))
            throw std::runtime_error(fmt::format("there is no file {}", next.path));
    file_lifter(clang, command, all).run();
}

} // namespace orime::lifter
