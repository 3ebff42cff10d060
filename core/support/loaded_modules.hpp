// Walks the executable and the shared libraries that the process has loaded.
#pragma once

#include <link.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

namespace orime::detail {

using elf_segment = ElfW(Phdr);

struct loaded_module {
    std::uintptr_t base; ///< It is 0 for an executable that is not position-independent.
    std::span<const elf_segment> segments;

    [[nodiscard]] std::uintptr_t start_of(const elf_segment& segment) const { return base + segment.p_vaddr; }
    [[nodiscard]] bool holds(std::uintptr_t address) const {
        return std::ranges::any_of(segments, [&](const elf_segment& segment) {
            return segment.p_type == PT_LOAD && address - start_of(segment) < segment.p_memsz;
        });
    }
};

/// Calls `visit` with each module. No module can be unloaded meanwhile.
template <class Visit>
void for_each_module(Visit visit) {
    const auto call = [](dl_phdr_info* module, std::size_t /*size*/, void* visitor) {
        (*static_cast<Visit*>(visitor))(loaded_module{module->dlpi_addr, {module->dlpi_phdr, module->dlpi_phnum}});
        return 0;
    };
    dl_iterate_phdr(call, &visit);
}

} // namespace orime::detail
