// Keeps other threads away from the data of one operation while that operation has released the runtime's lock.
// Threads wait for each other only where they use the same data.
#pragma once

#include "core/runtime/process/lock.hpp"

#include <cstdint>
#include <thread>
#include <vector>

namespace orime::detail {

enum class data_use {
    bookkeeping, ///< The operation updates Orime's records of the data, but does not use its values.
    read,
    write
};

/// An operation first prepares its data, which it then has to itself. Once it is running, others may prepare the same
/// data, and may read what it only reads. Data is identified by the address of the user's memory or of Orime's object.
class reservation {
public:
    /// Waits until all that `list` adds is free. It calls `list` again after each wait, because tables may have
    /// changed.
    template <std::invocable<reservation&> List>
    explicit reservation(const List& list) {
        for (list(*this); !try_to_begin(); list(*this)) ranges_.clear();
    }
    template <class Object>
    reservation(const Object* object, data_use use) : reservation([&](reservation& own) { own.add(object, use); }) {}
    reservation(const reservation&) = delete;
    reservation& operator=(const reservation&) = delete;
    ~reservation();

    void add(const void* first, std::size_t bytes, data_use use) {
        const auto start = reinterpret_cast<std::uintptr_t>(first);
        if (first != nullptr && bytes > 0) ranges_.push_back({start, start + bytes, use});
    }
    template <class Object>
    void add(const Object* object, data_use use) {
        add(object, 1, use);
    }

    /// Ends the exclusive phase. From now on the operation changes only what it has reserved for writing.
    void begin_running();

    /// Returns whether any reservation exists. If none does, a list need not name the data that it shares indirectly.
    [[nodiscard]] static bool any_exists();
    [[nodiscard]] static bool is_held_by_other_thread(const void* first, std::size_t bytes);
    /// Waits for the operations that still run on this thread's data. Call it before freeing a buffer of that data.
    static void wait_for_readers();

private:
    struct range {
        std::uintptr_t first;
        std::uintptr_t last;
        data_use use;
    };

    /// Returns true if it took the reservation, and false if it had to wait instead.
    bool try_to_begin();
    [[nodiscard]] bool blocks(const reservation& later, bool even_if_shared) const;

    /// Holds the room of the last reservation to end, which saves the next launch an allocation.
    static std::vector<range>& spare_ranges();

    std::vector<range> ranges_ = std::move(spare_ranges());
    std::thread::id thread_ = std::this_thread::get_id();
    bool is_running_ = false;
    reservation* next_ = nullptr;
};

/// Call it after starting a library that takes locks of its own in fork(), as LLVM's OpenMP does. The handlers that
/// were registered last run first, and Orime's operations must end before that library is locked.
void finish_operations_first_at_fork();

/// Counts the fork() calls between the program's start and this process. No driver or thread pool survives one.
int fork_generation();

} // namespace orime::detail
