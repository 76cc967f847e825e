// The table of a deck's keys, and the reading of a document by it.
#pragma once

#include <limits>
#include <nlohmann/json.hpp>

#include "src/deck/document.hpp"

namespace tuisku {

using Json = nlohmann::ordered_json;

/// What a value may be.
struct Spec {
  enum class Kind { number, integer, flag, text, name, choice, list, record, named, either };
  static constexpr double unbounded = std::numeric_limits<double>::infinity();

  Kind kind;
  std::vector<Spec> parts;  ///< a record's fields, the alternatives, or the one spec of a list's or map's elements
  std::vector<std::string> choices;  ///< a choice's words, or the fields of a record of which just one is given
  double least = -unbounded, most = unbounded;  ///< of a number, or of a list's length
  bool above_least = false;                     ///< whether `least` itself is refused

  std::string key;  ///< as a field of a record
  bool required = false;
  std::string fallback;  ///< the default, in YAML; a field without one may be absent

  /// An empty value means the default, for a map or list that has one.
  [[nodiscard]] bool may_be_left_empty() const { return fallback == "{}" || fallback == "[]"; }
};

inline constexpr double most_steps = 1e9;

const Spec& deck_spec();

/// The document with its defaults filled in and its choices spelt as in the table. A wrong value is noted, and null.
Json resolve(const Item& document, const Spec& spec, DeckErrors& errors);
/// Of a field that has a fallback.
Json default_of(const Spec& field);

}  // namespace tuisku
