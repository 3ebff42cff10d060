#include "core/runtime/resolve/kernel_versions.hpp"

#include "core/runtime/device/registry.hpp"
#include "core/runtime/resolve/global_writes.hpp"

#include <fmt/format.h>

namespace orime::detail {
namespace {

/// A GPU compiles each version, so a value that changes at every launch would make the program crawl.
constexpr std::size_t most_versions = 32;

/// The library's own kernels read no globals, and its tests have compared their forms.
bool is_library_code(const loop_request& work) {
    constexpr std::string_view here = __FILE__;
    constexpr std::string_view root = here.substr(0, here.rfind("core/runtime/"));
    if (work.code->rank == 0 || work.source.file == nullptr) return true;
    const std::string_view file = work.source.file;
    if (root.empty() || !file.starts_with(root)) return false;
    const std::string_view path = file.substr(root.size());
    return path.starts_with("algorithms/") || path.starts_with("solvers/") || path.starts_with("distributed/");
}

std::unique_ptr<traced_kernel> make_version(const loop_request& work) {
    auto version = std::make_unique<traced_kernel>(*work.code, is_library_code(work));
    if (version->is_library_code()) return version;
    if (!version->is_pure()) refuse_global_writes(*version);
    const keep_locked versions_are_shared;
    named_device("check").planner().run_trial({work, version.get()});
    return version;
}

traced_kernel& find_version(const loop_request& work) {
    static auto& versions = *new std::map<const kernel_code*, std::vector<std::unique_ptr<traced_kernel>>>;
    std::vector<std::unique_ptr<traced_kernel>>& known = versions[work.code];
    for (const std::unique_ptr<traced_kernel>& version : known)
        if (version.get() != work.code->traced && version->is_current()) return *version;
    if (known.size() == most_versions)
        throw kernel_error(fmt::format("it reads a global or static variable that has changed {} times, and each value "
                                       "needs a compilation; pass the value through .with(...)",
                                       most_versions));
    return *known.emplace_back(make_version(work));
}

} // namespace

traced_kernel& trace_anew(const loop_request& work) {
    traced_kernel*& current = work.code->traced;
    if (current != nullptr && (current->is_pure() || current->is_current())) return *current;
    try {
        current = &find_version(work);
    } catch (const kernel_error& reason) {
        throw kernel_error(fmt::format("{} is refused: {}", describe(work), reason.what()));
    }
    return *current;
}

} // namespace orime::detail
