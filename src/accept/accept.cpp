#include "src/accept/accept.hpp"

#include <iostream>

#include "src/accept/stages.hpp"
#include "src/accept/verdict.hpp"
#include "src/accept/watchdog.hpp"
#include "src/comm/gpu_aware.hpp"
#include "src/io/files.hpp"
#include "src/profiler/tools.hpp"

namespace tuisku {
namespace {

/// A file system is shared with other jobs, so its speed is shown beside the reference's, but fails no machine.
bool of_file_system(const std::string& test) { return test == "create" || test == "write" || test == "read"; }

bool of_all_ranks(const std::string& test) {
  return test == "links" || test == "allreduce" || test == "alltoall" || test == "coupled" || of_file_system(test);
}

/// The medians of an earlier test that this one can be held to: all of them on as many ranks, and otherwise those of
/// the ranks alone.
std::map<std::string, double> reference_speeds(const Communicator& comm, const AcceptOptions& options) {
  std::map<std::string, double> speeds;
  if (options.reference.empty()) return speeds;
  const auto refuse = [&](const std::string& why) { return Failure(Status::error, options.reference + ": " + why); };
  try {
    const Json report = read_reference_report(comm, options.reference);
    if (const std::string size = report.at("accept").at("size"); size != options.size)
      throw refuse(fmt::format("is of the size {0}; run with --size {0}", size));
    for (const Json& test : report["accept"].at("speeds")) {
      const std::string name = test.at("name");
      if (report.at("ranks") == comm.size() || !of_all_ranks(name)) speeds[name] = test.at("median");
    }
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
  Json sizes = Json::array();
  for (const auto& [bytes, seconds] : test.by_size) sizes.push_back({{"bytes", bytes}, {"seconds", seconds}});
  return {{"name", test.name},
          {"unit", test.unit},
          {"median", median(passes)},
          {"drift", passes.size() > 1 && early > 0 ? Json(late / early - 1) : Json()},
          {"over_reference", earlier != reference.end() ? Json(median(passes) / earlier->second) : Json()},
          {"by_pass", passes},
          {"by_rank", test.by_rank},
          {"by_size", sizes}};
}

/// How much longer than the median the slowest steps in a hundred take.
Json jitter(std::vector<double> seconds) {
  if (seconds.empty()) return {};
  std::sort(seconds.begin(), seconds.end());
  return seconds[seconds.size() * 99 / 100] / median(seconds) - 1;
}

Json describe_links(const std::vector<LinkClass>& classes) {
  Json all = Json::array();
  for (const auto& [within_node, speed, links] : classes)
    all.push_back({{"within_node", within_node}, {"median", speed}, {"links", links}});
  return all;
}

/// Of the ranks whose GPUs gave any figure.
Json describe_health(const std::vector<GpuHealth>& by_rank) {
  const auto known = [](double value) { return std::isnan(value) ? Json() : Json(value); };
  Json all = Json::array();
  for (std::size_t rank = 0; rank < by_rank.size(); ++rank)
    if (const GpuHealth& gpu = by_rank[rank];
        !std::isnan(gpu.celsius) || !std::isnan(gpu.megahertz) || !std::isnan(gpu.corrected))
      all.push_back({{"rank", rank},
                     {"hottest", known(gpu.celsius)},
                     {"least_clock", known(gpu.megahertz)},
                     {"corrected_errors", known(gpu.corrected)},
                     {"uncorrected_errors", known(gpu.uncorrected)}});
  return all;
}

/// Settles the status, and returns the whole report on all ranks.
Json conclude(const Communicator& comm, const AcceptOptions& options, Findings& findings,
              const std::map<std::string, double>& reference) {
  Json accept{{"size", options.size},
              {"band", options.band},
              {"injected", options.inject.empty() ? Json() : Json(options.inject)},
              {"reference", options.reference.empty() ? Json() : Json(options.reference)},
              {"speeds", Json::array()},
              {"jitter", jitter(findings.step_seconds)},
              {"link_latencies", findings.link_latencies},
              {"link_classes", describe_links(findings.link_classes)},
              {"badly_bound", json_or_null(findings.badly_bound)},
              {"health", describe_health(findings.health)},
              {"stage_seconds", findings.stage_seconds},
              {"surface_points", findings.surface_points},
              {"exclude", Json::array()}};
  std::vector<std::string> slow;
  const int crowded = findings.badly_bound.value_or(0), lagging = int(findings.suspects.size()) - crowded;
  if (crowded > 0) slow.push_back(fmt::format("{} of {} ranks share a core or a GPU", crowded, comm.size()));
  if (lagging > 0) slow.push_back(fmt::format("{} of {} ranks are under their peers", lagging, comm.size()));
  for (const Findings::Speeds& test : findings.speeds)
    if (const Json& share = accept["speeds"].emplace_back(describe_speeds(test, reference))["over_reference"];
        share.is_number() && share < 1 - options.band && !of_file_system(test.name))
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
  set_message(json, report.message);
  for (const auto& [rank, suspect] : findings.suspects)
    add_suspect(json, rank, suspect.wrong ? "wrong" : "slow", suspect.detail);
  return json;
}

void print_speeds(const Log& log, const Json& accept) {
  const auto percent = [](const Json& share, const char* format) {
    return share.is_null() ? "" : fmt::format(fmt::runtime(format), 100 * share.get<double>());
  };
  log.line("\n  {:<12}{:>10}{:>10}  {:<20}{:>9}{:>14}", "test", "median", "slowest", "", "drift", "of reference");
  for (const Json& test : accept["speeds"]) {
    const std::vector<double> speeds = test["by_rank"];
    log.line("  {:<12}{:>10.4g}{:>10}  {:<20}{:>9}{:>14}", test["name"].get<std::string>(),
             test["median"].get<double>(),
             speeds.empty() ? "" : fmt::format("{:.4g}", *std::min_element(speeds.begin(), speeds.end())),
             test["unit"].get<std::string>(), percent(test["drift"], "{:+.1f} %"),
             percent(test["over_reference"], "{:.0f} %"));
  }
  log.write(percent(accept["jitter"],
                    "  Jitter: the slowest coupled steps in a hundred take {:.0f} % longer than the median.\n"));
}

struct Stage {
  const char *key, *title;
  void (*run)(Acceptance&);
};
constexpr std::array<Stage, 6> stages{{{"binding", "the binding", &check_binding},
                                       {"alone", "each rank alone", &screen_ranks},
                                       {"links", "the links", &time_links},
                                       {"collectives", "the collectives", &time_collectives},
                                       {"coupled", "all ranks together", &run_coupled},
                                       {"file_system", "the file system", &test_file_system}}};

/// Repeats the stages until the minutes are up or an answer is wrong.
void run_passes(Acceptance& test, const Log& log, const std::function<void(bool of_files)>& before_stage) {
  const Kokkos::Timer timer;
  const auto seconds = [&] { return test.comm.max(timer.seconds()); };
  Report& report = test.findings.report;
  for (int pass = 1; report.status == Status::valid && (pass == 1 || seconds() < 60 * test.options.minutes); ++pass) {
    for (const Stage& stage : stages) {
      const bool of_files = stage.run == &test_file_system;
      if (report.status != Status::valid || (of_files && test.options.skips_file_system)) break;
      std::optional<PhaseClock::Scope> not_the_loop(std::in_place, test.comm.clock(), Phase::setup,
                                                    "tuisku::accept::screen");
      before_stage(of_files);
      log.line("  pass {}: {}", pass, stage.title);
      const double start = seconds();
      if (stage.run == &run_coupled) not_the_loop.reset();
      stage.run(test);
      test.health.report(test.comm, test.findings);
      test.findings.stage_seconds[stage.key] += seconds() - start;
      report.judge();
    }
  }
}

void print_header(const Communicator& comm, const AcceptOptions& options, const Workload& load) {
  const Log log(comm);
  log.machine(comm);
  log.line("  size        {}: {}³ cells of 32 particles a rank, a SYMV of order {}", options.size, load.edge,
           load.symv_order);
  if (!options.inject.empty()) log.line("  drill       with the fault {}", options.inject);
}

}  // namespace

void run_acceptance(const Communicator& comm, const AcceptOptions& options) {
  const Log log(comm);
  const std::filesystem::path directory = options.output;
  std::optional<PhaseClock::Scope> setup(std::in_place, comm.clock(), Phase::setup, "tuisku::accept::start");
  const MemoryLimits limits = options.limits(comm);
  const Workload load = Workload::of(options.size, limits, options.ranks_for(comm));
  if (options.dry_run) {
    print_header(comm, options, load);
    return plan_stages(comm, options, load);
  }
  const std::map<std::string, double> reference = reference_speeds(comm, options);
  Fault fault(comm, options.inject);
  Acceptance test{comm, options, load, fault};
  prepare_directory(comm, directory);
  const std::filesystem::path marks = unused_name(comm, directory, "waiting.");

  // A hang leaves no way to gather a report, so every rank keeps one of all that came before the present stage.
  std::mutex mutex;
  Json so_far;
  bool in_file_system = false;
  const auto keep_report = [&](bool of_files) {
    Findings findings = test.findings;
    Json json = conclude(comm, options, findings, reference);
    const std::lock_guard lock(mutex);
    so_far = std::move(json);
    in_file_system = of_files;
  };
  keep_report(false);
  try {
    const Watchdog watchdog(comm.rank(), comm.size(), marks, options.timeout, [&](const std::vector<int>& hung) {
      const std::lock_guard lock(mutex);
      so_far["status"] = "invalid";
      so_far["fom"]["particle_steps_per_second"] = nullptr;
      // A rank that waits for a storage target is not at fault itself.
      const char* cause = in_file_system ? " in the checkpoint: suspect the file system"
                                         : (hung.empty() ? ", with every rank waiting: suspect the network" : "");
      set_message(so_far, fmt::format("No progress for {:g} s{}.", options.timeout, cause));
      for (const int rank : in_file_system ? std::vector<int>() : hung)
        add_suspect(so_far, rank, "wrong", "it hung, and gave no answer");
      std::cerr << so_far["message"].get<std::string>() << '\n' << suspects_text(so_far) << std::flush;
      write_verdict(directory, so_far);
    });
    limits.require(load.screening_bytes(), "choose a smaller --size");
    choose_transport(comm);
    print_header(comm, options, load);
    log.line("");
    setup.reset();
    run_passes(test, log, keep_report);
    if (test.findings.report.status == Status::valid && comm.max(int(fault.pending())) == 1)
      throw Failure(Status::error,
                    "the fault of --inject was never made: its stage was left out, or its rank holds no tile of C");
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
  log.line("");
  log.energy(json);
  log.line("{}The reports are in {}", suspects_text(json), options.output);
  const bool passed = report.status == Status::valid;
  if (const Json& figure = json["fom"]["particle_steps_per_second"]; figure.is_number())
    log.line("{}FOM: {:.4e} particle-steps/s",
             !passed ? "" : (options.inject.empty() ? "Accepted. " : "The drill's fault was missed. "),
             figure.get<double>());
  if (!passed) throw Failure(report.status, json["message"]);
}

}  // namespace tuisku
