// JSON, with keys in the order in which they were written.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

namespace tuisku {

using Json = nlohmann::ordered_json;

/// On one line. Users' names need not be UTF-8, so both of these replace bytes that are not.
inline std::string compact_json(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

/// Indented, as the whole of a file.
inline std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

template <class T>
Json json_or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

}  // namespace tuisku
