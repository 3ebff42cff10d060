#include "core/lowering/grid_sync.hpp"

#include "core/ir/traced_bits.hpp"

#include <orime/math.hpp>

#include <algorithm>

namespace orime::detail {
namespace {

using word = kernel_value<std::uint64_t>;

int words_for(number_type type) { return ir::size_of(type) == 8 ? 2 : 1; }

/// Returns the most words that one sender publishes.
int count_words(const kernel_key& key) {
    int most = 1;
    for (const traced_kernel* kernel : key.kernels) {
        int words = 0;
        for (const ir::parameter& part : kernel->results()) words += words_for(part.type);
        if (kernel->is_reduction()) most = std::max(most, words);
    }
    return most;
}

} // namespace

std::size_t grid_sync_bytes(const kernel_key& key) {
    return std::size_t{2} * tree::lanes * sizeof(std::uint64_t) * static_cast<std::size_t>(count_words(key));
}

grid_sync::grid_sync(kernel_writer& writer, const kernel_key& key)
    : has_other_groups_(key.resident_groups > 0), words_(count_words(key)) {
    writer.select_kernel(key.kernels.size());
    ir::parameter model{.kind = parameter_kind::array, .type = number_type::u64, .coherent = true, .name = "mailbox"};
    buffer_ = writer.array(1, model);
    model.acquires = true;
    model.name = "acquired_mailbox";
    acquiring_buffer_ = writer.array(2, model);
}

void grid_sync::begin(sync_kind kind) {
    sync_number_ += 1;
    orders_memory_ = has_other_groups_ && kind == sync_kind::fenced_barrier;
}

index_value grid_sync::place(const index_value& sender, int word) const {
    return (cast<std::int64_t>(sync_number_ & 1) * words_ + word) * tree::lanes + sender;
}

void grid_sync::publish(const index_value& sender, const value_list& values) const {
    if (orders_memory_) synchronise(opcode::fence);
    int next = 0;
    const auto send = [&](const word& bits) {
        store(buffer_, place(sender, next++), (sync_number_ << 32 | (bits & UINT32_MAX)).id());
    };
    for (const value_id value : values) {
        const number_type type = type_of_value(value);
        for (int half = 0; half < words_for(type); ++half) send(traced_bits(value, type) >> 32 * half);
    }
    if (values.empty()) send(0);
}

void grid_sync::gather(const index_value& senders, const value_list& variables) const {
    // Lanes may run one after another, so the data must be there before any of them polls.
    if (!has_other_groups_) synchronise(opcode::barrier);
    const index_value lane = builtin(opcode::lane);
    when(lane < senders, [&] {
        kernel_value<bool> is_missing = true;
        int next = 0;
        const auto receive = [&] {
            const word cell(defined_by{load(orders_memory_ ? acquiring_buffer_ : buffer_, place(lane, next++))});
            is_missing = is_missing | ((cell >> 32) != sync_number_);
            return cell & UINT32_MAX;
        };
        const auto receive_all = [&] {
            is_missing = false;
            for (const value_id variable : variables) {
                word bits = receive();
                if (words_for(type_of_value(variable)) == 2) bits |= receive() << 32;
                trace::write(variable, from_traced_bits(bits, type_of_value(variable)));
            }
            if (variables.empty()) receive();
        };
        repeat_while([&] { return +is_missing; }, receive_all);
    });
}

} // namespace orime::detail
