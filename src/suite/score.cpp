#include "src/suite/score.hpp"

#include <fmt/format.h>

#include "src/sim/planning/wall_time.hpp"

namespace tuisku {
namespace {

/// The weighted geometric mean of the figures of merit at one size, once all its decks have run.
Json score_at(const Json& runs, const SuiteSize& size, int repeat) {
  std::size_t count = 0;
  double logarithms = 0, weights = 0;
  for (const Json& run : runs) {
    if (run["size"] != size.name || run["repeat"] != repeat) continue;
    const double weight = run["weight"];
    ++count;
    weights += weight;
    logarithms += weight * std::log(run["fom"].get<double>());
  }
  return count == suite_decks.size() ? Json(std::exp(logarithms / weights)) : Json();
}

void add_to_class(Json& suite, const Json& rules) {
  suite["class"] = wider_class(suite["class"], rules["class"]);
  for (const Json& key : rules["changed_keys"])
    if (Json& keys = suite["changed_keys"]; std::find(keys.begin(), keys.end(), key) == keys.end()) keys.push_back(key);
}

/// Of the runs so far, if each has one.
void add_up_energy(Json& report) {
  const Json& runs = report["suite"]["runs"];
  double joules = 0;
  for (const Json& run : runs) {
    report["energy_missing"] = run["energy_missing"];
    if (run["energy"].is_null()) return;
    joules += run["energy"]["joules"].get<double>();
  }
  report["energy"] = {{"joules", joules}, {"source", runs[0]["energy"]["source"]}};
}

void add_score(Json& suite, double score) {
  suite["scores"].push_back(score);
  std::vector<double> scores = suite["scores"];
  std::sort(scores.begin(), scores.end());
  const double median = (scores[(scores.size() - 1) / 2] + scores[scores.size() / 2]) / 2;
  suite["score"] = suite["curve"][0]["score"] = median;
  if (scores.size() > 1) suite["spread"] = (scores.back() - scores.front()) / median;
}

}  // namespace

Json start_suite_report(const Json& any_report, const SuiteSize& scored, const std::string& reference_file,
                        double pass_mark) {
  Json report{{"schema", any_report["schema"]}, {"status", "interrupted"}, {"message", "The suite has not finished."}};
  for (const char* key :
       {"started", "command", "ranks", "threads", "energy", "energy_missing", "suspects", "provenance"})
    report[key] = any_report[key];
  report["energy_missing"] = "the suite did not finish";
  report["suite"] = {{"version", suite_version},
                     {"size", scored.name},
                     {"class", run_classes.front()},
                     {"changed_keys", Json::array()},
                     {"score", nullptr},
                     {"scores", Json::array()},
                     {"spread", nullptr},
                     {"pass_mark", pass_mark > 0 ? Json(pass_mark) : Json()},
                     {"reference", reference_file.empty() ? Json() : Json(reference_file)},
                     {"over_reference", nullptr},
                     {"curve", Json::array()},
                     {"runs", Json::array()}};
  return report;
}

void add_run(Json& report, const SuiteDeck& member, const SuiteSize& size, int repeat, const Json& run,
             const Json& reference) {
  Json& suite = report["suite"];
  const bool valid = run["status"] == "valid";
  suite["runs"].push_back({{"name", member.name},
                           {"size", size.name},
                           {"repeat", repeat},
                           {"factor", size.factor},
                           {"weight", member.weight},
                           {"status", run["status"]},
                           {"class", run["rules"]["class"]},
                           {"fom", run["fom"]["particle_steps_per_second"]},
                           {"iterations", run["solver"]["iterations_mean"]},
                           {"energy", run["energy"]},
                           {"energy_missing", run["energy_missing"]},
                           {"checks", run["checks"]},
                           {"timing", valid ? timing_of(run) : Json()}});
  if (!valid) {
    report["status"] = run["status"];
    report["message"] = fmt::format("{} at {}: {}", member.name, size.name, run["message"].get<std::string>());
    report["suspects"] = run["suspects"];
    suite["scores"] = Json::array();
    suite["score"] = suite["spread"] = suite["over_reference"] = report["energy"] = nullptr;
    report["energy_missing"] = "the suite did not finish";
    return;
  }
  if (suite["size"] == size.name) add_to_class(suite, run["rules"]);
  const Json score = score_at(suite["runs"], size, repeat);
  if (score.is_null()) return;
  if (suite["size"] == size.name && repeat == 1) add_up_energy(report);
  if (suite["class"] == "changed") return;  // other work has no score
  if (repeat == 1) suite["curve"].push_back({{"size", size.name}, {"factor", size.factor}, {"score", score}});
  if (suite["size"] != size.name) return;
  add_score(suite, score);
  if (!reference.is_null()) suite["over_reference"] = suite["score"].get<double>() / reference["score"].get<double>();
}

Status end_suite_report(Json& report) {
  const Json &score = report["suite"]["score"], &mark = report["suite"]["pass_mark"];
  const bool passes = mark.is_null() || (score.is_number() && score >= mark);
  const std::string why =
      passes ? ""
             : (score.is_null() ? "There is no score to hold to the pass mark."
                                : fmt::format("The score is {:.1f} % of the pass mark, {:g}.",
                                              100 * score.get<double>() / mark.get<double>(), mark.get<double>()));
  report["status"] = passes ? "valid" : "slow";
  report["message"] = why;
  return passes ? Status::valid : Status::slow;
}

}  // namespace tuisku
