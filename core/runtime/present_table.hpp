// Which of the user's memory has a copy on one device.
#pragma once

#include "core/runtime/mirror.hpp"

#include <map>

namespace orime::detail {

/// Such as: copyin "pressure" at main.cpp:12.
std::string describe(const data_label& label);

class present_table {
public:
    explicit present_table(device_state& device) : device_(device) {}

    /// Null if none of `memory` is present. Throws input_error, which starts with who(), if only part is.
    template <std::invocable Who>
    [[nodiscard]] mirror* find(const host_bytes& memory, const Who& who) {
        mirror* found = overlapping(memory);
        if (found != nullptr &&
            (begin_of(memory) < begin_of(found->memory()) || end_of(found->memory()) < end_of(memory)))
            refuse_partial(memory, *found, who());
        return found;
    }
    [[nodiscard]] mirror* find(const host_bytes& memory, const data_label& asker) {
        return find(memory, [&] { return describe(asker); });
    }
    /// Throws input_error unless all of `memory` is present.
    mirror& require(const host_bytes& memory, const data_label& asker);
    /// For a message about memory that is absent.
    [[nodiscard]] std::string describe_absent(const host_bytes& memory) const;

    enum class holder { region, enter_data };
    /// Takes one reference for each clause. If it throws, it has taken none.
    void enter(std::vector<data_item> clauses, holder who);
    /// Drops one reference for each range, even if a copy fails.
    void leave(const std::vector<host_bytes>& ranges, bool copy_out);
    /// Drops a reference that enter_data took for each clause, or throws input_error and drops none.
    void exit(const std::vector<data_item>& clauses);

private:
    struct entry {
        mirror data;
        int references = 0;
        int entered = 0; ///< Those of them that enter_data took.
        std::vector<data_item> copied_out = {};
    };

    [[nodiscard]] mirror* overlapping(const host_bytes& memory);
    [[noreturn]] void refuse_partial(const host_bytes& memory, const mirror& held, const std::string& who) const;
    entry& entry_of(const mirror& data) { return entries_.at(begin_of(data.memory())); }

    device_state& device_;
    std::map<std::uintptr_t, entry> entries_;
};

} // namespace orime::detail
