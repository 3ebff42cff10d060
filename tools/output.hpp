// Where results and messages go.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string_view>

namespace orime::command {

/// Writes to standard output. Throws input_error if the text does not get there.
void print(std::string_view text);
void print_json(const nlohmann::ordered_json& object);

/// Prints one line on standard error, after the program's name.
void print_message(std::string_view message);

} // namespace orime::command
