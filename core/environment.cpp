#include "core/environment.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/tokenizer.hpp>

#include <cstdlib>

namespace orime::detail {

std::string_view environment(const char* variable) {
    const char* value = std::getenv(variable);
    return value == nullptr ? "" : value;
}

std::vector<std::string> environment_words(const char* variable) {
    const std::string list = boost::to_lower_copy(std::string(environment(variable)), std::locale::classic());
    const boost::tokenizer words(list, boost::char_separator<char>(", "));
    return {words.begin(), words.end()};
}

} // namespace orime::detail
