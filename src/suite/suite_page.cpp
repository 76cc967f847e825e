#include "src/io/log.hpp"
#include "src/io/report/chart.hpp"
#include "src/io/report/page.hpp"
#include "src/suite/score.hpp"

namespace tuisku {
namespace {

using page::text;

std::string headline(const Json& report) {
  const Json& suite = report["suite"];
  const std::vector<std::string> keys = suite["changed_keys"];
  const std::string run_class =
      text(suite["class"]) + (keys.empty() ? "" : text(fmt::format(": it differs in {}", fmt::join(keys, ", "))));
  return page::facts(
      {{"Score", suite["score"].is_null() ? "none" : "<b>" + text(suite["score"]) + " particle-steps/s</b>"},
       {"Repeats", suite["spread"].is_null()
                       ? text(suite["scores"].size())
                       : fmt::format("{}, which spread over {:.1f}&nbsp;% of their median", suite["scores"].size(),
                                     100 * suite["spread"].get<double>())},
       {"Pass mark",
        suite["pass_mark"].is_null() ? "none" : page::marked(text(suite["pass_mark"]), report["status"] == "slow")},
       {"Suite", fmt::format("version {}, at the size {}", text(suite["version"]), text(suite["size"]))},
       {"Class", page::marked(run_class, suite["class"] == "changed")},
       {"Energy to solution", text(describe_energy(report))},
       {"Over the reference", suite["over_reference"].is_null()
                                  ? "none"
                                  : text(suite["over_reference"]) + " times " + text(suite["reference"])}});
}

std::string throughput(const Json& report) {
  const Json& suite = report["suite"];
  const double to_millions_a_rank = 1e-6 / report["ranks"].get<double>();
  double least = std::numeric_limits<double>::infinity(), most = 0, largest = 1;
  const auto point = [&](const Json& at, const char* key) {
    const double factor = at["factor"], speed = to_millions_a_rank * at[key].get<double>();
    least = std::min(least, speed);
    most = std::max(most, speed);
    largest = std::max(largest, factor);
    return std::array{factor, speed};
  };
  std::vector<std::pair<std::string, std::vector<std::array<double, 2>>>> curves{{"score", {}}};
  for (const Json& size : suite["curve"]) curves[0].second.push_back(point(size, "score"));
  for (const SuiteDeck& member : suite_decks) {
    auto& curve = curves.emplace_back(member.name, std::vector<std::array<double, 2>>()).second;
    for (const Json& run : suite["runs"])
      if (run["name"] == member.name && run["repeat"] == 1 && run["fom"].is_number())
        curve.push_back(point(run, "fom"));
  }
  if (!(least > 0 && most > 0)) return "";
  page::Chart chart({"copies of the decks, for each rank unless the size is strong", 0.7, 1.4 * largest, true},
                    {"million particle-steps/s a rank", least / 2, 2 * most, true}, 640, 320);
  for (const auto& [name, points] : curves) chart.curve(points, name);
  return "<h2>Throughput against size</h2>\n" + chart.figure("Figures of merit:");
}

std::string runs(const Json& suite) {
  std::vector<page::Row> rows;
  for (const Json& run : suite["runs"]) {
    const bool valid = run["status"] == "valid";
    const auto seconds = [&](const char* phase) { return valid ? text(run["timing"]["seconds"][phase]) : ""; };
    rows.push_back({text(run["name"]), text(run["size"]), text(run["repeat"]), text(run["factor"]),
                    run["size"] == suite["size"] ? text(run["weight"]) : "", text(run["fom"]), text(run["iterations"]),
                    seconds("setup"), seconds("loop"), run["energy"].is_null() ? "" : text(run["energy"]["joules"]),
                    page::marked(text(run["class"]), run["class"] == "changed"),
                    page::marked(text(run["status"]), !valid)});
  }
  return page::table({"Deck", "Size", "Repeat", "Copies", "Weight", "Particle-steps/s", "Iterations", "Set-up, s",
                      "Loop, s", "Joules", "Class", "Answer"},
                     rows);
}

/// Of the first scored runs, and of any that failed.
std::string answers(const Json& suite) {
  Json checks = Json::array();
  for (const Json& run : suite["runs"]) {
    if ((run["size"] != suite["size"] || run["repeat"] != 1) && run["status"] == "valid") continue;
    for (const Json& check : run["checks"])
      checks.emplace_back(check)["name"] = run["name"].get<std::string>() + ": " + check["name"].get<std::string>();
  }
  return page::checks(checks);
}

}  // namespace

std::string suite_page(const Json& report) {
  const bool valid = report["status"] == "valid";
  return page::document(
      "Tuisku suite: " + report["status"].get<std::string>(), !valid,
      fmt::format("{}{}<h2>Where it ran</h2>\n{}{}<h2>Runs</h2>\n{}<h2>Answers</h2>\n{}",
                  valid ? "" : "<p class=\"notice\">" + text(report["message"]) + "</p>\n", headline(report),
                  page::circumstances(report), throughput(report), runs(report["suite"]), answers(report["suite"])));
}

}  // namespace tuisku
