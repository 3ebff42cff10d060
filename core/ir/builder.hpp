// Collects the statements of one function. While a builder lives, its thread's kernel values record into it.
#pragma once

#include "core/ir/function.hpp"

#include <deque>
#include <limits>
#include <optional>

namespace orime::detail::ir {

/// A change to how bodies run. If plain C++ variables do not depend on them, the trace equals the reference.
struct probe {
    enum class change { skip_one, skip_from, repeat_one };

    const function* reference;
    change what;
    value_id opener;
    int runs = 2; ///< For repeat_one.
};

class builder {
public:
    explicit builder(std::size_t statement_limit = std::numeric_limits<value_id>::max(),
                     std::optional<probe> variation = {});
    builder(const builder&) = delete;
    builder& operator=(const builder&) = delete;
    ~builder();

    /// Throws kernel_error if there is none.
    static builder& active();
    static bool any_active();

    value_id append(const statement& next);
    int declare(const parameter& next);
    /// An array that begins here. Its number is the same whichever bodies a probe skips or repeats.
    int declare_own(const parameter& next, std::uint64_t fingerprint = 0);
    void mark(value_id id, std::uint8_t detail) { code_.statements[static_cast<std::size_t>(id)].detail = detail; }
    [[nodiscard]] const function& code() const { return code_; }
    /// The statement that defines `id`. Throws kernel_error if the body that holds it has ended.
    [[nodiscard]] statement definition(value_id id) const;

    /// Whether the body at `opener`, which has run `runs` times, should run now. If not, it is closed.
    bool continue_body(value_id opener, int runs);
    static void note_early_exit() noexcept;
    void* allocate_place() { return &places_.emplace_back(); }

    function finish();

private:
    void require_no_early_exit() const;
    void copy_reference_body(value_id opener);
    [[nodiscard]] bool follows_reference(value_id opener) const;

    function code_;
    std::vector<value_id> scope_of_;
    std::vector<value_id> open_bodies_;
    std::deque<value_id> places_;
    std::size_t statement_limit_;
    std::optional<probe> probe_;
    bool left_early_ = false;
};

} // namespace orime::detail::ir
