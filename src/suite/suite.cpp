#include "src/suite/suite.hpp"

#include <regex>

#include "src/comm/gpu_aware.hpp"
#include "src/io/files.hpp"
#include "src/io/log.hpp"
#include "src/sim/planning/sizing.hpp"
#include "src/sim/planning/wall_time.hpp"
#include "src/sim/running/run.hpp"
#include "src/suite/score.hpp"

namespace tuisku {
namespace {

const SuiteSize& default_size(const MemoryLimits& limits) {
  const auto fits = [&](const SuiteSize& size) { return size.bytes <= 0.8 * limits.granted(); };
  const auto largest = std::find_if(suite_sizes.rbegin(), suite_sizes.rend(), fits);
  return largest == suite_sizes.rend() ? suite_sizes.front() : *largest;
}

SuiteSize strong_size(int copies) { return {fmt::format("strong{}", copies), 0, copies}; }

/// The flag that gives a size.
std::string flag_for(const std::string& size) {
  return size.rfind("strong", 0) == 0 ? "--strong " + size.substr(std::strlen("strong")) : "--size " + size;
}

std::string folder_of(const SuiteDeck& member, const SuiteSize& size, int repeat = 1) {
  return fmt::format("{}.{}{}", member.name, size.name, repeat > 1 ? fmt::format(".{}", repeat) : "");
}

Deck deck_of(const SuiteOptions& options, const SuiteDeck& member, const SuiteSize& size, int repeat = 1) {
  std::vector<std::string> overrides{fmt::format("growth.factor={}", size.factor)};
  overrides.insert(overrides.end(), options.overrides.begin(), options.overrides.end());
  return parse_deck(member.name, benchmark_decks().at(member.name), overrides,
                    std::filesystem::path(options.output) / folder_of(member, size, repeat));
}

/// Whether the grown box is too flat for the conductors. It places them only at their first size, and so is quick.
bool is_cramped(const Communicator& comm, const SuiteOptions& options, const Deck& deck) {
  const Sizing sizing{options.ranks_for(comm), options.copies == 0, 0};
  return resize(deck, make_bodies(comm, deck, make_problem(deck)), sizing).bodies_cramped;
}

/// At the machine's default size, such a box becomes a cube.
bool may_be_cube(const Communicator& comm, const SuiteOptions& options, const SuiteSize& size) {
  return size.name == default_size(options.limits(comm)).name;
}

Plan plan_member(const Communicator& comm, const SuiteOptions& suite, const SuiteDeck& member, const SuiteSize& size,
                 int repeat = 1) {
  Deck deck = deck_of(suite, member, size, repeat);
  RunOptions options = suite;
  options.strong = suite.copies > 0;
  options.weak = !options.strong;
  options.as_cube = may_be_cube(comm, suite, size) && is_cramped(comm, suite, deck);
  const int factor = deck.growth.factor;
  Plan plan = make_plan(comm, std::move(deck), options);
  if (factor != size.factor || !plan.run_class || plan.run_class->benchmark != member.name)
    throw Failure(Status::error, "--set cannot change a suite's growth.factor or benchmark; choose a --size");
  return plan;
}

/// Only the last deck enlarges its conductors.
bool has_room(const Communicator& comm, const SuiteOptions& options, const SuiteSize& size) {
  return may_be_cube(comm, options, size) || !is_cramped(comm, options, deck_of(options, suite_decks.back(), size));
}

[[noreturn]] void refuse_cramped(const Communicator& comm, const SuiteOptions& options, const SuiteSize& size) {
  std::vector<std::string> working;
  const int edge = int(std::cbrt(options.copies));
  for (const int side : {edge, edge + 1})
    if (options.copies > 0) working.push_back(std::to_string(side * side * side));
  for (const SuiteSize& other : suite_sizes)
    if (options.copies == 0 && has_room(comm, options, other)) working.push_back(other.name);
  throw Failure(Status::error,
                fmt::format("{} gives {} a box that is too flat for its grains{}; these work: {}", flag_for(size.name),
                            suite_decks.back().name,
                            options.copies > 0 ? "" : fmt::format(", on {} ranks", options.ranks_for(comm)),
                            fmt::join(working, ", ")));
}

/// The size that is scored, and then the smaller ones that are run for the plot, falling. Those are at most a third of
/// it, so that together they take less time.
std::vector<SuiteSize> choose_sizes(const Communicator& comm, const SuiteOptions& options) {
  SuiteSize scored = options.copies > 0 ? strong_size(options.copies) : default_size(options.limits(comm));
  for (const SuiteSize& size : suite_sizes)
    if (size.name == options.size) scored = size;
  if (!has_room(comm, options, scored)) refuse_cramped(comm, options, scored);
  std::vector<SuiteSize> sizes{scored};
  std::copy_if(suite_sizes.rbegin(), suite_sizes.rend(), std::back_inserter(sizes), [&](const SuiteSize& size) {
    return !options.score_only && options.copies == 0 && 3 * size.factor <= scored.factor &&
           has_room(comm, options, size);
  });
  return sizes;
}

/// Of any earlier suite, which a killed one would seem to have run.
std::vector<std::string> earlier_runs(const std::filesystem::path& directory) {
  std::vector<std::string> folders;
  for (const auto& entry : std::filesystem::directory_iterator(directory))
    for (const SuiteDeck& member : suite_decks)
      if (const std::string name = entry.path().filename();
          std::regex_match(name, std::regex(fmt::format(R"({}\.(\d+[MG]B|strong\d+)(\.\d+)?)", member.name))))
        folders.push_back(name);
  return folders;
}

/// Null if none is given. A score compares only with one of its own version and size, while any size can give a time.
Json read_reference(const Communicator& comm, const SuiteOptions& options, const SuiteSize& size) {
  if (options.reference.empty()) return {};
  const auto refuse = [&](const std::string& why) { return Failure(Status::error, options.reference + ": " + why); };
  try {
    Json suite = read_reference_report(comm, options.reference).at("suite");
    if (const int version = suite.at("version"); version != suite_version)
      throw refuse(fmt::format("is of version {} of the suite, and this is version {}", version, suite_version));
    if (const std::string name = suite.at("size"); name != size.name && !options.dry_run)
      throw refuse(fmt::format("is of the size {}; run with {}", name, flag_for(name)));
    if (!suite.at("score").is_number() || suite.at("class") == "changed")
      throw refuse("is of the class changed, which is no benchmark result");
    return suite;
  } catch (const Json::exception&) {
    throw refuse("is not the report.json of a `tuisku suite`");
  }
}

/// From the reference's run of the same deck at the nearest size.
double estimate_seconds(const Plan& plan, const Json& reference, const std::string& file) {
  Json nearest;
  double least = std::numeric_limits<double>::infinity();
  for (const Json& run : reference.value("runs", Json::array())) {
    const double distance = std::abs(std::log(run.value("factor", 0.0) / (plan.growth ? plan.growth->factor : 1)));
    if (run.value("name", "") != plan.run_class.value().benchmark || distance >= least) continue;
    least = distance;
    nearest = run.value("timing", Json());
  }
  return estimate_wall_time(plan, nearest, file).total();
}

/// Prints every run's size, and refuses before the first one what a later one could not do.
void plan_suite(const Communicator& comm, const SuiteOptions& options, const std::vector<SuiteSize>& sizes,
                const Json& reference) {
  const Log log(comm);
  SuiteOptions sketch = options;
  sketch.dry_run = true;  // so that no large conductor is placed twice
  log.line("\n  {:<10}{:>7}{:>14}{:>14}{:>16}{:>10}  {:<11}{}", "deck", "size", "cells a rank", "particles",
           "surface points", "memory", "class", reference.is_null() ? "" : "wall time");
  double seconds = 0, most_bytes = 0;
  for (const SuiteSize& size : sizes) {
    for (const SuiteDeck& member : suite_decks) {
      const Plan plan = plan_member(comm, sketch, member, size);
      const std::int64_t cells = plan.partition.largest_block().size();
      const double time = reference.is_null() ? 0 : estimate_seconds(plan, reference, options.reference);
      log.line("  {:<10}{:>7}{:>14}{:>14.0f}{:>16}{:>10}  {:<11}{}", member.name, size.name, cells,
               double(cells) * plan.problem.particles_per_cell(), plan.bodies.points(),
               format_bytes(plan.memory.total()), plan.run_class.value().name,
               reference.is_null() ? "" : format_duration(time));
      seconds += time * (&size == sizes.data() ? options.repeats : 1);
      most_bytes = std::max(most_bytes, plan.memory.total());
    }
  }
  if (!reference.is_null()) log.line("  wall time   about {}", format_duration(seconds));
  if (!options.dry_run || options.device_memory > 0)
    options.limits(comm).require(most_bytes,
                                 options.copies > 0 ? "use more ranks, or fewer copies" : "choose a smaller --size");
}

/// Each run has a communicator of its own, and so its own clock and counts. Returns its report.
Json run_member(const Communicator& world, const SuiteOptions& options, const SuiteDeck& member, const SuiteSize& size,
                int repeat) {
  const Communicator comm(world.handle());
  std::optional<PhaseClock::Scope> setup(std::in_place, comm.clock(), Phase::setup, "tuisku::plan");
  const Plan plan = plan_member(comm, options, member, size, repeat);
  choose_transport(comm, plan.deck.parallel.gpu_aware_mpi);
  options.before_setup(comm, plan);
  prepare_directory(comm, plan.directory());
  setup.reset();
  return write_report(comm, plan.directory(), run_plan(comm, plan));
}

void print_score(const Log& log, const Json& report, const std::string& directory) {
  const Json& suite = report["suite"];
  log.line("");
  log.energy(report);
  log.line("The reports are in {}", directory);
  if (const std::vector<std::string> keys = suite["changed_keys"]; !keys.empty())
    log.line("The runs differ from the suite's in {}.", fmt::join(keys, ", "));
  if (const Json& share = suite["over_reference"]; share.is_number())
    log.line("The score is {:.3f} times the reference's.", share.get<double>());
  if (suite["spread"].is_number())
    log.line("The score is the median of {}, which spread over {:.1f} % of it.", suite["scores"].size(),
             100 * suite["spread"].get<double>());
  if (suite["score"].is_null()) return log.line("No score, since the class is changed: this is not the suite's work.");
  log.line("Score: {:.4e} particle-steps/s (suite {}, size {}, class {})", suite["score"].get<double>(), suite_version,
           suite["size"].get<std::string>(), suite["class"].get<std::string>());
}

}  // namespace

std::vector<std::string> suite_size_names() {
  std::vector<std::string> names(suite_sizes.size());
  std::transform(suite_sizes.begin(), suite_sizes.end(), names.begin(),
                 [](const SuiteSize& size) { return size.name; });
  return names;
}

void run_suite(const Communicator& comm, const SuiteOptions& options) {
  const Log log(comm);
  const std::vector<SuiteSize> sizes = choose_sizes(comm, options);
  const Json reference = read_reference(comm, options, sizes.front());
  if (!options.dry_run) choose_transport(comm);
  log.machine(comm);
  log.line("  suite       version {}, scored at {} on {} rank{}", suite_version, sizes.front().name,
           options.ranks_for(comm), options.ranks_for(comm) == 1 ? "" : "s");
  plan_suite(comm, options, sizes, reference);
  if (options.dry_run) return;

  const std::filesystem::path directory = options.output;
  claim_directory(comm, directory);
  std::vector<std::string> folders;
  comm.on_root([&] { folders = earlier_runs(directory); });
  clear_directory(comm, directory, folders);
  Json report = start_suite_report(report_json(comm, {}), sizes.front(), options.reference, options.pass_mark);
  const auto write = [&] {
    comm.on_root([&] {
      replace_file(directory / "report.json", json_text(report));
      replace_file(directory / "report.html", suite_page(report));
    });
  };
  log.line("\n  {:<10}{:>7}{:>20}{:>12}{:>10}{:>10}", "deck", "size", "particle-steps/s", "iterations", "set-up",
           "loop");
  for (int turn = 0; turn < options.repeats + int(sizes.size()) - 1; ++turn) {
    const SuiteSize& size = sizes[std::max(0, turn + 1 - options.repeats)];
    const int repeat = turn < options.repeats ? turn + 1 : 1;
    for (const SuiteDeck& member : suite_decks) {
      write();  // a job that is killed leaves what it has
      const Json run = run_member(comm, options, member, size, repeat);
      add_run(report, member, size, repeat, run, reference);
      if (run["status"] != "valid") {
        write();
        throw Failure(run["status"] == "invalid" ? Status::invalid : Status::error, report["message"]);
      }
      log.line("  {:<10}{:>7}{:>20.4e}{:>12.1f}{:>8.1f} s{:>8.1f} s", member.name, size.name,
               run["fom"]["particle_steps_per_second"].get<double>(), run["solver"]["iterations_mean"].get<double>(),
               run["seconds"]["setup"].get<double>(), run["seconds"]["loop"].get<double>());
    }
  }
  const Status status = end_suite_report(report);
  write();
  print_score(log, report, options.output);
  if (status != Status::valid) throw Failure(status, report["message"]);
}

}  // namespace tuisku
