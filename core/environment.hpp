// Reads the variables through which users steer Orime.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace orime::detail {

/// Empty if it is not set.
std::string_view environment(const char* variable);

/// Its words in lower case. Commas or blanks part them.
std::vector<std::string> environment_words(const char* variable);

} // namespace orime::detail
