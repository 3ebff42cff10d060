#include "core/ir/builder.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace orime::detail::ir {

builder::builder(std::size_t statement_limit, std::optional<perturbation> variation)
    : statement_limit_(statement_limit), perturbation_(variation) {
    current_ = this;
}

builder::builder(const function& earlier)
    : earlier_(&earlier), next_(earlier.statements.data()), last_(next_ + earlier.size()) {
    current_ = this;
}

builder::~builder() { current_ = nullptr; }

builder& builder::refuse_outside_kernel() { throw kernel_error("a kernel value was used outside its kernel"); }

void builder::note_early_exit() noexcept {
    if (current_ != nullptr) current_->left_early_ = true;
}

statement builder::checked_definition(value_id id) const {
    if (id < code_.size()) {
        const value_id scope = scope_of_[static_cast<std::size_t>(id)];
        if (scope == no_value || std::ranges::binary_search(open_bodies_, scope)) return code_[id];
    }
    throw kernel_error("a value is used outside the orime::when or the loop that made it; "
                       "declare it before with orime::local, and assign to it inside");
}

value_id builder::record(const statement& next) {
    require_no_early_exit();
    if (code_.statements.size() >= statement_limit_)
        throw kernel_error(fmt::format("it has more than {} statements, because a loop with constant bounds unrolls; "
                                       "pass the bound as an argument, and loop over orime::range(0, bound)",
                                       statement_limit_));
    for (const value_id operand : next.operands)
        if (operand != no_value) static_cast<void>(definition(operand));

    const value_id id = code_.size();
    if (opens_body(next.op)) open_bodies_.push_back(id);
    if (next.op == opcode::end) open_bodies_.pop_back();
    scope_of_.push_back(open_bodies_.empty() ? no_value : open_bodies_.back());
    code_.statements.push_back(next);
    code_.statements.back().site = site_;
    return id;
}

int builder::record(const parameter& next) {
    code_.parameters.push_back(next);
    return static_cast<int>(code_.parameters.size()) - 1;
}

std::size_t builder::record_internal(const parameter& next) {
    const auto latest =
        std::ranges::find(code_.statements.rbegin(), code_.statements.rend(), opcode::declare, &statement::op);
    const auto is_argument = [](const parameter& earlier) { return !is_internal_array(earlier.kind); };
    const std::size_t which = latest != code_.statements.rend()
                                  ? latest->immediate + 1
                                  : static_cast<std::size_t>(std::ranges::count_if(code_.parameters, is_argument));
    code_.parameters.resize(which + 1, next);
    code_.parameters[which] = next;
    return which;
}

int builder::declare_internal(const parameter& next, std::uint64_t fingerprint) {
    const std::size_t which = earlier_ == nullptr ? record_internal(next) : static_cast<std::size_t>(declared_++);
    // A hash of the contents goes into the statements, so that comparing traces notices a table that has changed.
    const value_id contents = append({.op = opcode::constant, .type = number_type::u64, .immediate = fingerprint});
    append({opcode::declare, next.type, {contents, no_value, no_value}, which});
    return static_cast<int>(which);
}

bool builder::continue_body(value_id opener, int runs) {
    require_no_early_exit();
    const bool is_perturbed =
        perturbation_ && (perturbation_->what == perturbation::change::skip_from ? opener >= perturbation_->opener
                                                                                 : opener == perturbation_->opener);
    if (is_perturbed && perturbation_->what != perturbation::change::repeat_one) {
        copy_reference_body(opener);
    } else if (runs == 0) {
        return true;
    } else if (is_perturbed && runs < perturbation_->runs && follows_reference(opener)) {
        // Only the last run is kept, and a run that differs from the reference is the last.
        code_.statements.resize(static_cast<std::size_t>(opener) + 1, code_[opener]);
        scope_of_.resize(code_.statements.size());
        return true;
    }
    append({opcode::end, number_type::boolean});
    return false;
}

bool builder::follows_reference(value_id opener) const {
    const function& reference = *perturbation_->reference;
    return code_.size() < reference.size() && reference[code_.size()].op == opcode::end &&
           std::equal(code_.statements.begin() + opener, code_.statements.end(), reference.statements.begin() + opener);
}

// Copying the skipped body from the reference gives all later values the same ids as there.
void builder::copy_reference_body(value_id opener) {
    const function& reference = *perturbation_->reference;
    if (opener >= reference.size() || reference[opener] != code_[opener]) return;
    for (value_id id = opener + 1; reference[id].op != opcode::end || open_bodies_.back() != opener; ++id)
        append(reference[id]);
}

void builder::require_no_early_exit() const {
    if (left_early_)
        throw kernel_error("break or return leaves a loop over orime::range; "
                           "use orime::repeat_while, or put the rest of the body in orime::when");
}

function builder::finish() {
    require_no_early_exit();
    return std::move(code_);
}

} // namespace orime::detail::ir
