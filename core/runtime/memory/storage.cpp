#include "core/runtime/memory/storage.hpp"

#include "core/environment.hpp"
#include "core/layout/layout_check.hpp"
#include "core/runtime/memory/host_pool.hpp"
#include "core/runtime/watch/describe.hpp"
#include "core/runtime/watch/events.hpp"

#include <orime/error.hpp>

#include <cstring>

namespace orime::detail {

// Only if ORIME_DEVICE names the check device does an array get whole pages to guard, because those waste memory.
storage::storage(const structure& shape, data_label label, bool lends)
    : shape_(shape), label_(std::move(label)), bytes_(bytes_in_layout(as_declared, shape)), all_(all_fields(shape)),
      is_guardable_(lends && environment("ORIME_DEVICE").starts_with("check")) {}

void storage::move(std::shared_ptr<storage>& source, std::shared_ptr<storage>& target) {
    const auto is_known = [](const std::shared_ptr<storage>& variable) { return variable.use_count() > 1; };
    const auto nothing = [] {
        storage empty(bytes_structure(0), {});
        empty.has_been_moved_ = true;
        return empty;
    };
    if (!source || source->moved_to_) {
        if (is_known(target))
            *target = nothing();
        else
            target.reset();
        return;
    }
    if (target && !source->block) source->block = target->block;
    if (!is_known(source) && !is_known(target)) {
        target = std::move(source);
        return;
    }
    if (!target) target = std::make_shared<storage>(nothing());
    *target = std::exchange(*source, nothing());
    target->has_been_moved_ = true;
    if (is_known(source))
        source->moved_to_ = target;
    else
        source.reset();
}

void storage::swap(storage& a, storage& b) {
    std::swap(a, b);
    std::swap(a.label_, b.label_);
    std::swap(a.block, b.block);
    std::swap(a.has_been_moved_, b.has_been_moved_);
}

arrangement storage::layout() const { return has_copy_on(home_) ? copy_->layout() : as_declared; }

layout_report storage::report() const {
    if (advisor_) return advisor_->report(layout());
    return {"aos", is_row_of_numbers(shape_) ? "a row of numbers has no other layout" : "no device has used it yet"};
}

void storage::guard_host() {
    if (!is_lent_) return;
    auto* guard = new page_guard({static_cast<std::byte*>(host_.get()), in_whole_pages(bytes_)}, on_host_ == all_,
                                 "the host has used a span of " + describe(label_) +
                                     " after a loop had used the array; call read() or write() again after each loop");
    guard_.reset(guard, [memory = host_](page_guard* ended) {
        const runtime_lock lock;
        delete ended;
    });
}

void storage::lift_guard() {
    if (guard_) std::exchange(guard_, nullptr)->lift();
}

std::span<std::byte> storage::host_bytes() {
    lift_guard();
    if (!host_) {
        host_ = is_guardable_ ? std::shared_ptr<void>(allocate_pages(8 * words())) : allocate_pooled(8 * words());
        // Conversions leave padding alone, so it starts as zeros.
        if (shape_.element->size.packed != shape_.element->size.declared) std::memset(host_.get(), 0, 8 * words());
    }
    return {static_cast<std::byte*>(host_.get()), bytes_};
}

void storage::copy(direction way, const field_set& fields) {
    copy_->use(way == direction::to_device ? access_mode::exclusive : access_mode::shared);
    watch::copying(copy_->device(), way, label_, [&] { copy_->copy(way, host_bytes(), 0, fields); });
}

/// A `helper` that shares the host's memory does the zeroing, so that pages lie near the threads that will use them.
void storage::bring_to_host(device_state* helper) {
    if (on_host_ == all_) return;
    const std::span<std::byte> host = host_bytes();
    if (!is_blank()) {
        // Picking fields out of the declared layout would be slower than taking them all.
        const bool whole = copy_->layout() == as_declared && on_device_ == all_;
        copy_->device().queues().download_alone([&] { copy(direction::to_host, whole ? all_ : all_ & ~on_host_); });
    } else if (helper != nullptr) {
        helper->zero({host.data()}, 8 * words());
    } else {
        constexpr std::size_t brief_words = 4096;
        const auto clear = [&] { std::memset(host.data(), 0, 8 * words()); };
        words() <= brief_words ? clear() : unlocked(clear);
    }
    on_host_ = all_;
}

void* storage::on_host(bool will_write) {
    lift_guard();
    is_lent_ = is_guardable_;
    bring_to_host();
    if (will_write) on_device_.reset();
    if (will_write) stale_in_halo.reset();
    if (!std::exchange(host_is_visiting_, true) && advisor_ && home_->traits().shares_host_memory)
        advisor_->note_host_visit(layout());
    return host_.get();
}

void storage::move_to(device_state& device, const arrangement& wanted) {
    const bool in_place = device.traits().shares_host_memory && wanted == as_declared;
    if (has_copy_on(&device) && !in_place) {
        if (copy_->layout() != wanted) copy_->rearrange(wanted, on_device_);
    } else if (has_copy_on(&device) || !in_place) {
        if (copy_) reservation::wait_for_readers();
        if (on_device_.any()) bring_to_host();
        on_device_.reset();
        copy_.reset();
        // If the device has no room, the contents are left complete on the host, with no home device.
        if (home_ != &device) {
            home_ = nullptr;
            advisor_.reset();
        }
        if (!in_place) copy_.emplace(device, shape_, wanted);
    }
}

void storage::settle(device_state& device, const workload& coming) {
    if (bytes_ == 0) return;
    const bool arrives = home_ != &device;
    if (is_row_of_numbers(shape_)) {
        if (arrives) move_to(device, as_declared);
    } else if (arrives) {
        auto advisor = std::make_unique<layout_advisor>(shape_, device.traits().kind);
        move_to(device,
                has_copy_on(&device) && !coming.needs_declared ? copy_->layout() : advisor->first_choice(coming));
        advisor_ = std::move(advisor);
    } else {
        try {
            // A device that shares the host's memory goes back to the host's copy, where only the fields that loops
            // wrote are out of date.
            const double stale = on_host_ == all_ ? 0
                                                  : static_cast<double>((all_ & ~on_host_).count()) /
                                                        static_cast<double>(shape_.element->fields.size());
            move_to(device, advisor_->next_choice(layout(), coming, device.traits().shares_host_memory ? stale : 1));
        } catch (const device_error&) {
            if (coming.needs_declared || !advisor_->give_up()) throw;
        }
    }
    home_ = &device;
}

kernel_arg storage::on_device(device_state& device, const field_set& touched, const field_set& written) {
    if (bytes_ == 0) return {};
    lift_guard();
    if (home_ != &device) settle(device, {});
    host_is_visiting_ = false;
    if (block) stale_in_halo &= ~written;
    if (!has_copy_on(&device)) {
        bring_to_host(&device);
        on_device_ &= ~written;
        return {host_.get()};
    }
    const bool writes = written.any();
    const bool needs_zeros = is_blank();
    copy_->use(writes || needs_zeros ? access_mode::exclusive : access_mode::shared);
    if (needs_zeros) {
        if (!is_scratch) copy_->zero();
        on_device_ = all_;
    } else if (on_device_ != all_ && (touched & ~on_device_).any()) {
        // Each upload reads all of the host's copy, so the second one takes whatever is left.
        const field_set fields = on_device_.none() && copy_->layout() != as_declared ? touched : all_ & ~on_device_;
        copy(direction::to_device, fields);
        on_device_ |= fields;
    }
    if (writes) on_host_ &= ~written;
    if (device.traits().audits_memory) guard_host();
    return copy_->data();
}

kernel_arg storage::on_device(device_state& device, bool will_write) {
    return on_device(device, all_, will_write ? all_ : field_set());
}

kernel_arg storage::overwritten_on(device_state& device) {
    settle(device, {});
    const bool in_place = !has_copy_on(&device);
    (in_place ? on_host_ : on_device_) = all_;
    (in_place ? on_device_ : on_host_).reset();
    note_use_on(device, true);
    return in_place ? kernel_arg{host_bytes().data()} : copy_->data();
}

void storage::note_use_on(const device_state& device, bool writes) const {
    if (has_copy_on(&device)) copy_->use(writes ? access_mode::exclusive : access_mode::shared);
}

} // namespace orime::detail
