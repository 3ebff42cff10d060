// Receives the loops that the public templates hand to the runtime.
#include "core/ir/builder.hpp"
#include "core/runtime/api/shared_loop.hpp"
#include "core/runtime/bind/binding.hpp"
#include "core/runtime/cpu/host_backend.hpp"
#include "core/runtime/graph/library_copies.hpp"
#include "core/runtime/graph/recording.hpp"
#include "core/runtime/jit/rehearsal.hpp"
#include "core/runtime/launch/execute.hpp"
#include "core/runtime/process/float_mode.hpp"
#include "core/runtime/resolve/resolve.hpp"
#include "core/runtime/resolve/schedule.hpp"

#include <orime/detail/rehearsal.hpp>

namespace orime::detail {
namespace {

/// The graph keeps the unresolved request, so it follows a moved-from array only until that array is assigned again.
void record_loop(recording& open, loop_request request) {
    const runtime_lock lock;
    const resolved_loop loop = resolve(loop_request(request));
    for (const std::size_t k : loop.kernel->arrays()) request.operands[k].host = loop.operands[k].host;
    if (!request.follows_data) request.device = device_of(loop);
    if (request.device != nullptr) require_present(loop, *request.device);
    if (request.device != nullptr && !needs_count_on_host(loop)) check_schedule(loop, *request.device);
    open.add(std::move(request));
}

} // namespace

operand* add_blank_operands(std::vector<operand>& operands, std::size_t count) {
    operands.resize(operands.size() + count);
    return operands.data() + operands.size() - count;
}

void submit(loop_request&& work) {
    if (ir::builder::any_active())
        throw kernel_error("a kernel cannot start a loop or use a scalar of the host's; for a sequential loop, "
                           "use orime::range");
    require_default_float_mode();
    if (work.spread.on_host) work.device = &host_device();
    recording* open = recording::current();
    if (open == nullptr) claim_from_other_copies(work);

    if (work.share)
        submit_shared(std::move(work));
    else if (open != nullptr)
        record_loop(*open, std::move(work));
    else
        execute(std::move(work));
}

void rehearse(const device& target, const std::function<void()>& launches, std::span<const std::int64_t> lengths) {
    if (!access::state(target)->traits().uses_driver) return;
    rehearsal open(*access::state(target));
    for (const std::int64_t length : lengths) {
        open.items = length;
        launches();
    }
    open.build_all();
}

std::int64_t items_of(const loop_request& work) {
    if (work.count) return read_count(read_on_host(*work.count), work.count_type);
    resolved_loop loop{work};
    count_iterations(loop);
    return loop.items;
}

void refuse_identity(const loop_request& work) {
    throw input_error(describe(work) + ": the identity, combined with itself, gives another value; it must leave "
                                       "every value as it is, so apply a starting value to the result instead");
}

} // namespace orime::detail
