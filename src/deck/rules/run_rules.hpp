// The benchmark decks as they were released, and what a run may change in them.
#pragma once

#include "src/deck/deck.hpp"

namespace tuisku {

/// The text of each deck in inputs/benchmark and inputs/suite, by its name. The build puts them into the program.
const std::map<std::string, std::string>& benchmark_decks();
std::vector<std::string> benchmark_deck_names();

/// Each allows all that those before it do. Only the last is no benchmark result.
inline const std::vector<std::string> run_classes{"baseline", "ported", "optimised", "changed"};

/// What the rules judge beside the deck.
struct Conduct {
  int ranks;
  bool weak, fills_memory, conductors_cramped;
  bool strong;           ///< it is a run of `tuisku suite --strong`
  std::string declared;  ///< the class that changes to the source put it in
};

/// The report's `rules`.
struct RunClass {
  std::string benchmark;
  std::string name;  ///< one of `run_classes`
  std::vector<std::string> changed_keys;
};
void to_json(Json& json, const RunClass& run);

/// The one that allows more.
std::string wider_class(const std::string& a, const std::string& b);

/// Of the deck before it grows. Nothing for one that names no benchmark.
std::optional<RunClass> judge_by_run_rules(const Deck& deck, const Conduct& conduct);

}  // namespace tuisku
