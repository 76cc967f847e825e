// The table of a deck's keys, and the reading of a document by it.
#pragma once

#include <limits>

#include "src/base/json.hpp"
#include "src/deck/schema/document.hpp"

namespace tuisku {

/// Whether a restart may give a key another value than its checkpoint has.
enum class AtRestart {
  fixed,       ///< left out or `auto`, it takes the checkpoint's
  kept,        ///< it may, and takes the checkpoint's if it is left out
  free,        ///< it may, and owes nothing to the checkpoint
  value_free,  ///< but the key may not be added or left out, nor a number become a waveform or `far`
};

/// What becomes of a key's value when a deck is grown. See growth.hpp.
enum class InGrowth {
  same,
  per_box,  ///< whole numbers, which grow with the box along each axis
  box_size,
  copies,     ///< of the conductors, along each axis
  position,   ///< on a conductor
  length,     ///< of a conductor
  reference,  ///< a check's expected value, which grows as its `scales_with` says
  used_up,    ///< the factor of the growth itself, which becomes 1
};

/// What a value may be.
struct Spec {
  enum class Kind { number, integer, flag, text, name, choice, list, record, named, either };
  static constexpr double unbounded = std::numeric_limits<double>::infinity();

  Kind kind;
  std::vector<Spec> parts;  ///< a record's fields, the alternatives, or the one spec of a list's or map's elements
  std::vector<std::string> choices;  ///< a choice's words, or the fields of a record of which just one is given
  double least = -unbounded, most = unbounded;  ///< of a number, or of a list's length
  bool above_least = false;                     ///< whether `least` itself is refused

  std::string noun;  ///< what messages call it, in place of its form
  std::string key;   ///< as a field of a record
  bool required = false;
  std::string fallback;     ///< the default, in YAML; a field without one may be absent
  bool is_section = false;  ///< it only holds other keys, which each have the next two rules
  AtRestart at_restart = AtRestart::fixed;
  InGrowth in_growth = InGrowth::same;

  /// An empty value means the default, for a map or list that has one.
  [[nodiscard]] bool may_be_left_empty() const { return fallback == "{}" || fallback == "[]"; }
};

inline constexpr double most_steps = 1e9;

const Spec& deck_spec();

/// The document with its defaults filled in and its choices spelt as in the table. A wrong value is noted, and null.
Json resolve(const Item& document, const Spec& spec, DeckErrors& errors);
/// The spec of a section's keys. A wall, for one, is either a word or such a record.
const Spec& keys_spec(const Spec& section);
/// Of a field that has a fallback.
Json default_of(const Spec& field);

}  // namespace tuisku
