#include "src/sim/running/run.hpp"

#include "src/comm/gpu_aware.hpp"
#include "src/comm/memory.hpp"
#include "src/deck/document.hpp"
#include "src/io/files.hpp"
#include "src/profiler/tools.hpp"
#include "src/sim/diagnostics/measures.hpp"
#include "src/sim/diagnostics/monitor.hpp"
#include "src/sim/diagnostics/snapshots.hpp"
#include "src/sim/planning/counts.hpp"
#include "src/sim/running/interruption.hpp"
#include "src/sim/running/restart.hpp"
#include "src/sim/running/summary.hpp"

namespace tuisku {
namespace {

/// What --strict makes of a warning.
void refuse_any(const Warnings& warnings) {
  if (!warnings.empty())
    throw Failure(Status::invalid,
                  fmt::format("--strict allows no warning, and there is one of '{}'", warnings.front().name));
}

/// A run from its set-up to its last step, with all that it writes on the way.
class Run {
 public:
  Run(const Communicator& comm, const Plan& plan, CheckpointReader* checkpoint, Audit& audit, Report& report)
      : comm_(comm),
        plan_(plan),
        report_(report),
        columns_(history_columns(plan.deck)),
        history_(comm, plan.directory() / "history.csv", names_of(columns_),
                 checkpoint != nullptr ? checkpoint->history() : ""),
        row_store_(checkpoint_folder(plan.directory())),
        domain_(comm, plan.partition),
        simulation_(domain_, plan.problem, plan.bodies, audit, {checkpoint}),
        snapshots_(domain_, plan.deck, plan.problem, plan.bodies),
        monitor_(plan.deck, plan.problem),
        restarted_(checkpoint != nullptr) {
    if (!restarted_) return;
    snapshots_.persist(*checkpoint, simulation_);
    monitor_.persist(*checkpoint);
    warn(monitor_.seen());
    checkpoint->value("figure_of_merit", report.earlier_figure);
    report.first_step = simulation_.steps_done();
    report.steps = report.first_step;
    if (snapshots_.average_from() != plan.deck.time.average_from)
      Log(comm).line("The fields are averaged from step {}, which is what the checkpoint allows.",
                     snapshots_.average_from());
  }

  /// Throws a Failure if it is interrupted.
  void finish(Interruption& interruption) {
    Progress progress(Log(comm_), report_.first_step, plan_.problem.steps);
    // A checkpoint follows its step's output, so a restart begins with a step.
    for (bool fresh = !restarted_;; fresh = true) {
      write_output(fresh, interruption);
      if (simulation_.steps_done() == plan_.problem.steps) break;
      simulation_.step();
      report_.steps = simulation_.steps_done();
      report_.particle_steps = simulation_.particle_steps();
      progress.update(report_.steps, simulation_.iterations());
    }
    const Table table = history_.table();
    report_.checks = evaluate_checks(plan_.deck, table);
    for (Check& check : report_.checks) check.value = comm_.sum(comm_.is_root() ? check.value : 0);
    report_.currents = mean_currents(plan_.deck, table);
    // Only the root has the history.
    const std::optional<Warning> drift = drift_warning(plan_.deck, report_.currents);
    const std::string text = comm_.first_given(drift ? json_text(*drift) : "");
    if (text.empty() || has(plan_.warnings, "unsettled")) return;
    report_.warnings.push_back(Json::parse(text).get<Warning>());
    if (plan_.strict) refuse_any(report_.warnings);
  }

 private:
  void warn(const Warnings& fresh) {
    for (const Warning& warning : fresh) Log(comm_).warning(warning);
    report_.warnings = plan_.warnings;
    report_.warnings.insert(report_.warnings.end(), monitor_.seen().begin(), monitor_.seen().end());
    if (plan_.strict) refuse_any(fresh);
  }

  void write_output(bool fresh, Interruption& interruption) {
    const PhaseClock::Scope scope(comm_.clock(), Phase::output, "tuisku::output");
    const auto& output = plan_.deck.output;
    const std::int64_t step = simulation_.steps_done(), every = output.checkpoint_every;
    if (fresh && step % output.history_every == 0) {
      const Observation seen = simulation_.observe();
      history_.append(row_of(columns_, seen));
      monitor_.note(seen);
    }
    if (monitor_.due(step)) warn(monitor_.look(simulation_));
    fresh ? snapshots_.record(simulation_) : snapshots_.complete(simulation_);

    // With one at the last step, a job that is submitted once more has nothing to do again.
    const bool last = step == plan_.problem.steps;
    const std::optional<std::string> stop = last ? std::nullopt : interruption.reason(comm_);
    if (fresh && (stop || (every > 0 && step > 0 && step % every == 0) || (last && (every > 0 || plan_.resumable))))
      save(stop || last);
    if (stop || last) report_.per_rank = simulation_.load();
    if (stop)
      throw Failure(Status::interrupted,
                    fmt::format("Stopped by {} at step {}, with a checkpoint. Go on with --restart.", *stop, step));
  }

