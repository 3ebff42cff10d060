// Records the statements of one function. While a builder exists, all kernel values on its thread record into it.
#pragma once

#include "core/ir/function.hpp"

#include <limits>
#include <memory_resource>
#include <optional>

namespace orime::detail::ir {

/// A change to how often the bodies of conditions and loops run during a trace. The trace still equals the reference
/// unless a plain C++ variable depends on those bodies.
struct perturbation {
    enum class change { skip_one, skip_from, repeat_one };

    const function* reference;
    change what;
    value_id opener;
    int runs = 2; ///< How often repeat_one runs its body.
};

class builder {
public:
    explicit builder(std::size_t statement_limit = std::numeric_limits<value_id>::max(),
                     std::optional<perturbation> variation = {});
    /// Makes a builder that records nothing, and only compares with an earlier trace: see matches_earlier().
    explicit builder(const function& earlier);
    builder(const builder&) = delete;
    builder& operator=(const builder&) = delete;
    ~builder();

    /// Returns this thread's builder, or throws kernel_error if no kernel is being traced.
    static builder& active() { return current_ != nullptr ? *current_ : refuse_outside_kernel(); }
    static bool any_active() { return current_ != nullptr; }

    // A launch may compare its kernel with the recorded trace, so that path is inline.
    value_id append(const statement& next) { return earlier_ == nullptr ? record(next) : compare(next); }
    int declare(const parameter& next) { return earlier_ == nullptr ? record(next) : declared_++; }
    /// Declares one of the kernel's own arrays. A perturbation does not change its parameter number.
    int declare_internal(const parameter& next, std::uint64_t fingerprint = 0);
    void mark(value_id id, std::uint8_t detail) {
        if (earlier_ == nullptr) code_.statements[static_cast<std::size_t>(id)].detail = detail;
    }
    [[nodiscard]] const function& code() const { return earlier_ == nullptr ? code_ : *earlier_; }
    /// Returns the statement that defines `id`. Throws kernel_error if the body that holds it has ended.
    [[nodiscard]] statement definition(value_id id) const {
        return earlier_ == nullptr ? checked_definition(id) : (*earlier_)[id];
    }

    /// See trace::continue_body.
    bool continue_body(value_id opener, int runs);
    /// Later statements come from this line of an ordinary kernel.
    void set_site(std::uint32_t site) { site_ = site; }
    void note_enum() { code_.has_enums = true; }
    void note_kernel(const void* code) { code_.machine_code = code; }
    static void note_early_exit() noexcept;
    void* allocate_reference(std::size_t bytes, std::size_t alignment) {
        return references_.allocate(bytes, alignment);
    }

    function finish();
    [[nodiscard]] bool matches_earlier() const { return !differs_ && !left_early_ && next_ == last_; }

private:
    [[noreturn]] static builder& refuse_outside_kernel();
    value_id record(const statement& next);
    int record(const parameter& next);
    std::size_t record_internal(const parameter& next);
    [[nodiscard]] statement checked_definition(value_id id) const;

    /// After a mismatch the returned ids mean nothing, but they stay valid, so the kernel can run to its end.
    value_id compare(const statement& next) {
        if (next_ == last_) {
            differs_ = true;
            return 0;
        }
        const statement& old = *next_++;
        // `detail` is compared only for atomics, because marks are set after their statement is recorded.
        differs_ |= old.op != next.op || old.type != next.type || old.operands[0] != next.operands[0] ||
                    old.operands[1] != next.operands[1] || old.operands[2] != next.operands[2] ||
                    old.immediate != next.immediate || (next.op == opcode::atomic && old.detail != next.detail);
        return compared_++;
    }

    void require_no_early_exit() const;
    void copy_reference_body(value_id opener);
    [[nodiscard]] bool follows_reference(value_id opener) const;

    static inline constinit thread_local builder* current_ = nullptr;

    function code_;
    std::vector<value_id> scope_of_;
    std::vector<value_id> open_bodies_;
    std::array<std::byte, 1024> first_references_;
    std::pmr::monotonic_buffer_resource references_{first_references_.data(), sizeof first_references_,
                                                    std::pmr::new_delete_resource()};
    std::size_t statement_limit_ = 0;
    std::optional<perturbation> perturbation_;
    bool left_early_ = false;
    std::uint32_t site_ = 0;

    const function* earlier_ = nullptr;
    const statement* next_ = nullptr;
    const statement* last_ = nullptr;
    value_id compared_ = 0;
    int declared_ = 0;
    bool differs_ = false;
};

} // namespace orime::detail::ir
