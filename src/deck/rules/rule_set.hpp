// What the groups of rules share.
#pragma once

#include "src/deck/read.hpp"
#include "src/deck/schema/errors.hpp"

namespace tuisku {

inline const std::vector<std::string> shape_names{"sphere", "box", "cylinder", "wire", "disc", "stl"},
    closed_shape_names{"sphere", "box", "cylinder", "stl"};

class RuleSet {
 protected:
  RuleSet(const Json& deck, DeckErrors& errors) : deck_(deck), errors_(errors), already_wrong_(!errors.empty()) {}

  /// Passes over a rule that needs a value already found wrong.
  template <class Work>
  void attempt(Work work) const {
    try {
      work();
    } catch (const Json::exception&) {
      if (errors_.empty()) throw;
    }
  }

  /// Applies each rule to each entry of a section, if the deck has that.
  template <class Rules>
  void for_each(const std::string& section,
                std::initializer_list<void (Rules::*)(const std::string&, const Json&)> rules) {
    if (!deck_.contains(section)) return;
    for (const auto& entry : deck_[section].items())
      for (const auto rule : rules)
        attempt([&] { (static_cast<Rules*>(this)->*rule)(child_key(section, entry.key()), entry.value()); });
  }

  /// Whether the first column of a table rises. If not, it adds an error.
  bool require_rising(const std::string& key, const Json& table, const std::string& column) {
    for (std::size_t row = 1; row < table.size(); ++row) {
      if (table[row].at(0).get<double>() > table[row - 1].at(0).get<double>()) continue;
      errors_.add(key, column + " must rise from row to row, and do not at row " + std::to_string(row + 1));
      return false;
    }
    return true;
  }

  /// Null, with an error, unless the name is that of a species that has particles.
  const Json* kinetic_species(const std::string& key, const std::string& name) {
    const Json& all = deck_.at("species");
    if (all.contains(name) && !is_boltzmann(all[name])) return &all[name];
    if (all.contains(name))
      errors_.add(key, "'" + name + "' have no particles, with 'model: boltzmann'; name a kinetic species");
    else
      errors_.add(key, all.empty() ? "no such species; the deck has none"
                                   : "no such species; the nearest is '" + nearest(name, keys_of(all)) + "'");
    return nullptr;
  }

  /// The same, and an error if it has no density to take its weight from.
  const Json* weighted_species(const std::string& key, const std::string& name);

  void waveform(const std::string& key, const Json& value);
  void shape(const std::string& key, const Json& body, const std::vector<std::string>& kinds);

  const Json& deck_;
  DeckErrors& errors_;
  bool already_wrong_;
};

}  // namespace tuisku
