// An acceptance test's report as one HTML page, to read, print and sign.
#include "src/accept/verdict.hpp"
#include "src/io/log.hpp"
#include "src/io/report/chart.hpp"
#include "src/io/report/page.hpp"

namespace tuisku {
namespace {

using page::marked;
using page::text;

std::string percent(const Json& share) {
  return share.is_null() ? "" : fmt::format("{:.0f}&nbsp;%", 100 * share.get<double>());
}

/// What one test's speeds are held to.
struct Standard {
  Standard(const Json& test, double band) : peers(test["by_pass"].back()), band(band) {
    if (const Json& share = test["over_reference"]; share.is_number() && share > 0)
      reference = test["median"].get<double>() / share.get<double>();
  }

  [[nodiscard]] double least() const { return (1 - band) * std::max(peers, reference); }

  double peers, band, reference = 0;
};

std::string results(const Json& report) {
  const Json &accept = report["accept"], &figure = report["fom"]["particle_steps_per_second"];
  const Json bound = accept.value("badly_bound", Json());
  std::vector<std::string> latencies;
  for (const double seconds : accept["link_latencies"])
    latencies.push_back(fmt::format("{:.3g}&nbsp;µs&nbsp;at&nbsp;{}", 1e6 * seconds, 1 << latencies.size()));
  return page::facts(
      {{"Size", text(accept["size"])},
       {"Figure of merit", figure.is_null() ? "none" : text(figure) + " particle-steps/s"},
       {"Energy to solution", text(describe_energy(report))},
       {"Jitter", accept["jitter"].is_null()
                      ? "not measured"
                      : percent(accept["jitter"]) + " from the median step to the 99th percentile"},
       {"Latency",
        latencies.empty() ? "not measured" : fmt::format("by the distance in ranks: {}", fmt::join(latencies, ", "))},
       {"Binding", bound.is_null() ? "not checked"
                                   : marked(bound == 0 ? "no ranks share a core or a GPU"
                                                       : text(bound) + " ranks share a core or a GPU",
                                            bound != 0)},
       {"Reference", accept["reference"].is_null() ? "none" : text(accept["reference"])},
       {"Band", percent(accept["band"]) + ". " + marked("This", true) +
                    " marks a speed that is more than that under the median or the reference"}});
}

std::string suspects(const Json& report) {
  std::vector<page::Row> rows;
  for (const Json& suspect : report["suspects"]) {
    page::Row& row = rows.emplace_back();
    for (const char* key : {"rank", "host", "device", "reason", "detail"}) row.push_back(text(suspect[key]));
  }
  std::stable_partition(rows.begin(), rows.end(), [](const page::Row& row) { return row[3] == "wrong"; });
  const std::vector<std::string> nodes = report["accept"]["exclude"];
  return page::table({"Rank", "Host", "Device", "Is", "Detail"}, rows) +
         (nodes.empty() ? ""
                        : fmt::format("<p>To leave their nodes out: <code>sbatch --exclude={}</code></p>\n",
                                      text(page::host_list(nodes))));
}

std::string speeds(const Json& accept) {
  std::vector<page::Row> rows;
  for (const Json& test : accept["speeds"]) {
    const Standard standard(test, accept["band"]);
    const std::vector<double> ranks = test["by_rank"];
    const auto speed = [&](double value) { return marked(text(value), value < standard.least()); };
    const Json& share = test["over_reference"];
    const bool under = share.is_number() && share < 1 - standard.band;
    rows.push_back({text(test["name"]), text(test["unit"]), marked(text(test["median"]), under),
                    ranks.empty() ? "" : speed(*std::min_element(ranks.begin(), ranks.end())), percent(test["drift"]),
                    share.is_null() ? "" : text(standard.reference), marked(percent(share), under)});
  }
  return page::table({"Test", "Unit", "Median", "Slowest rank", "Drift", "Reference", "Of the reference"}, rows);
}

std::string network(const Json& accept) {
  std::vector<page::Row> classes, sizes;
  for (const Json& kind : accept.value("link_classes", Json::array()))
    classes.push_back(
        {kind["within_node"] ? "Within a node" : "Between nodes", text(kind["links"]), text(kind["median"])});
  for (const Json& test : accept["speeds"])
    for (const Json& at : test.value("by_size", Json::array()))
      sizes.push_back({text(test["name"]), format_bytes(at["bytes"]), text(1e6 * at["seconds"].get<double>())});
  if (classes.empty()) return "";
  return "<h2>The network</h2>\n" + page::table({"Class of links", "Links", "Median, GB/s"}, classes) +
         page::table({"Collective", "Message", "µs"}, sizes);
}

std::string health(const Json& report) {
  std::vector<Json> gpus = report["accept"].value("health", Json::array());
  const auto order = [](const Json& gpu) {
    return Json{gpu["uncorrected_errors"], gpu["corrected_errors"], gpu["hottest"]};
  };
  std::stable_sort(gpus.begin(), gpus.end(), [&](const Json& a, const Json& b) { return order(a) > order(b); });
  std::vector<page::Row> rows;
  for (const Json& gpu : gpus) {
    page::Row& row =
        rows.emplace_back(page::Row{text(gpu["rank"]), text(report["provenance"]["hosts"][gpu["rank"].get<int>()])});
    for (const char* key : {"hottest", "least_clock"}) row.push_back(text(gpu[key]));
    for (const char* key : {"corrected_errors", "uncorrected_errors"})
      row.push_back(marked(text(gpu[key]), gpu[key].is_number() && gpu[key] > 0));
  }
  if (rows.empty()) return "";
  return "<h2>GPUs, with errors first and then the hottest</h2>\n" +
         page::table({"Rank", "Host", "Hottest, °C", "Least clock, MHz", "Corrected errors", "Uncorrected"}, rows);
}

/// The count is logarithmic, so that one rank shows beside thousands.
std::string histogram(const Json& test, double band) {
  constexpr int bins = 40;
  const Standard standard(test, band);
  const std::vector<double> ranks = test["by_rank"];
  const auto [slowest, fastest] = std::minmax_element(ranks.begin(), ranks.end());
  const double low = 0.97 * std::min(*slowest, standard.least()), high = 1.03 * std::max(*fastest, standard.reference),
               width = (high - low) / bins;
  if (!(width > 0) || !std::isfinite(width)) return "";
  page::Chart chart({test["unit"], low, high, false}, {"ranks", 0.6, 4 * std::pow(double(ranks.size()), 1.4), true},
                    310, 170);
  for (const bool slow : {false, true}) {
    std::array<int, bins> counts{};
    for (const double speed : ranks) counts[int((speed - low) / width)] += int(!slow || speed < standard.least());
    for (int bin = 0; bin < bins; ++bin)
      if (counts[bin] > 0) chart.bar(low + bin * width, low + (bin + 1) * width, counts[bin], slow);
  }
  chart.mark(standard.peers, "median");
  chart.mark(standard.least(), "band");
  if (standard.reference > 0) chart.mark(standard.reference, "reference");
  return chart.figure(test["name"]);
}

std::string nodes(const Json& accept) {
  page::Row headings{"Node", "Ranks", "Of the median"};
  std::vector<std::pair<std::string, double>> least;
  for (const Json& test : accept["speeds"]) {
    if (test["by_rank"].empty()) continue;
    headings.push_back(text(test["name"]));
    least.emplace_back(test["name"], Standard(test, accept["band"]).least());
  }
  std::vector<page::Row> rows;
  for (const Json& node : least.empty() ? Json::array() : accept["nodes"]) {
    page::Row& row =
        rows.emplace_back(page::Row{text(node["host"]), std::to_string(node["ranks"].size()),
                                    marked(percent(node["share"]), node["share"] < 1 - accept["band"].get<double>())});
    for (const auto& [name, limit] : least)
      row.push_back(marked(text(node["speeds"][name]), node["speeds"][name] < limit));
  }
  return "<p>Each speed is that of the node's slowest rank, in the units above.</p>\n" + page::table(headings, rows);
}

/// It names the run, since it may be alone on a sheet.
std::string signatures(const Json& report) {
  return fmt::format(R"(<div style="break-inside: avoid"><p>The test that started at {} has the status <b>{}</b>.</p>
<table class="signature"><tr><td>Date</td><td>For the supplier</td><td>For the centre</td></tr></table></div>
)",
                     text(report["started"]), text(report["status"]));
}

}  // namespace

std::string verdict_page(const Json& report) {
  const Json& accept = report["accept"];
  const bool drill = !accept["injected"].is_null(), passed = report["status"] == "valid";
  std::string histograms;
  for (const Json& test : accept["speeds"])
    if (!test["by_rank"].empty()) histograms += histogram(test, accept["band"]);
  const std::string message = text(report["message"]);
  return page::document(
      fmt::format("Tuisku acceptance{}: {}", drill ? " drill" : "", report["status"].get<std::string>()),
      drill || !passed,
      fmt::format(R"({}{}<h2>Where it ran</h2>
{}<h2>Suspects</h2>
{}<h2>Speeds</h2>
{}{}
<h2>Nodes, slowest first</h2>
{}<h2>Checks</h2>
{}{})",
                  message.empty() ? "" : "<p class=\"notice\">" + message + "</p>\n", results(report),
                  page::circumstances(report), suspects(report), speeds(accept),
                  histograms + network(accept) + health(report), nodes(accept), page::checks(report["checks"]),
                  drill ? "" : signatures(report)));
}

}  // namespace tuisku
