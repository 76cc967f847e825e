#include <CLI/CLI.hpp>
#include <iostream>

#include "src/accept/accept.hpp"
#include "src/bench/bench.hpp"
#include "src/io/build_info.hpp"
#include "src/io/parameter_file.hpp"
#include "src/profiler/tools.hpp"
#include "src/sim/running/run.hpp"
#include "src/tune/tune.hpp"

namespace tuisku {
namespace {

void dispatch(const Communicator& comm, int argc, char** argv) {
  CLI::App app("Simulates conductors in a plasma with an energy-conserving implicit particle-in-cell method.",
               "tuisku");
  app.footer(
      "Kokkos' own flags pass through; --kokkos-help lists them.\nExit status: 0 valid, 1 could not run, 2 wrong "
      "answer, 3 stopped "
      "with a checkpoint, 5 slow.");
  app.set_version_flag("--version", fmt::format("tuisku {} ({})", build_info.version, build_info.commit));
  // A range alone would let NaN through.
  const CLI::Validator number(
      [](const std::string& text) { return std::isnan(std::strtod(text.c_str(), nullptr)) ? "is not a number" : ""; },
      "");
  RunOptions run;
  CLI::Option* deck = app.add_option("deck", run.deck, "The YAML deck to run");
  CLI::Option* set = app.add_option("--set", run.overrides, "Override one key, such as time.steps=100")
                         ->type_name("KEY=VALUE")
                         ->allow_extra_args(false);
  CLI::Option* output =
      app.add_option("--output", run.output, "The output directory; NAME.out by default")->type_name("DIR");
  CLI::Option* dry_run =
      app.add_flag("--dry-run", run.dry_run, "Check the deck, print sizes and memory per rank, and stop");

  CLI::Option* restart = app.add_flag("--restart", run.restart,
                                      "Go on from the newest whole checkpoint, or start afresh if there is none");

  CLI::Option* strict = app.add_flag("--strict", run.strict, "End with status 2 at any warning");

  CLI::Option* weak = app.add_flag("--weak", run.weak, "Take the deck as one rank's, and grow it with the ranks");
  CLI::Option* memory = app.add_option("--memory", run.memory, "Size the deck to fill this share of each device")
                            ->check(CLI::Range(1e-9, 1.0) & number);
  app.add_option("--ranks", run.ranks, "The ranks that a dry run plans for")
      ->check(CLI::Range(1, 100'000'000))
      ->needs(dry_run);
  app.add_option("--plan", run.plan, "Write a dry run's counts as JSON")->type_name("FILE")->needs(dry_run);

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
  acceptance->add_option("--reference", accept.reference, "An earlier report.json, to judge the whole machine by")
      ->type_name("FILE");
  acceptance->add_option("--band", accept.band, "How far under its peers a rank may be; 0.1 by default")
      ->check(CLI::Range(0.0, 1.0) & number);
  acceptance->add_option("--minutes", accept.minutes, "Repeat for so long, as a burn-in")
      ->check(CLI::Range(0.0, 1e6) & number);
  acceptance->add_option("--timeout", accept.timeout, "Seconds without progress that make a hang; 300 by default")
      ->check(CLI::Range(1.0, 1e6) & number);
  acceptance->add_option("--inject", accept.inject, "Make a fault, to see it caught")
      ->type_name("slow:RANK|flip:RANK[:particles|:matrix]");
  acceptance->add_option("--output", accept.output, "The reports' directory; accept.out by default")->type_name("DIR");

  for (CLI::App* command : {benchmark, acceptance, tuning})
    for (CLI::Option* option : {deck, set, output, dry_run, restart, strict, weak, memory}) command->excludes(option);
  app.require_subcommand(0, 1);
  bool profile = false;
  for (CLI::App* command : {&app, benchmark, acceptance})
    command->add_flag("--profile", profile, "Time every kernel, and write profile.json and trace.json");
  tuning->excludes(app.get_option("--profile"));

  try {
    app.parse(argc, argv);
    if (app.get_subcommands().empty() && !*deck) throw CLI::RequiredError("A deck");
  } catch (const CLI::Success& request) {
    if (comm.is_root()) app.exit(request);
    return;
  } catch (const CLI::ParseError& error) {
    throw Failure(Status::error, fmt::format("{}\nSee tuisku --help.", error.what()));
  }
  if (profile) require_profiler(comm);
  declare_run(comm, argc, argv);
  load_parameters(comm);
  if (*tuning) return run_tuning(comm, tune);
  if (*acceptance) return run_acceptance(comm, accept);
  if (!*benchmark) return run_deck(comm, run);
  run_benchmarks(comm, bench);
  report_profile(comm, bench.output);
}

}  // namespace
}  // namespace tuisku

int main(int argc, char** argv) {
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
