#include "src/deck/rules/run_rules.hpp"

#include "src/deck/read.hpp"
#include "src/deck/suite.hpp"

namespace tuisku {
namespace {

/// These only say where the work runs, where its results go, and what may stop it.
const std::vector<std::string> free_in_baseline{"name",
                                                "allow",
                                                "output.directory",
                                                "parallel.ranks",
                                                "parallel.gpu_aware_mpi",
                                                "output.checkpoint_files",
                                                "output.checkpoint_seconds"};
/// These leave the equations, and the tolerance that they are solved to, as they are.
const std::vector<std::string> free_when_optimised{"parallel.shares", "solver.symv_precision", "solver.reproducible",
                                                   "solver.max_iterations"};

void add_differences(const Json& now, const Json& released, const std::string& key, std::vector<std::string>& keys) {
  const std::vector<std::string> names = keys_of(now), released_names = keys_of(released);
  // The order of species and of conductors sets their random numbers and their columns.
  const bool same_names =
      key == "species" || key == "conductors"
          ? names == released_names
          : std::is_permutation(names.begin(), names.end(), released_names.begin(), released_names.end());
  if (!now.is_object() || !released.is_object() || !same_names) {
    if (now != released) keys.push_back(key);
    return;
  }
  for (const auto& entry : now.items())
    add_differences(entry.value(), released[entry.key()], child_key(key, entry.key()), keys);
}

/// Adds what gives a rank other work than the benchmark's, and takes out a growth factor that the suite lists.
void judge_size(const Deck& deck, const Deck& released, const Conduct& conduct, std::vector<std::string>& changed) {
  const bool in_suite = std::any_of(suite_decks.begin(), suite_decks.end(),
                                    [&](const SuiteDeck&member) { return member.name == released.name; }),
             listed = std::any_of(suite_sizes.begin(), suite_sizes.end(),
                                  [&](const SuiteSize&size) { return size.factor == deck.growth.factor; });
  if (in_suite && (listed || conduct.strong))
    changed.erase(std::remove(changed.begin(), changed.end(), "growth.factor"), changed.end());
  if (conduct.fills_memory) changed.emplace_back("--memory");
  if (const bool for_weak = released.growth.factor == 1 && !conduct.strong;
      conduct.ranks > 1 && conduct.weak != for_weak)
    changed.emplace_back("--weak");
  if (in_suite && deck.parallel.ranks) changed.emplace_back("parallel.ranks");  // it would shape the grown box
  if (conduct.conductors_cramped && (in_suite || deck.parallel.ranks))
    changed.emplace_back("growth.conductors_cramped");
}

}  // namespace

std::string wider_class(const std::string& a, const std::string& b) {
  return *std::max(std::find(run_classes.begin(), run_classes.end(), a),
                   std::find(run_classes.begin(), run_classes.end(), b));
}

void to_json(Json& json, const RunClass& run) {
  json = {{"benchmark", run.benchmark}, {"class", run.name}, {"changed_keys", run.changed_keys}};
}

std::optional<RunClass> judge_by_run_rules(const Deck& deck, const Conduct& conduct) {
  const Json& given = deck.resolved;
  if (!given.contains("benchmark")) return std::nullopt;
  const std::string name = given["benchmark"];
  const Deck original = parse_deck(name, benchmark_decks().at(name), {});
  Json released = original.resolved;
  std::vector<std::string> keys, changed;
  // These sections have keys with no default, which are off when they are left out.
  for (const std::string section : {"output", "parallel"})
    for (const auto& [key, value] : given[section].items())
      if (!released[section].contains(key)) released[section][key] = value.is_boolean() ? Json(false) : Json(0);
  for (const auto& entry : released.items()) add_differences(given[entry.key()], entry.value(), entry.key(), keys);
  for (const auto& entry : given.items())
    if (!released.contains(entry.key())) keys.push_back(entry.key());
  const auto among = [](const std::vector<std::string>& list) {
    return [&](const std::string& key) { return std::count(list.begin(), list.end(), key) > 0; };
  };
  std::remove_copy_if(keys.begin(), keys.end(), std::back_inserter(changed), among(free_in_baseline));
  judge_size(deck, original, conduct, changed);
  const bool optimised = std::all_of(changed.begin(), changed.end(), among(free_when_optimised));
  const char* by_deck = changed.empty() ? "baseline" : (optimised ? "optimised" : "changed");
  return RunClass{name, wider_class(by_deck, conduct.declared), changed};
}

}  // namespace tuisku
