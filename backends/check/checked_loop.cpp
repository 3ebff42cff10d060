#include "backends/check/checked_loop.hpp"

#include "backends/check/commutation.hpp"
#include "backends/check/fault.hpp"
#include "backends/check/interpreter.hpp"
#include "backends/check/order.hpp"
#include "core/ir/lifted_program.hpp"
#include "core/ir/passes.hpp"
#include "core/ir/print_log.hpp"
#include "core/runtime/resolve/schedule.hpp"

#include <orime/detail/storage_access.hpp>
#include <orime/error.hpp>

#include <fmt/format.h>

namespace orime::detail::check {
namespace {

/// The cache can be keyed by address, because a function that has passed its trial lasts as long as the program.
const decoded_function& decoded(const ir::function& code) {
    const runtime_lock lock;
    static auto& known = *new std::map<const ir::function*, decoded_function>;
    return known.try_emplace(&code, code).first->second;
}

/// A trial keeps the values that nothing uses, because they too could crash the native form on made-up data.
struct trial_code {
    explicit trial_code(const traced_kernel& kernel)
        : whole_body(ir::skip_copies(kernel.recorded_body())), body(whole_body), combine(kernel.combine()) {}

    ir::function whole_body;
    decoded_function body;
    decoded_function combine;
};

class checked_loop {
public:
    explicit checked_loop(const checked_launch& work)
        : work_(work), loop_(*work.bound.resolved), kernel_(*work.bound.kernel), clock_(work.bound),
          trial_(work.is_trial ? std::make_unique<trial_code>(kernel_) : nullptr),
          body_(trial_ ? trial_->body : decoded(kernel_.body()), clock_,
                std::span(loop_.spread.gang).first(static_cast<std::size_t>(kernel_.code().gang_rank))) {
        for (std::size_t k = 0; k < static_cast<std::size_t>(kernel_.argument_count()); ++k) {
            const ir::parameter& use = kernel_.operands()[k];
            const std::size_t parameter = static_cast<std::size_t>(kernel_.first_argument()) + k;
            if (is_used_array(use) || (trial_ && use.kind == parameter_kind::array))
                arguments_.push_back(&body_.arrays[parameter].emplace(work, k, clock_));
            else if (use.kind != parameter_kind::array)
                body_.numbers[parameter] = number_in(k);
        }
        watch_for_races(arguments_);
        if (work.is_trial) body_.limit_to_trial();
    }

    void run() {
        if (work_.tries_commutation) require_commutation(trial_->combine, clock_);
        std::erase_if(arguments_, [](const checked_array* array) { return !array->is_written(); });
        const std::vector<std::vector<std::byte>> before = copy_written();
        const result_bits results = interpret();
        const std::vector<std::vector<std::byte>> traced = copy_written();

        for (std::size_t k = 0; k < before.size(); ++k) std::ranges::copy(before[k], arguments_[k]->memory().begin());
        const print_log::muted quiet;
        for (const launch& next : work_.native) std::get<host_launch>(next).run_whole();

        for (std::size_t k = 0; k < traced.size(); ++k) arguments_[k]->require_same(traced[k]);
        for (std::size_t part = 0; part < results.size(); ++part) {
            const std::size_t k = kernel_.operands().size() - results.size() + part;
            const number_type type = kernel_.operands()[k].type;
            if (!same_number(type, number_in(k), results[part]))
                report_difference(work_,
                                  results.size() == 1 ? "its result" : fmt::format("part {} of its result", part), type,
                                  number_in(k), results[part]);
        }
    }

private:
    /// Returns the present value of an operand that is a number or a scalar.
    [[nodiscard]] std::uint64_t number_in(std::size_t k) const {
        const kernel_arg& place = work_.bound.from_operand(k).front();
        const ir::parameter& use = kernel_.operands()[k];
        std::uint64_t bits = 0;
        std::memcpy(&bits, use.kind == parameter_kind::scalar ? address<const void>(place) : &place.bits,
                    ir::size_of(use.type));
        return bits;
    }

    [[nodiscard]] std::vector<std::vector<std::byte>> copy_written() const {
        std::vector<std::vector<std::byte>> copies;
        copies.reserve(arguments_.size());
        for (const checked_array* array : arguments_)
            copies.emplace_back(array->memory().begin(), array->memory().end());
        return copies;
    }

