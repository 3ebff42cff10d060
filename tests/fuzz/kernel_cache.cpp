// An entry that has been changed in any way is a miss, or holds what its checksum vouches for.
#include "backends/common/kernel_cache.hpp"

#include "support.hpp"

#include <fmt/format.h>
#include <zlib.h>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const orime::detail::kernel_cache cache(fuzz::scratch_folder());
    static const std::filesystem::path file = [] {
        cache.store("key", "binary");
        return std::filesystem::directory_iterator(fuzz::scratch_folder())->path();
    }();
    const std::string_view start = "orime kernel cache 1\n3\nkey";
    const std::string bytes(reinterpret_cast<const char*>(data), size);
    const std::string sealed = fmt::format("{}{:08x}", bytes, crc32_z(0, data, size)); // A fuzzer would never guess it.

    fuzz::overwrite(file, sealed);
    const std::optional<std::string> binary = cache.find("key");
    fuzz::require(bytes.starts_with(start) ? binary == bytes.substr(start.size()) : !binary);
    fuzz::overwrite(file, bytes);
    if (const std::optional<std::string> found = cache.find("key"))
        fuzz::require(bytes.starts_with(std::string(start) + *found));
    return 0;
}
