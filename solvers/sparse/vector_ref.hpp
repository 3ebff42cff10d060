// A loop argument that is either a span or an array, so that the solver's kernels are compiled once for both.
#pragma once

#include <orime/array.hpp>

#include <span>

namespace orime::detail {

/// T is const for a vector that kernels only read.
template <class T>
struct vector_ref {
    using plain_array = array<std::remove_const_t<T>>;
    using array_type = std::conditional_t<std::is_const_v<T>, const plain_array, plain_array>;

    vector_ref(std::span<T> elements) : span(elements) {}
    vector_ref(array_type& elements) : owner(&elements) {}
    template <class Mutable>
        requires std::same_as<const Mutable, T>
    vector_ref(const vector_ref<Mutable>& other) : span(other.span), owner(other.owner) {}

    [[nodiscard]] std::int64_t size() const { return owner != nullptr ? owner->size() : std::ssize(span); }
    /// This downloads an array.
    [[nodiscard]] std::span<const T> on_host() const { return owner != nullptr ? owner->read() : span; }

    std::span<T> span;
    array_type* owner = nullptr; ///< It is null for a span.
};

template <class T>
struct vector_ref_form : array_adapter<T, 1> {
    static void describe(operand* own, const vector_ref<T>& source) {
        if (source.owner != nullptr)
            array_adapter<T, 1>::describe(own, *source.owner);
        else
            array_adapter<T, 1>::describe(own, source.span);
    }
};

template <class T>
vector_ref_form<T> adapter_for(const vector_ref<T>&);

} // namespace orime::detail
