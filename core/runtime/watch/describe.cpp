#include "core/runtime/watch/describe.hpp"

#include <fmt/format.h>

namespace orime::detail {

std::string describe(const data_label& label) {
    if (label.what == nullptr) return label.name;
    std::string text = label.what;
    if (!label.name.empty()) text += fmt::format(" \"{}\"", label.name);
    if (label.source.file != nullptr) text += fmt::format(" at {}:{}", label.source.file, label.source.line);
    return text;
}

std::string describe(const loop_request& work) {
    const bool is_arithmetic = work.code != nullptr && work.code->rank == 0;
    return describe(data_label{is_arithmetic ? "scalar arithmetic" : "the loop", work.source, work.label});
}

} // namespace orime::detail
