// The acceptance report of a machine far larger than the tests can run on.
#include "src/accept/verdict.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "physics/random.hpp"
#include "src/io/files.hpp"
#include "src/io/report/page.hpp"
#include "src/io/report/report.hpp"
#include "tests/support/catch.hpp"

namespace tuisku::test {
namespace {

/// Eight ranks a node. The ranks of every 60th node are slow, each more so than the one before.
Json report_of_24000_ranks() {
  Json report = report_json(Communicator(), {});
  Json &hosts = report["provenance"]["hosts"], &devices = report["provenance"]["devices"];
  hosts = devices = Json::array();
  report["accept"] =
      Json::parse(R"({"size": "large", "band": 0.1, "injected": null, "reference": "<b>.json", "jitter": 0.04,
                                     "link_latencies": [1e-6, 2e-6, 2e-6, 3e-6], "speeds": [], "exclude": []})");
  Random random(1);
  std::vector<double> speeds;
  for (int rank = 0; rank < 24'000; ++rank) {
    hosts.push_back(fmt::format("nid{:06}", 5000 + rank / 8));
    devices.push_back(fmt::format("AMD Instinct MI250X 0000:c{}:00.0", rank % 8));
    const bool slow = rank / 8 % 60 == 0;
    speeds.push_back(1300 * (slow ? 0.85 - 1e-5 * rank : 1 + 0.015 * random.normal_pair()[0]));
    if (slow) add_suspect(report, rank, "slow", "bandwidth: under its peers");
  }
  for (const char* name : {"bandwidth", "symv", "gemm", "steps", "links"})
    report["accept"]["speeds"].push_back({{"name", name},
                                          {"unit", "GB/s"},
                                          {"median", 1300.0},
                                          {"drift", nullptr},
                                          {"over_reference", name[0] == 'g' ? 0.8 : 1.0},
                                          {"by_pass", {1300.0}},
                                          {"by_rank", speeds}});
  report["status"] = "slow";
  return report;
}

}  // namespace

TEST_CASE("The report of 24,000 ranks leads with the slowest node, and stays short") {
  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / fmt::format("tuisku_verdict_{}", getpid());
  std::filesystem::create_directory(folder);
  const Json report = report_of_24000_ranks();
  write_verdict(folder, report);
  const std::string html = read_file(Communicator(), folder / "report.html", 1'000'000);
  const Json nodes = Json::parse(read_file(Communicator(), folder / "report.json", 20'000'000))["accept"]["nodes"];
  std::filesystem::remove_all(folder);

  REQUIRE(nodes.size() == 3000);
  CHECK(nodes[0]["host"] == "nid007940");
  CHECK(nodes[0]["share"].get<double>() == Approx(0.85 - 1e-5 * 23'527));
  CHECK(report["accept"]["exclude"].size() == 50);
  for (const char* part : {"nid[005000-007999]", "<summary>2968 more", "<summary>368 more", "<td>AMD Instinct MI250X, ",
                           "<span class=\"bad\">80&nbsp;%</span>", "&#60;b&#62;.json"})
    CHECK(html.find(part) != std::string::npos);
  CHECK_THAT(suspects_text(report), mentions("The reports name 300 more"));
}

TEST_CASE("Hosts are listed as Slurm lists them") {
  CHECK(page::host_list({"n09.cluster", "n10", "n11", "n11", "n13", "n7", "login", "42"}) == "42,login,n7,n[09-11,13]");
}

TEST_CASE("The page lists a GPU with memory errors before a hotter one") {
  Json report = report_of_24000_ranks();
  report["accept"]["nodes"] = Json::array();
  report["accept"]["health"] = Json::parse(R"([
    {"rank": 0, "hottest": 91, "least_clock": 1234, "corrected_errors": 0, "uncorrected_errors": 0},
    {"rank": 9, "hottest": 60, "least_clock": 1567, "corrected_errors": 4, "uncorrected_errors": 0},
    {"rank": 17, "hottest": null, "least_clock": 1111, "corrected_errors": null, "uncorrected_errors": null}])");
  const std::string page = verdict_page(report), gpus = page.substr(page.find("<h2>GPUs"));
  CHECK(gpus.find("nid005001") < gpus.find("nid005000"));
  CHECK(gpus.find("nid005000") < gpus.find("nid005002"));
}

}  // namespace tuisku::test
