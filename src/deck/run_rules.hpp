// The benchmark decks as they were released, and what a run may change in them.
#pragma once

#include "src/deck/deck.hpp"

namespace tuisku {

/// The text of each deck in inputs/benchmark, by its name. The build puts them into the program.
const std::map<std::string, std::string>& benchmark_decks();
std::vector<std::string> benchmark_deck_names();

/// The report's `rules`.
struct RunClass {
  std::string benchmark;
  std::string name;  ///< baseline, optimised or changed
  std::vector<std::string> changed_keys;
};
void to_json(Json& json, const RunClass& run);

/// Nothing for a deck that names no benchmark.
std::optional<RunClass> judge_by_run_rules(const Deck& deck);

}  // namespace tuisku
