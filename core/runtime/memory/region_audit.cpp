#include "core/runtime/memory/region_audit.hpp"

#include "core/environment.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace orime::detail {

region_audit::region_audit(const host_bytes& memory, clause_kind opened_by)
    : host_(memory.data), seen_(memory.size), origins_(memory.size), is_scratch_(opened_by == clause_kind::create) {
    for (const std::string& word : environment_words("ORIME_CHECK_ALLOW")) {
        if (word != "unwritten" && word != "stale" && word != "lost")
            throw input_error(fmt::format("ORIME_CHECK_ALLOW has \"{}\"; it takes any of unwritten,stale,lost", word));
        (word == "unwritten" ? allows_unwritten_ : word == "stale" ? allows_stale_ : allows_lost_) = true;
    }
}

void region_audit::note_copy(direction way, const host_bytes& part) {
    const auto offset = static_cast<std::size_t>(part.data - host_);
    std::memcpy(&seen_[offset], part.data, part.size);
    const std::span<origin> origins = std::span(origins_).subspan(offset, part.size);
    if (way == direction::to_device)
        std::ranges::fill(origins, origin::host);
    else if (std::ranges::find(origins, origin::loop) != origins.end())
        ever_used_ = latest_used_ = true;
}

void region_audit::note_foreign_use() { ever_used_ = latest_used_ = allows_unwritten_ = allows_stale_ = true; }

void region_audit::begin_loop() { writer_is_old_ = true; }

region_audit::verdict region_audit::load(std::size_t offset, std::size_t size) {
    for (std::size_t k = offset; k < offset + size; ++k) {
        if (origins_[k] == origin::nothing && !allows_unwritten_) return verdict::unwritten;
        if (origins_[k] != origin::nothing && seen_[k] != host_[k] && !allows_stale_) return verdict::stale;
    }
    if (origins_[offset] == origin::loop) {
        ever_used_ = true;
        latest_used_ |= writer_is_old_;
    }
    return verdict::sound;
}

void region_audit::store(std::size_t offset, std::size_t size) {
    std::memcpy(&seen_[offset], host_ + offset, size);
    std::fill_n(&origins_[offset], size, origin::loop);
    latest_used_ = false;
}

void region_audit::set_writer(std::string text) {
    writer_ = std::move(text);
    writer_is_old_ = false;
}

// An iteration's last pass usually leaves values in its scratch arrays that nothing needs.
std::string region_audit::lost_result() const {
    return allows_lost_ || (is_scratch_ ? ever_used_ : latest_used_) ? "" : writer_;
}

} // namespace orime::detail
