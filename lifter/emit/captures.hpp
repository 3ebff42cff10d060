// Makes the parameters for what a kernel takes from the host, and notes under which conditions the host may read each.
#pragma once

#include "lifter/analysis/kernel_facts.hpp"
#include "lifter/emit/writer.hpp"

#include <orime/detail/markers.hpp>

#include <set>

namespace orime::lifter {

/// A guard holds if its parent holds, and then its condition. The first always holds.
struct guard {
    std::size_t parent = 0;
    host_id condition = -1;
};

/// read_host computes this value if any of these guards holds, and otherwise leaves zero.
struct slot {
    host_id value;
    std::set<std::size_t> guards = {};
};

/// Says what is known of an array's layout on a CPU.
struct native_layout {
    detail::fixed_layout kind = detail::fixed_layout::none; ///< A region may change that of the user's own memory too.
    std::string function = {};    ///< This one of the user's module gives the offsets of another layout than aos.
    std::string struct_name = {}; ///< For the user's own memory, this names the type of its elements.
};

/// The host's side of a kernel.
struct host_program {
    std::vector<guard> guards = {guard{}};
    std::vector<slot> slots;
    std::vector<native_layout> layouts; ///< It has one for each capture.
};

class capture_table {
public:
    /// The writer has the parameters that come before the captures.
    capture_table(kernel_facts& facts, writer& out);

    /// Later uses happen in this block.
    void enter(block_id block) { block_ = block; }

    value_id number(host_id value, number_type type, const std::string& name);
    const detail::capture& of_root(std::size_t which);

    /// Drops the captures that the finished body does not use, and brings its parameters into their final order.
    host_program complete(detail::lifted_program& program);

private:
    struct entry {
        detail::capture own;
        std::vector<host_id> values;
        native_layout layout = {};
        std::size_t parameter_count = 0;
        std::set<std::size_t> guards = {};
    };

    std::set<std::size_t> guards_of_edge(block_id from, block_id to);
    /// Replaces a condition and its negation by their parent, and drops the guards that imply another.
    void simplify(std::set<std::size_t>& guards) const;
    entry describe(const root& own, const shape& held);
    void declare_parameters(entry& made);
    int slot_for(host_id value, const std::set<std::size_t>& guards);
    void add_host_reads(host_id value, const entry& user, detail::lifted_program& program, std::set<host_id>& seen);
    void note_deciding_reads(detail::lifted_program& program) const;

    kernel_facts& facts_;
    writer& out_;
    std::size_t first_parameter_;
    host_program host_;
    std::vector<std::set<std::size_t>> guards_of_; ///< A block can run only if one of its guards holds.
    std::map<std::pair<std::size_t, host_id>, std::size_t> branches_;
    block_id block_ = 0;
    std::deque<entry> entries_;
    std::map<std::pair<host_id, number_type>, std::size_t> numbers_;
    std::map<std::size_t, std::size_t> roots_;
    std::map<host_id, int> slots_;
    std::map<host_id, std::size_t> reads_;
};

} // namespace orime::lifter
