#include "src/accept/verdict.hpp"

#include <fmt/ranges.h>

#include "src/io/files.hpp"
#include "src/io/report/page.hpp"
#include "src/io/report/report.hpp"

namespace tuisku {
namespace {

std::string describe_suspect(const Json& suspect) {
  return fmt::format("rank {} on {} ({}) is {}: {}", suspect["rank"].get<int>(), suspect["host"].get<std::string>(),
                     suspect["device"].get<std::string>(), suspect["reason"].get<std::string>(),
                     suspect["detail"].get<std::string>());
}

std::string junit(const Json& report) {
  const Json& fault = report["accept"]["injected"];
  std::string cases;
  int count = 0, failures = 0;
  const auto add = [&](const char* group, const Json& name, bool passed, const std::string& message) {
    ++count;
    failures += int(!passed);
    cases += fmt::format("  <testcase classname=\"tuisku.{}\" name=\"{}\">{}</testcase>\n", group, page::text(name),
                         passed ? "" : fmt::format("<failure message=\"{}\"/>", message));
  };
  add("accept", "status", report["status"] == "valid", page::text(report["message"]));
  for (const Json& check : report["checks"])
    add("checks", check["name"], check["passed"],
        fmt::format("{}, not within {} of {}", page::text(check["value"]), page::text(check["tolerance"]),
                    page::text(check["expected"])));
  for (const Json& suspect : report["suspects"])
    add("ranks", "rank " + suspect["rank"].dump(), false, page::text(describe_suspect(suspect)));
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite name=\"tuisku accept{}\" tests=\"{}\" "
      "failures=\"{}\">\n{}</testsuite>\n",
      fault.is_null() ? "" : ", a drill with " + page::text(fault), count, failures, cases);
}

/// A node's speed in a test is its slowest rank's. Its `share` is the least of those over the machine's median.
Json nodes_slowest_first(const Json& report) {
  struct Node {
    std::vector<int> ranks;
    std::map<std::string, double> speeds;
    double share = std::numeric_limits<double>::infinity();
  };
  std::map<std::string, Node> nodes;
  const Json& hosts = report["provenance"]["hosts"];
  for (int rank = 0; rank < int(hosts.size()); ++rank) {
    Node& node = nodes[hosts[rank]];
    node.ranks.push_back(rank);
    for (const Json& test : report["accept"]["speeds"]) {
      if (test["by_rank"].empty()) continue;
      const double speed = test["by_rank"][rank], peers = test["by_pass"].back();
      double& slowest = node.speeds.try_emplace(test["name"], speed).first->second;
      slowest = std::min(slowest, speed);
      node.share = std::min(node.share, peers > 0 ? speed / peers : 0);
    }
  }
  std::vector<Json> rows;
  rows.reserve(nodes.size());
  for (const auto& [host, node] : nodes)
    rows.push_back({{"host", host}, {"ranks", node.ranks}, {"share", node.share}, {"speeds", node.speeds}});
  std::stable_sort(rows.begin(), rows.end(), [](const Json& a, const Json& b) { return a["share"] < b["share"]; });
  return rows;
}

}  // namespace

void add_suspect(Json& report, int rank, const std::string& reason, const std::string& detail) {
  const std::string host = report["provenance"]["hosts"][rank];
  report["suspects"].emplace_back(suspect_entry(report["provenance"], rank, reason))["detail"] = detail;
  if (!report["accept"]["injected"].is_null()) return;
  const Json node = host.substr(0, host.find('.'));
  Json& exclude = report["accept"]["exclude"];
  if (std::find(exclude.rbegin(), exclude.rend(), node) == exclude.rend()) exclude.push_back(node);
}

void set_message(Json& report, const std::string& message) {
  const Json fault = report["accept"]["injected"];
  report["message"] = fault.is_null()
                          ? message
                          : fmt::format("This is a drill with the fault {}, and says nothing of the machine{}{}",
                                        fault.get<std::string>(), message.empty() ? "." : ": ", message);
}

std::string suspects_text(const Json& report) {
  constexpr std::size_t most_named = 100;
  const Json& suspects = report["suspects"];
  std::string text;
  for (std::size_t n = 0; n < std::min(most_named, suspects.size()); ++n)
    text += "Suspect: " + describe_suspect(suspects[n]) + "\n";
  if (suspects.size() > most_named) text += fmt::format("The reports name {} more.\n", suspects.size() - most_named);
  if (const std::vector<std::string> nodes = report["accept"]["exclude"]; !nodes.empty())
    text += fmt::format("To leave their nodes out: sbatch --exclude={}\n", fmt::join(nodes, ","));
  return text;
}

void write_verdict(const std::filesystem::path& directory, Json report) {
  report["accept"]["nodes"] = nodes_slowest_first(report);
  replace_file(directory / "report.json", json_text(report));
  replace_file(directory / "junit.xml", junit(report));
  replace_file(directory / "report.html", verdict_page(report));
}

}  // namespace tuisku
