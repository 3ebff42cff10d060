#include "core/runtime/watch/settings.hpp"

#include "core/environment.hpp"

#include <orime/error.hpp>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <map>

namespace orime::detail::watch {
namespace {

bool is_on(const char* name, std::string_view choices) {
    const std::string_view value = environment(name);
    if (value.empty() || value == "0" || value == "1") return value == "1";
    throw input_error(fmt::format("{} is \"{}\"; it can be {}", name, value, choices));
}

void read_notify(requests& wanted) {
    const std::map<std::string_view, bool*> kinds{{"launch", &wanted.notify_launch},
                                                  {"copy", &wanted.notify_copy},
                                                  {"region", &wanted.notify_region},
                                                  {"wait", &wanted.notify_wait}};
    for (const std::string& word : environment_words("ORIME_NOTIFY")) {
        if (word != "0" && word != "1" && !kinds.contains(word))
            throw input_error(fmt::format("ORIME_NOTIFY has \"{}\"; it takes any of launch, copy, region and wait, "
                                          "with commas between, or 1 for all",
                                          word));
        for (const auto& [name, is_wanted] : kinds) *is_wanted |= word == "1" || word == name;
    }
}

} // namespace

// Paths are made absolute, because the program may change its folder before they are used.
requests read_environment() {
    requests wanted;
    wanted.explain = is_on("ORIME_EXPLAIN", "0 or 1");
    wanted.stages_halos = is_on("ORIME_MPI_STAGING", "0 or 1");
    read_notify(wanted);

    const std::string_view profile = environment("ORIME_PROFILE");
    if (boost::iends_with(profile, ".json", std::locale::classic())) {
        wanted.timeline = std::filesystem::absolute(profile);
        // Fail now rather than after a long run. Opening to append leaves an earlier timeline intact.
        if (!std::ofstream(wanted.timeline, std::ios::app))
            throw input_error(fmt::format("ORIME_PROFILE: cannot write \"{}\": {}", profile, std::strerror(errno)));
    }
    wanted.profile = !wanted.timeline.empty() || is_on("ORIME_PROFILE", "0, 1, or a file whose name ends in .json");

    if (const std::string_view folder = environment("ORIME_DUMP"); !folder.empty()) {
        wanted.dump_folder = std::filesystem::absolute(folder);
        std::error_code failure;
        std::filesystem::create_directories(wanted.dump_folder, failure);
        if (failure)
            throw input_error(fmt::format("ORIME_DUMP: cannot make the folder \"{}\": {}", folder, failure.message()));
    }
    return wanted;
}

void dump_source(std::string_view kernel, std::string_view extension, std::string_view source) {
    if (settings().dump_folder.empty()) return;
    // The name includes a hash, because one loop can have several kernels, and two loops can have one name.
    const auto variant = static_cast<std::uint32_t>(std::hash<std::string_view>{}(source));
    const std::filesystem::path path = settings().dump_folder / fmt::format("{}.{:08x}.{}", kernel, variant, extension);
    if (!(std::ofstream(path) << source << std::flush))
        throw input_error(fmt::format("ORIME_DUMP: cannot write \"{}\": {}", path.string(), std::strerror(errno)));
}

} // namespace orime::detail::watch
