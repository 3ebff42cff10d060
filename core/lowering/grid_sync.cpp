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
    // The last two words are for the roll call.
    return sizeof(std::uint64_t) * static_cast<std::size_t>(2 * tree::lanes * count_words(key) + 2);
}

grid_sync::grid_sync(kernel_writer& writer, const kernel_key& key)
    : has_other_groups_(key.resident_groups > 0), has_independent_lanes_(key.has_independent_lanes),
      words_(count_words(key)) {
    writer.select_kernel(key.kernels.size());
    ir::parameter model{.kind = parameter_kind::array, .type = number_type::u64, .coherent = true, .name = "mailbox"};
    buffer_ = writer.array(1, model);
    model.acquires = true;
    model.name = "acquired_mailbox";
    acquiring_buffer_ = writer.array(2, model);
}

std::pair<index_value, index_value> grid_sync::call_roll(kernel_writer& writer) const {
    constexpr std::uint64_t closed = std::uint64_t{1} << 32;
    constexpr std::int64_t most_polls = 100; // That is some tens of microseconds, and groups start within a few.
    const std::int64_t arrivals = 2 * tree::lanes * words_;
    const std::int64_t present = arrivals + 1;
    const auto read = [&](std::int64_t where) { return word(defined_by{load(buffer_, where)}); };
    const auto add_to_arrivals = [&](std::uint64_t amount) {
        return word(defined_by{atomic(atomic_kind::add, buffer_, arrivals, id_as<std::uint64_t>(amount))});
    };

    const int answers = writer.shared_array(number_type::u64, 2);
    when(builtin(opcode::lane) == 0, [&] {
        const word number = add_to_arrivals(1);
        when(number == 0U, [&] {
            index_value polls = 0;
            repeat_while([&] { return (polls < most_polls) & (read(arrivals) < builtin(opcode::group_count)); },
                         [&] { polls += 1; });
            store(buffer_, present, add_to_arrivals(closed).id());
        });
        word count = 0U;
        repeat_while([&] { return (number < closed) & (count == 0U); }, [&] { count = read(present); });
        store(answers, 0, number.id());
        store(answers, 1, count.id());
    });
    synchronise(opcode::barrier);
    return {cast<std::int64_t>(word(defined_by{load(answers, 0)})),
            cast<std::int64_t>(word(defined_by{load(answers, 1)}))};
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
    if (!has_other_groups_ || !has_independent_lanes_) synchronise(opcode::barrier);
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