  /// A job's final checkpoint holds the whole history, so that it can be copied alone.
  void save(bool final) {
    write_checkpoint(comm_, plan_, simulation_.steps_done(), history_.text(), final ? nullptr : &row_store_,
                     [&](Archive& archive) {
                       double figure = report_.figure_of_merit(comm_.max(comm_.clock().times().loop_seconds()));
                       archive.value("figure_of_merit", figure);
                       simulation_.persist(archive);
                       snapshots_.persist(archive, simulation_);
                       monitor_.persist(archive);
                     });
  }

  Communicator comm_;
  const Plan& plan_;
  Report& report_;
  std::vector<Column> columns_;
  History history_;
  RowStore row_store_;
  Domain domain_;
  Simulation simulation_;
  Snapshots snapshots_;
  Monitor monitor_;
  bool restarted_;
};

/// Any failure goes into the report.
Report simulate(const Communicator& comm, const Plan& plan, std::unique_ptr<CheckpointReader> checkpoint,
                Interruption& interruption) {
  Report report;
  report.deck = plan.deck.resolved;
  report.growth = json_or_null(plan.growth);
  report.rules = json_or_null(plan.run_class);
  report.warnings = plan.warnings;
  Audit audit(comm, plan.problem.tolerance);
  try {
    if (plan.strict) refuse_any(plan.warnings);
    MemoryLimits(comm).require(plan.memory.total(), "use more nodes, or fewer cells or particles");
    if (plan.memory.nodes > 2e9)
      throw Failure(Status::error, "more than 2e9 nodes on one rank, the limit; use more ranks");
    std::optional<PhaseClock::Scope> setup(std::in_place, comm.clock(), Phase::setup, "tuisku::setup");
    Run run(comm, plan, checkpoint.get(), audit, report);
    checkpoint.reset();
    comm.barrier();
    setup.reset();
    run.finish(interruption);
  } catch (const Failure& failure) {
    report.status = failure.status;
    report.message = failure.what();
  }
  if (report.status != Status::error) audit.fill(report);
  report.judge();
  const std::int64_t calls = comm.clock().entries(Phase::symv);
  if (const std::int64_t n = plan.bodies.points(); n > 0)
    report.kernels.push_back({"symv", "tuisku", n, precision_names[int(plan.problem.symv_precision)],
                              plan.problem.lattice.copies() > 1 ? comm.sum(calls) : calls,
                              comm.max(comm.clock().times().seconds(Phase::symv)),
                              with_stored_type(plan.problem.symv_precision,
                                               [n](auto stored) { return triangle_bytes<decltype(stored)>(n); })});
  return report;
}

}  // namespace

void run_deck(const Communicator& comm, const RunOptions& options) {
  Interruption interruption;
  const Log log(comm);
  std::optional<PhaseClock::Scope> setup(std::in_place, comm.clock(), Phase::setup, "tuisku::plan");
  const std::string text = read_file(comm, options.deck, most_deck_bytes);
  const Plan plan = make_plan(comm, parse_deck(options.deck, text, options.overrides, options.output), options);
  if (!options.dry_run) choose_transport(comm, plan.deck.parallel.gpu_aware_mpi);
  if (Kokkos::Tools::profileLibraryLoaded())
    Kokkos::Tools::declareMetadata("tuisku.deck", json_text(plan.deck.resolved));
  log.machine(comm);
  print_summary(log, plan);
  print_memory(log, plan.memory, options.dry_run);
  for (const Warning& warning : plan.warnings) log.warning(warning);
  if (!options.dry_run) claim_directory(comm, plan.directory());
  std::unique_ptr<CheckpointReader> checkpoint = options.restart ? find_checkpoint(comm, plan, log) : nullptr;
  if (!options.plan.empty()) write_file(comm, options.plan, json_text(plan_counts(plan)));
  if (options.dry_run && plan.strict) refuse_any(plan.warnings);
  if (options.dry_run) return;
  checkpoint ? return_to_checkpoint(comm, plan, *checkpoint) : clear_directory(comm, plan.directory());
  setup.reset();
  log.line("");

  const Report report = simulate(comm, plan, std::move(checkpoint), interruption);
  const Json json = write_report(comm, plan.directory(), report);
  if (report.status != Status::error) {
    report_profile(comm, plan.directory());
    print_results(log, plan, report, json["seconds"]);
  }
  if (report.status != Status::valid) throw Failure(report.status, report.message);
  log.line("FOM: {:.4e} particle-steps/s", json["fom"]["particle_steps_per_second"].get<double>());
}

}  // namespace tuisku
