#include "core/runtime/device_state.hpp"
#include "core/runtime/lock.hpp"
#include "core/runtime/recording.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <cstdio>

namespace orime {

void data_region::open(std::initializer_list<detail::data_clause> clauses) {
    detail::require_not_recording("a data region cannot begin");
    std::vector<detail::data_item> with_contents;
    for (const detail::data_clause& clause : clauses) {
        for (const detail::data_item& item : clause.items) {
            if (item.memory.size == 0) continue;
            with_contents.push_back(item);
            held_.push_back(item.memory);
        }
    }
    const auto lock = detail::lock_runtime();
    device_->present().enter(with_contents);
}

void data_region::leave(bool copy_out) {
    const auto lock = detail::lock_runtime();
    device_->present().leave(std::exchange(held_, {}), copy_out);
}

void data_region::close() { leave(true); }

data_region::~data_region() {
    try {
        leave(std::uncaught_exceptions() <= exceptions_at_entry_);
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "orime: a data region could not copy its results to the host: %s\n", failure.what());
    }
}

void detail::update(direction way, const host_bytes& memory, device_state* device) {
    const char* name = way == direction::to_host ? "update_host" : "update_device";
    require_not_recording(fmt::format("orime::{} cannot be called", name));
    if (memory.size == 0) return;

    const auto lock = lock_runtime();
    std::vector<mirror*> copies;
    for (device_state* candidate : device == nullptr ? known_devices() : std::vector{device})
        if (mirror* found = candidate->present().find(memory)) copies.push_back(found);
    if (copies.empty())
        throw input_error(fmt::format("{}: the {} bytes at {} are in no data region{}", name, memory.size,
                                      fmt::ptr(memory.data), device == nullptr ? "" : " on " + device->name()));
    if (copies.size() > 1 && way == direction::to_host)
        throw input_error(fmt::format("update_host: the memory is present on {} devices; name one as the last argument",
                                      copies.size()));
    for (mirror* copy : copies) copy->copy(way, memory);
}

} // namespace orime
