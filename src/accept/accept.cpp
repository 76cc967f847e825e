#include "src/accept/accept.hpp"

#include <iostream>

#include "src/accept/stages.hpp"
#include "src/accept/verdict.hpp"
#include "src/accept/watchdog.hpp"
#include "src/comm/gpu_aware.hpp"
#include "src/comm/memory.hpp"
#include "src/io/files.hpp"
#include "src/profiler/tools.hpp"

namespace tuisku {
namespace {

/// The medians of an earlier test that this one can be held to: all of them on as many ranks, and otherwise those of
/// the ranks alone.
std::map<std::string, double> reference_speeds(const Communicator& comm, const AcceptOptions& options) {
  std::map<std::string, double> speeds;
  if (options.reference.empty()) return speeds;
  const auto refuse = [&](const std::string& why) { return Failure(Status::error, options.reference + ": " + why); };
  try {
    const Json report = Json::parse(read_file(comm, options.reference, 200'000'000));
    if (const std::string size = report.at("accept").at("size"); size != options.size)
      throw refuse(fmt::format("is of the size {0}; run with --size {0}", size));
    if (report.at("status") != "valid" && report.at("status") != "slow")
      throw refuse("is of a test that did not get its answers right");
    for (const Json& test : report["accept"].at("speeds"))
      if (report.at("ranks") == comm.size() || (test.at("name") != "links" && test.at("name") != "coupled"))
        speeds[test.at("name")] = test.at("median");
  } catch (const Json::exception&) {
    throw refuse("is not the report.json of a `tuisku accept`");
  }
  return speeds;
}

/// Drift sets the last third of the passes beside the first.
Json describe_speeds(const Findings::Speeds& test, const std::map<std::string, double>& reference) {
  const std::vector<double>& passes = test.by_pass;
  const auto third = ceil_div<std::ptrdiff_t>(std::ptrdiff_t(passes.size()), 3);
  const double early = median({passes.begin(), passes.begin() + third}),
               late = median({passes.end() - third, passes.end()});
  const auto earlier = reference.find(test.name);
  return {{"name", test.name},
          {"unit", test.unit},
          {"median", median(passes)},
          {"drift", passes.size() > 1 && early > 0 ? Json(late / early - 1) : Json()},
          {"over_reference", earlier != reference.end() ? Json(median(passes) / earlier->second) : Json()},
          {"by_pass", passes},
          {"by_rank", test.by_rank}};
}

/// How much longer than the median the slowest steps in a hundred take.
Json jitter(std::vector<double> seconds) {
  if (seconds.empty()) return {};
  std::sort(seconds.begin(), seconds.end());
  return seconds[seconds.size() * 99 / 100] / median(seconds) - 1;
}

/// Settles the status, and returns the whole report on all ranks.
Json conclude(const Communicator& comm, const AcceptOptions& options, Findings& findings,
              const std::map<std::string, double>& reference) {
  Json accept{{"size", options.size},
              {"band", options.band},
              {"speeds", Json::array()},
              {"jitter", jitter(findings.step_seconds)},
              {"link_latencies", findings.link_latencies},
              {"exclude", Json::array()}};
  std::vector<std::string> slow;
  if (!findings.suspects.empty())
    slow.push_back(fmt::format("{} of {} ranks are under their peers", findings.suspects.size(), comm.size()));
  for (const Findings::Speeds& test : findings.speeds)
    if (const Json& share = accept["speeds"].emplace_back(describe_speeds(test, reference))["over_reference"];
        share.is_number() && share < 1 - options.band)
      slow.push_back(fmt::format("{} is at {:.0f} % of the reference", test.name, 100 * share.get<double>()));

  Report& report = findings.report;
  report.judge();
  if (report.status == Status::valid && !slow.empty()) {
    report.status = Status::slow;
    report.message = fmt::format("The answers are right, but {}.", fmt::join(slow, ", and "));
  }
  std::string text = json_text(report_json(comm, report));
  comm.broadcast(text);  // only the root has the hosts
  Json json = Json::parse(text);
  json["accept"] = accept;
  for (const auto& [rank, suspect] : findings.suspects)
    add_suspect(json, rank, suspect.wrong ? "wrong" : "slow", suspect.detail);
  return json;
}

void print_speeds(const Log& log, const Json& accept) {
  const auto percent = [](const Json& share, const char* format) {
    return share.is_null() ? "" : fmt::format(fmt::runtime(format), 100 * share.get<double>());
  };
  log.line("\n  {:<11}{:>10}{:>10}  {:<20}{:>9}{:>14}", "test", "median", "slowest", "", "drift", "of reference");
  for (const Json& test : accept["speeds"]) {
    const std::vector<double> speeds = test["by_rank"];
    log.line("  {:<11}{:>10.4g}{:>10}  {:<20}{:>9}{:>14}", test["name"].get<std::string>(),
             test["median"].get<double>(),
             speeds.empty() ? "" : fmt::format("{:.4g}", *std::min_element(speeds.begin(), speeds.end())),
             test["unit"].get<std::string>(), percent(test["drift"], "{:+.1f} %"),
             percent(test["over_reference"], "{:.0f} %"));
  }
  log.write(percent(accept["jitter"],
                    "  Jitter: the slowest coupled steps in a hundred take {:.0f} % longer than the median.\n"));
}

/// Repeats the stages until the minutes are up or an answer is wrong.
void run_passes(Acceptance& test, double minutes, const Log& log, const std::function<void()>& before_stage) {
  const Kokkos::Timer timer;
  Report& report = test.findings.report;
  for (int pass = 1; report.status == Status::valid && (pass == 1 || test.comm.max(timer.seconds()) < 60 * minutes);
       ++pass) {
    for (const auto& [name, stage] : {std::pair("each rank alone", &screen_ranks), std::pair("the links", &time_links),
                                      std::pair("all ranks together", &run_coupled)}) {
      if (report.status != Status::valid) return;
      std::optional<PhaseClock::Scope> not_the_loop(std::in_place, test.comm.clock(), Phase::setup,
                                                    "tuisku::accept::screen");
      before_stage();
      log.line("  pass {}: {}", pass, name);
      if (stage == &run_coupled) not_the_loop.reset();
      stage(test);
      report.judge();
    }
  }
}

}  // namespace

void run_acceptance(const Communicator& comm, const AcceptOptions& options) {
  const Log log(comm);
  const std::filesystem::path directory = options.output;
  std::optional<PhaseClock::Scope> setup(std::in_place, comm.clock(), Phase::setup, "tuisku::accept::start");
  const std::map<std::string, double> reference = reference_speeds(comm, options);
  Fault fault(comm, options.inject);
  Acceptance test{comm, Workload::of(comm, options.size), options.band, fault, {}};
  prepare_directory(comm, directory);
  const std::filesystem::path marks = unused_name(comm, directory, "waiting.");

  // A hang leaves no way to gather a report, so every rank keeps one of all that came before the present stage.
  std::mutex mutex;
  Json so_far;
  const auto keep_report = [&] {
    Findings findings = test.findings;
    Json json = conclude(comm, options, findings, reference);
    const std::lock_guard lock(mutex);
    so_far = std::move(json);
  };
  keep_report();
  try {
    const Watchdog watchdog(comm.rank(), comm.size(), marks, options.timeout, [&](const std::vector<int>& hung) {
      const std::lock_guard lock(mutex);
      so_far["status"] = "invalid";
      so_far["fom"]["particle_steps_per_second"] = nullptr;
      so_far["message"] = fmt::format("No progress for {:g} s{}.", options.timeout,
                                      hung.empty() ? ", with every rank waiting: suspect the network" : "");
      for (const int rank : hung) add_suspect(so_far, rank, "wrong", "it hung, and gave no answer");
      std::cerr << so_far["message"].get<std::string>() << '\n' << suspects_text(so_far) << std::flush;
      write_verdict(directory, so_far);
    });
    MemoryLimits(comm).require(test.load.screening_bytes(), "choose a smaller --size");
    choose_transport(comm);
    log.machine(comm);
    log.line("  size        {}: {}³ cells of 32 particles a rank, a SYMV of order {}\n", options.size, test.load.edge,
             test.load.symv_order);
    setup.reset();
    run_passes(test, options.minutes, log, keep_report);
    if (test.findings.report.status == Status::valid && comm.max(int(fault.pending())) == 1)
      throw Failure(Status::error, "--inject names a rank that holds no tile of C; choose another, or a larger --size");
  } catch (const Failure& failure) {
    test.findings.report.status = failure.status;
    test.findings.report.message = failure.what();
  }

  const Json json = conclude(comm, options, test.findings, reference);
  comm.on_root([&] { write_verdict(directory, json); });
  const Report& report = test.findings.report;
  if (report.status != Status::error) report_profile(comm, directory);
  print_speeds(log, json["accept"]);
  log.checks(report.checks);
  log.line("\n{}The reports are in {}", suspects_text(json), options.output);
  if (const Json& figure = json["fom"]["particle_steps_per_second"]; figure.is_number())
    log.line("{}FOM: {:.4e} particle-steps/s", report.status == Status::valid ? "Accepted. " : "",
             figure.get<double>());
  if (report.status != Status::valid) throw Failure(report.status, report.message);
}

}  // namespace tuisku
