// Compares many results of one kernel with serial code, since each further kernel costs a compilation on the device.
// Both sides call put(value) in the same order. The value's type must agree too.
#pragma once

#include "support.hpp"

namespace core_test {

template <class T>
inline constexpr uint64_t type_mark = (sizeof(T) << 3 | std::floating_point<T> << 2 | std::is_signed_v<T> << 1 |
                                       std::same_as<T, bool>)*0x0101010101010101U;

/// The kernel's `put`, for item i.
template <class Index, class Cells>
class column {
public:
    column(const Index& i, const Cells& cells) : i_(i), cells_(cells) {}

    template <class Value>
    void operator()(const Value& value) {
        using type = orime::value_t<Value>;
        if constexpr (std::floating_point<type>) {
            const auto bits = orime::bit_cast<uint64_t>(orime::cast<double>(value));
            cells_(row_++, i_) = orime::select(orime::isnan(value), UINT64_MAX, bits) ^ type_mark<type>;
        } else {
            cells_(row_++, i_) = orime::cast<uint64_t>(value) ^ type_mark<type>;
        }
    }

private:
    Index i_;
    Cells cells_;
    int row_ = 0;
};

class table {
public:
    /// Calls serial(i, put) for each item.
    template <class Serial>
    table(size_t items, const Serial& serial) : items_(items) {
        for (size_t i = 0; i < items; ++i) serial(i, *this);
        actual_.resize(expected_.size());
    }

    template <class T>
    [[gnu::noinline]] void operator()(T value, int line = __builtin_LINE()) {
        expected_.push_back({bits_of(value), type_mark<T>, line});
    }

    auto cells() { return orime::shaped(actual_, rows(), items_); }

    /// Reports the first wrong item of each row.
    void check() const {
        REQUIRE(rows() > 0);
        for (size_t row = 0; row < rows(); ++row) {
            const auto expected = [&](size_t i) { return expected_[i * rows() + row]; };
            const auto actual = [&](size_t i) { return actual_[row * items_ + i] ^ expected(i).mark; };
            size_t item = 0;
            while (item + 1 < items_ && actual(item) == expected(item).bits) ++item;
            INFO("row ", row, ", item ", item, ", put at line ", expected(item).line);
            CHECK(actual(item) == expected(item).bits);
        }
    }

private:
    struct entry {
        uint64_t bits;
        uint64_t mark;
        int line;
    };

    [[nodiscard]] size_t rows() const { return expected_.size() / items_; }

    size_t items_;
    std::vector<entry> expected_;
    std::vector<uint64_t> actual_;
};

} // namespace core_test
