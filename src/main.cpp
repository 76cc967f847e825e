#include <CLI/CLI.hpp>
#include <iostream>

#include "kernels/device.hpp"
#include "src/accept/accept.hpp"
#include "src/bench/bench.hpp"
#include "src/io/parameter_file.hpp"
#include "src/io/report/build_info.hpp"
#include "src/profiler/tools.hpp"
#include "src/sim/running/run.hpp"
#include "src/suite/suite.hpp"
#include "src/tune/first_run.hpp"
#include "src/tune/tune.hpp"

namespace tuisku {
namespace {

/// A range alone would let NaN through.
CLI::Validator not_nan() {
  return {
      [](const std::string& text) { return std::isnan(std::strtod(text.c_str(), nullptr)) ? "is not a number" : ""; },
      ""};
}

/// Adds the flags that name the machine, and returns `--dry-run`.
CLI::Option* add_planning(CLI::App& command, Planning& planning) {
  const std::map<std::string, double> units{{"MB", 1e6},     {"GB", 1e9},     {"TB", 1e12},
                                            {"MiB", 0x1p20}, {"GiB", 0x1p30}, {"TiB", 0x1p40}};
  using Units = CLI::AsNumberWithUnit;
  CLI::Option* dry_run = command.add_flag("--dry-run", planning.dry_run, "Print sizes and memory per rank, and stop");
  command.add_option("--ranks", planning.ranks, "The ranks that a dry run plans for")
      ->check(CLI::Range(1, 100'000'000))
      ->needs(dry_run);
  command
      .add_option("--device-memory", planning.device_memory,
                  "Each rank's memory, such as 64GB: another machine's in a dry run, and otherwise a cap")
      ->transform(Units(units, Units::Options(Units::CASE_INSENSITIVE | Units::UNIT_REQUIRED)).description(""))
      ->check((CLI::Range(1e6, 1e15) & not_nan()).description(""))
      ->type_name("SIZE");
  return dry_run;
}

/// Adds the flags that the run rules judge.
void add_changes(CLI::App& command, RunOptions& run) {
  command.add_option("--set", run.overrides, "Override one key, such as time.steps=100")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  command.add_option("--class", run.declared_class, "A benchmark's class, if the source was changed")
      ->check(CLI::IsMember({"baseline", "ported", "optimised"}));
}

void dispatch(const Communicator& comm, int argc, char** argv) {
  CLI::App app("Simulates conductors in a plasma with an energy-conserving implicit particle-in-cell method.",
               "tuisku");
  app.footer(
      "Kokkos' own flags pass through; --kokkos-help lists them.\n"
      "Exit status: 0 valid, 1 could not run, 2 wrong answer, 3 stopped with a checkpoint, 5 slow.");
  app.set_version_flag("--version", fmt::format("tuisku {} ({})", build_info.version, build_info.commit));
  const CLI::Validator number = not_nan();
  RunOptions run;
  CLI::Option* deck = app.add_option("deck", run.deck, "The YAML deck to run");
  add_changes(app, run);
  app.add_option("--output", run.output, "The output directory; NAME.out by default")->type_name("DIR");
  app.add_flag("--restart", run.restart, "Go on from the newest whole checkpoint, or start afresh if there is none");
  app.add_flag("--strict", run.strict, "End with status 2 at any warning, whatever the deck allows");
  app.add_flag("--weak", run.weak, "Take the deck as one rank's, and grow it with the ranks");
  app.add_option("--memory", run.memory, "Size the deck to fill this share of each device")
      ->check(CLI::Range(1e-9, 1.0) & number);
  CLI::Option* dry_run = add_planning(app, run);
  app.add_option("--plan", run.plan, "Write a dry run's counts as JSON")->type_name("FILE")->needs(dry_run);
  app.add_option("--reference", run.reference, "An earlier report.json, by which a dry run estimates the time")
      ->type_name("FILE")
      ->needs(dry_run);
  const std::vector<CLI::Option*> of_a_deck = app.get_options(
      [&](const CLI::Option* option) { return option != app.get_help_ptr() && option != app.get_version_ptr(); });

  BenchOptions bench;
  CLI::App* benchmark = app.add_subcommand("bench", "Time kernels beside their peers, and check their answers");
  benchmark->add_option("name", bench.which, "The benchmark; all by default")->check(CLI::IsMember(benchmark_names()));
  benchmark->add_option("--n", bench.n, "Run this size only: elements, a matrix's order, or cells along an edge")
      ->check(CLI::Range(1, 2'000'000'000));
  benchmark->add_option("--precision", bench.precision, "The SYMV's precision")->check(CLI::IsMember(precision_names));
  benchmark->add_option("--output", bench.output, "The report's directory; bench.out by default")->type_name("DIR");

  BenchOptions tune{"", 0, "", "tune.out"};
  CLI::App* tuning =
      app.add_subcommand("tune", "Search the kernels' tuning parameters, and store the best for later runs");
  tuning->add_option("name", tune.which, "The kernel; all by default")
      ->check(CLI::IsMember({"symv", "deposit", "stencil"}));
  tuning->add_option("--n", tune.n, "Tune this size only: a matrix's order, particles a cell, or cells along an edge")
      ->check(CLI::Range(2, 1'000'000));
  tuning->add_option("--precision", tune.precision, "The SYMV's; all by default")
      ->check(CLI::IsMember(precision_names));
  tuning->add_option("--output", tune.output, "The report's directory; tune.out by default")->type_name("DIR");

  AcceptOptions accept;
  CLI::App* acceptance = app.add_subcommand("accept", "Test a machine, and name the ranks that are slow or wrong");
  acceptance->add_option("--size", accept.size, "small by default; large fills most of each device")
      ->check(CLI::IsMember({"small", "medium", "large"}));
  acceptance
      ->add_option("--reference", accept.reference,
                   "An earlier report.json, to judge the whole machine or time a dry run by")
      ->type_name("FILE");
  acceptance->add_option("--band", accept.band, "How far under its peers a rank may be; 0.1 by default")
      ->check(CLI::Range(0.0, 1.0) & number);
  acceptance->add_option("--minutes", accept.minutes, "Repeat for so long, as a burn-in")
      ->check(CLI::Range(0.0, 1e6) & number);
  acceptance->add_option("--timeout", accept.timeout, "Seconds without progress that make a hang; 300 by default")
      ->check(CLI::Range(1.0, 1e6) & number);
  acceptance->add_option("--inject", accept.inject, "Make a fault, to see it caught")
      ->type_name("slow:RANK|flip:RANK[:particles|:matrix|:checkpoint]");
  acceptance->add_option("--output", accept.output, "The reports' directory; accept.out by default")->type_name("DIR");
  acceptance->add_flag("--no-file-system", accept.skips_file_system, "Write no checkpoint to test the file system");
  add_planning(*acceptance, accept)->excludes("--inject");

  SuiteOptions suite;
  suite.output = "suite.out";
  CLI::App* scoring = app.add_subcommand("suite", "Run the benchmark suite, and give the machine one score");
  scoring->add_option("--size", suite.size, "The memory that each rank fills; the largest that fits by default")
      ->transform(CLI::IsMember(suite_size_names(), CLI::ignore_case));
  scoring->add_option("--strong", suite.copies, "Run so many copies of the decks in all, on any number of ranks")
      ->type_name("COPIES")
      ->check(CLI::Range(1, 100'000'000))
      ->excludes("--size");
  scoring->add_option("--repeats", suite.repeats, "The score is the median of so many; 3 by default")
      ->check(CLI::Range(1, 1000));
  scoring->add_option("--pass-mark", suite.pass_mark, "End with status 5 under this score")
      ->type_name("SCORE")
      ->check(CLI::Range(0.0, 1e30) & number);
  scoring->add_flag("--score-only", suite.score_only, "Leave out the smaller sizes, which are only plotted");
  scoring
      ->add_option("--reference", suite.reference, "An earlier report.json, to compare the score or time a dry run by")
      ->type_name("FILE");
  scoring->add_option("--output", suite.output, "The reports' directory; suite.out by default")->type_name("DIR");
  add_changes(*scoring, suite);
  add_planning(*scoring, suite);

  for (CLI::App* command : {benchmark, acceptance, tuning, scoring})
    for (CLI::Option* option : of_a_deck) command->excludes(option);
  app.require_subcommand(0, 1);
  bool profile = false;
  for (CLI::App* command : {&app, benchmark, acceptance})
    command->add_flag("--profile", profile, "Time every kernel, and write profile.json and trace.json");
  for (CLI::App* command : {tuning, scoring}) command->excludes(app.get_option("--profile"));

  try {
    app.parse(argc, argv);
    if (app.get_subcommands().empty() && !*deck) throw CLI::RequiredError("A deck");
  } catch (const CLI::Success& request) {
    if (comm.is_root()) app.exit(request);
    return;
  } catch (const CLI::ParseError& error) {
    throw Failure(Status::error, fmt::format("{}\nSee tuisku --help.", error.what()));
  }
  check_device();
  if (profile) require_profiler(comm);
  declare_run(comm, argc, argv);
  load_parameters(comm);
  run.before_setup = suite.before_setup = tune_for;
  if (*tuning) return run_tuning(comm, tune);
  if (*scoring) return run_suite(comm, suite);
  if (*acceptance) return run_acceptance(comm, accept);
  if (!*benchmark) return run_deck(comm, run);
  run_benchmarks(comm, bench);
  report_profile(comm, bench.output);
}

}  // namespace
}  // namespace tuisku

int main(int argc, char** argv) {
  tuisku::note_invocation(argc, argv);
  tuisku::request_profiler(argc, argv);
  const tuisku::Runtime runtime(argc, argv);
  const tuisku::Communicator comm;
  try {
    tuisku::dispatch(comm, argc, argv);
  } catch (const tuisku::Failure& failure) {
    if (comm.is_root()) std::cerr << failure.what() << '\n';
    return int(failure.status);
  } catch (const std::exception& error) {
    comm.fail_alone(error.what());
  }
  return int(tuisku::Status::valid);
}
