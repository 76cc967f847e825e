#include "src/deck/run_rules.hpp"

#include "src/deck/read.hpp"

namespace tuisku {
namespace {

/// These only say where the work runs and where its results go, or choose a size that the report states.
const std::vector<std::string> free_in_baseline{"name",
                                                "output.directory",
                                                "parallel.ranks",
                                                "parallel.gpu_aware_mpi",
                                                "growth.conductors",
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

}  // namespace

void to_json(Json& json, const RunClass& run) {
  json = {{"benchmark", run.benchmark}, {"class", run.name}, {"changed_keys", run.changed_keys}};
}

std::optional<RunClass> judge_by_run_rules(const Deck& deck) {
  const Json& given = deck.resolved;
  if (!given.contains("benchmark")) return std::nullopt;
  const std::string name = given["benchmark"];
  Json released = parse_deck(name, benchmark_decks().at(name), {}).resolved;
  std::vector<std::string> keys, changed;
  // These sections have keys with no default, which are off when they are left out.
  for (const std::string section : {"output", "parallel"})
    for (const auto& [key, value] : given[section].items())
      if (!released[section].contains(key)) released[section][key] = value.is_boolean() ? Json(false) : Json(0);
  for (const auto& entry : released.items()) add_differences(given[entry.key()], entry.value(), entry.key(), keys);
  const auto among = [](const std::vector<std::string>& list) {
    return [&](const std::string& key) { return std::count(list.begin(), list.end(), key) > 0; };
  };
  std::remove_copy_if(keys.begin(), keys.end(), std::back_inserter(changed), among(free_in_baseline));
  const bool optimised = std::all_of(changed.begin(), changed.end(), among(free_when_optimised));
  return RunClass{name, changed.empty() ? "baseline" : (optimised ? "optimised" : "changed"), changed};
}

}  // namespace tuisku