    result_bits interpret() {
        try {
            result_bits results = kernel_.rank() == 0      ? body_.run()
                                  : kernel_.is_reduction() ? reduce()
                                  : kernel_.is_scan()      ? scan()
                                                           : loop();
            body_.flush_print();
            return results;
        } catch (const fault& found) {
            body_.flush_print();
            const std::string where = is_combining_         ? " as it combines two results"
                                      : kernel_.rank() == 0 ? ""
                                                            : " in " + clock_.describe(clock_.now());
            const bool has_line = !is_combining_ && body_.site() != 0;
            throw check_error(fmt::format("{} {}{}{}{}", describe(loop_), found.action,
                                          has_line ? " at " + kernel_.code().lifted->sites[body_.site()] : "", where,
                                          found.sequel));
        }
    }

    /// Returns the item's tile, and its position in that.
    [[nodiscard]] std::pair<std::size_t, std::int64_t> place_in_tile(std::int64_t position) const {
        const grid_point point = point_in(loop_.piece->box, position);
        const std::int64_t tile = loop_.piece->tile_at(point);
        return {to_bits(tile), position_in(loop_.piece->box_of(tile), point)};
    }

    /// Calls use(position, results) after each item.
    template <class Use>
    void for_each_item(const Use& use) {
        const std::int64_t items = loop_.count ? read_count(address<void>(work_.bound.count), loop_.count_type)
                                               : work_.bound.field(header::items);
        for (std::int64_t position = 0; position < items; ++position) {
            clock_.begin_item();
            body_.numbers[0] = to_bits(has_tiles(loop_) ? place_in_tile(position).second : position);
            const auto indices = clock_.indices_of(position);
            for (std::size_t d = 0; d < static_cast<std::size_t>(kernel_.rank()); ++d)
                body_.numbers[1 + d] = to_bits(indices[d]);
            use(position, body_.run());
        }
    }

    result_bits loop() {
        for_each_item([](std::int64_t, const result_bits&) {});
        return {};
    }

    result_bits reduce() {
        result_bits identity;
        for (int part = 0; part < kernel_.result_count(); ++part)
            identity.push_back(number_in(static_cast<std::size_t>(kernel_.argument_count()) + identity.size()));
        interpreter combine(trial_ ? trial_->combine : decoded(kernel_.combine()), clock_);
        if (work_.is_trial) combine.limit_to_trial();
        tree_order total(identity, work_.bound.field(header::leaf_length), [&](result_bits& a, const result_bits& b) {
            std::ranges::copy(b, std::ranges::copy(a, combine.numbers.begin()).out);
            is_combining_ = true;
            a = combine.run();
            is_combining_ = false;
        });
        std::vector<tree_order> tiles(has_tiles(loop_) ? to_bits(loop_.piece->tiles()) : 0, total);
        for_each_item([&](std::int64_t position, const result_bits& item) {
            (tiles.empty() ? total : tiles[place_in_tile(position).first]).add(item);
        });
        for (tree_order& tile : tiles) total.add_leaf(tile.close_leaves().front());
        if (loop_.piece) store_leaves(total.close_leaves());
        return total.finish();
    }

    void store_leaves(std::span<const result_bits> leaves) const {
        auto* column = static_cast<std::byte*>(write_on_host(*loop_.piece->results));
        for (std::size_t k = 0; k < leaves[0].size(); ++k, column += leaves.size() * tree::partial_bytes) {
            const std::size_t bytes = ir::size_of(kernel_.results()[k].type);
            for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf)
                std::memcpy(column + leaf * bytes, &leaves[leaf][k], bytes);
        }
    }

    result_bits scan() {
        checked_array& out = *body_.arrays[static_cast<std::size_t>(kernel_.first_argument()) + kernel_.scan_output()];
        scan_order sums(kernel_.scanned_type());
        for_each_item([&](std::int64_t position, const result_bits& item) {
            out.store({{position}}, sums.add(item[0], loop_.spread.is_inclusive));
        });
        return {sums.finish()};
    }

    const checked_launch& work_;
    const resolved_loop& loop_;
    const traced_kernel& kernel_;
    actors clock_;
    std::unique_ptr<trial_code> trial_;
    interpreter body_;
    std::vector<checked_array*> arguments_;
    bool is_combining_ = false;
};

} // namespace

void run_checked(const checked_launch& work) { checked_loop(work).run(); }

} // namespace orime::detail::check
