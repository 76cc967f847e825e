#include "src/sim/running/run.hpp"

#include "src/comm/gpu_aware.hpp"
#include "src/deck/identity.hpp"
#include "src/deck/schema/document.hpp"
#include "src/io/checkpoint/handover.hpp"
#include "src/io/files.hpp"
#include "src/profiler/tools.hpp"
#include "src/sim/collisions/coulomb.hpp"
#include "src/sim/diagnostics/attraction.hpp"
#include "src/sim/diagnostics/box_watch.hpp"
#include "src/sim/diagnostics/broken_row.hpp"
#include "src/sim/diagnostics/monitor.hpp"
#include "src/sim/diagnostics/snapshots.hpp"
#include "src/sim/diagnostics/step_means.hpp"
#include "src/sim/magnets/survey.hpp"
#include "src/sim/particles/thinning.hpp"
#include "src/sim/planning/counts.hpp"
#include "src/sim/planning/wall_time.hpp"
#include "src/sim/running/balancing.hpp"
#include "src/sim/running/conclusions.hpp"
#include "src/sim/running/interruption.hpp"
#include "src/sim/running/objections.hpp"
#include "src/sim/running/restart.hpp"
#include "src/sim/running/summary.hpp"

namespace tuisku {
namespace {

void require_memory(const Plan& plan) {
  plan.limits.require(plan.memory.total(), "use more nodes, or fewer cells or particles");
}

SimulationOptions options_for(const Plan& plan, Archive* saved, const SharedCapacitance& capacitance = nullptr) {
  return {saved, capacitance, std::max(0.0, plan.limits.granted() - plan.memory.total())};
}

int thinnings_of(Archive* saved) {
  int thinnings = 0;
  if (saved != nullptr) saved->value("thinnings", thinnings);
  return thinnings;
}

/// All that depends on the partition and on the weights.
struct State {
  State(const Communicator& comm, const Plan& plan, const Partition& partition, Audit& audit,
        const SimulationOptions& options, std::int64_t average_from, int thinnings)
      : thinnings(thinnings),
        problem(thinnings > 0 ? make_problem(plan.deck, thinnings) : plan.problem),
        domain(comm, partition),
        simulation(domain, problem, plan.bodies, audit, options),
        snapshots(domain, plan.deck, problem, plan.bodies, average_from) {
    if (options.saved != nullptr) snapshots.persist(*options.saved, simulation);
  }

  void save(Archive& archive) {
    archive.value("thinnings", thinnings);
    simulation.persist(archive);
    snapshots.persist(archive, simulation);
  }

  int thinnings;
  Problem problem;
  Domain domain;
  Simulation simulation;
  Snapshots snapshots;
};

/// A run from its set-up to its last step, with all that it writes on the way.
class Run {
 public:
  Run(const Communicator& comm, const Plan& plan, CheckpointReader* checkpoint, Audit& audit, Report& report)
      : comm_(comm),
        plan_(plan),
        audit_(audit),
        report_(report),
        columns_(history_columns(plan.deck)),
        history_(comm, plan.directory() / "history.csv", names_of(columns_),
                 checkpoint != nullptr ? checkpoint->history() : ""),
        row_store_(checkpoint_folder(plan.directory())),
        step_means_(columns_),
        broken_row_(columns_),
        attraction_(plan.deck, plan.problem),
        settling_(comm, plan.deck, plan.bodies, checkpoint),
        state_(std::in_place, comm, plan, checkpoint != nullptr ? checkpoint->partition() : plan.partition, audit,
               options_for(plan, checkpoint), settling_.average_from(), thinnings_of(checkpoint)),
        monitor_(plan.deck, plan.problem),
        balancer_(plan),
        restarted_(checkpoint != nullptr) {
    if (!restarted_) return;
    persist_watches(*checkpoint);
    warn(monitor_.seen());
    checkpoint->value("figure_of_merit", report.earlier_figure);
    report.first_step = state_->simulation.steps_done();
    report.steps = report.first_step;
    if (state_->snapshots.average_from() != settling_.average_from())
      Log(comm).line("The fields are averaged from step {}, which is what the checkpoint allows.",
                     state_->snapshots.average_from());
  }

  /// Throws a Failure if it is interrupted.
  void finish(Interruption& interruption, EnergyMeter& meter, bool brief) {
    Progress progress(Log(comm_), report_.first_step, plan_.problem.steps, brief);
    // A checkpoint follows its step's output, so a restart begins with a step.
    for (bool fresh = !restarted_;; fresh = true) {
      write_output(fresh, interruption, meter);
      if (is_over()) break;
      meter.resume();
      thin();
      balance();
      report_.particle_steps += double(state_->simulation.particles());
      state_->simulation.step([&] { state_->snapshots.sample(state_->simulation); });
      report_.steps = state_->simulation.steps_done();
      progress.update(report_.steps, state_->simulation.last_solve().iterations);
    }
    const Simulation& simulation = state_->simulation;
    const Table history = history_.table();
    if (const auto* coulomb = simulation.plasma().find<Coulomb>())
      report_.numerics["coulomb_energy"] = coulomb->energy() * plan_.problem.units.energy();
    conclude(
        comm_, plan_,
        {history, step_means_.applied_to(history), field_at_open_walls(state_->domain, plan_.problem, simulation),
         attraction_.warning(), far_wall_warning(plan_.deck, state_->domain, plan_.problem, plan_.bodies, simulation)},
        settling_, report_);
    object_to_run(plan_, report_);
  }

 private:
  [[nodiscard]] bool is_over() const {
    return settling_.settled() || state_->simulation.steps_done() == plan_.problem.steps;
  }

  void persist_watches(Archive& archive) {
    monitor_.persist(archive);
    step_means_.persist(archive);
    broken_row_.persist(archive);
    attraction_.persist(archive);
    balancer_.persist(archive);
  }

  void warn(const Warnings& fresh) {
    for (const Warning& warning : fresh) Log(comm_).warning(warning);
    report_.warnings = plan_.warnings;
    report_.warnings.insert(report_.warnings.end(), monitor_.seen().begin(), monitor_.seen().end());
    object_if_strict(plan_, fresh);
  }

  /// Moves the cuts, if that is due and worth its cost. C stays as it is.
  void balance() {
    const std::int64_t every = plan_.deck.parallel.balance_every, step = state_->simulation.steps_done();
    if (every == 0 || step % every != 0) return;
    const PhaseClock::Scope scope(comm_.clock(), Phase::particles, "tuisku::balance");
    const std::optional<Partition> better = balancer_.better_partition(state_->domain, state_->simulation);
    if (!better) return;
    const PhaseClock::Scope move(comm_.clock(), Phase::particles, "tuisku::balance::move");
    Handover handover(comm_, state_->domain.partition(), *better);
    state_->save(handover);
    handover.turn();
    SimulationOptions options = options_for(plan_, &handover, state_->simulation.capacitance());
    options.earlier_store = state_->simulation.plasma().store();
    state_.emplace(comm_, plan_, *better, audit_, options, settling_.average_from(), int{state_->thinnings});
    ++report_.moves;
  }

  /// Halves the particles, if they have grown too many.
  void thin() {
    if (!state_->problem.may_thin) return;
    Simulation& simulation = state_->simulation;
    const std::int64_t step = simulation.steps_done(), particles = simulation.particles();
    if (double(particles) <= plan_.deck.thinning.value_or(HUGE_VAL) && !simulation.plasma().is_crowded()) return;
    const PhaseClock::Scope scope(comm_.clock(), Phase::particles, "tuisku::thinning");
    // What has been counted since the last row is in particles of the old weights.
    if (const std::int64_t steps = simulation.steps_unobserved(); steps > 0) {
      const Observation seen = simulation.observe();
      broken_row_.add(seen, steps);
      monitor_.note(seen);
    }
    const Partition partition = state_->domain.partition();
    const int thinnings = state_->thinnings + 1;
    Thinning thinning(comm_, partition, Random(plan_.deck.seed).branch(~std::uint64_t{4}).branch(thinnings));
    state_->save(thinning);
    thinning.turn();
    const SimulationOptions options = options_for(plan_, &thinning, simulation.capacitance());
    state_.emplace(comm_, plan_, partition, audit_, options, settling_.average_from(), thinnings);
    state_->snapshots.follow_thinning(state_->simulation);
    Log(comm_).line("  step {}: thinned {} particles to {}; each now has {:g} times its first weight", step, particles,
                    state_->simulation.particles(), state_->problem.weight_factor);
  }

  void write_output(bool fresh, Interruption& interruption, EnergyMeter& meter) {
    const PhaseClock::Scope scope(comm_.clock(), Phase::output, "tuisku::output");
    const auto& output = plan_.deck.output;
    const std::int64_t step = state_->simulation.steps_done(), every = output.checkpoint_every;
    const auto due = [&](std::int64_t period) { return period > 0 && step % period == 0; };
    // A row of the history is too short for the counters to tell from the steps around it.
    if (is_over() || due(output.fields_every) || due(output.particles_every) || due(every)) meter.pause();
    if (fresh && step > 0) {
      const Observation levels = state_->simulation.levels();
      step_means_.add(levels);
      attraction_.add(levels, settling_.average_from());
    }
    if (fresh && due(output.history_every)) {
      step_means_.end_row(step);
      const std::int64_t steps = state_->simulation.steps_unobserved();
      const Observation seen = state_->simulation.observe();
      history_.append(broken_row_.end(seen, steps));
      monitor_.note(seen);
    }
    const std::int64_t average_from = settling_.average_from();
    settling_.look(step, [&] { return step_means_.applied_to(history_.table()); });
    if (settling_.average_from() != average_from) state_->snapshots.begin_averages(state_->simulation);
    const bool last = is_over();
    if (settling_.settled()) meter.pause();
    if (monitor_.due(step, last))
      warn(monitor_.look(state_->simulation, step > average_from && !has(plan_.warnings, "unsettled")));
    if (fresh)
      state_->snapshots.record(state_->simulation, last);
    else if (last)
      state_->snapshots.complete(state_->simulation);

    // With one at the last step, a job that is submitted once more has nothing to do again.
    const std::optional<std::string> stop = last ? std::nullopt : interruption.reason(comm_);
    if (fresh && (stop || (step > 0 && due(every)) || (last && (every > 0 || plan_.resumable)))) {
      meter.pause();
      save(stop || last);
      interruption.expect_checkpoint_of(0);
    }
    if (stop || last) {
      report_.numerics["thinnings"] = state_->thinnings;
      report_.per_rank = state_->simulation.load();
      report_.cuts = state_->domain.partition().cuts();
    }
    if (stop)
      throw Failure(Status::interrupted,
                    fmt::format("Stopped by {} at step {}, with a checkpoint. Go on with --restart.", *stop, step));
  }

  /// A job's final checkpoint holds the whole history, so that it can be copied alone.
  void save(bool final) {
    write_checkpoint(state_->domain, plan_, state_->simulation.steps_done(), history_.text(),
                     final ? nullptr : &row_store_, [&](Archive& archive) {
                       double figure = report_.figure_of_merit(comm_.max(comm_.clock().times().loop_seconds()));
                       archive.value("figure_of_merit", figure);
                       state_->save(archive);
                       persist_watches(archive);
                       settling_.save(archive);
                     });
  }

  Communicator comm_;
  const Plan& plan_;
  Audit& audit_;
  Report& report_;
  std::vector<Column> columns_;
  History history_;
  RowStore row_store_;
  StepMeans step_means_;
  BrokenRow broken_row_;
  AttractionWatch attraction_;
  Settling settling_;
  std::optional<State> state_;
  Monitor monitor_;
  Balancer balancer_;
  bool restarted_;
};

/// Any failure goes into the report.
Report simulate(const Communicator& comm, const Plan& plan, std::unique_ptr<CheckpointReader> checkpoint,
                Interruption& interruption, bool brief) {
  Report report;
  report.deck = plan.deck.resolved;
  report.growth = json_or_null(plan.growth);
  report.rules = json_or_null(plan.run_class);
  report.numerics = describe_numerics(plan.deck, plan.problem);
  report.warnings = plan.warnings;
  report.average_from = plan.deck.time.average_from;
  for (std::size_t c = 0; c < plan.bodies.areas.size(); ++c)
    report.areas.emplace_back(plan.bodies.set.names[c], plan.bodies.areas[c] * std::pow(plan.problem.units.length, 2));
  Audit audit(comm, plan.problem.solver.tolerance);
  EnergyMeter meter(comm);
  try {
    require_memory(plan);
    object_to_deck(plan);
    if (plan.memory.nodes > 2e9)
      throw Failure(Status::error, "more than 2e9 nodes on one rank, the limit; use more ranks");
    std::optional<PhaseClock::Scope> setup(std::in_place, comm.clock(), Phase::setup, "tuisku::setup");
    Run run(comm, plan, checkpoint.get(), audit, report);
    checkpoint.reset();
    comm.barrier();
    setup.reset();
    run.finish(interruption, meter, brief);
  } catch (const Failure& failure) {
    report.status = failure.status;
    report.message = failure.what();
  }
  report.energy = meter.total();
  if (report.status != Status::error) audit.fill(report);
  report.judge();
  const std::int64_t calls = comm.clock().entries(Phase::symv);
  if (const std::int64_t n = plan.bodies.points(); n > 0)
    report.kernels.push_back({"symv", "tuisku", n, precision_names[int(plan.problem.solver.symv_precision)],
                              plan.problem.lattice.copies() > 1 ? comm.sum(calls) : calls,
                              comm.max(comm.clock().times().seconds(Phase::symv)),
                              with_stored_type(plan.problem.solver.symv_precision,
                                               [n](auto stored) { return triangle_bytes<decltype(stored)>(n); })});
  return report;
}

void finish_dry_run(const Communicator& comm, const Plan& plan, const RunOptions& options) {
  std::optional<WallTime> time;
  if (!options.reference.empty()) {
    time = estimate_wall_time(plan, read_reference_report(comm, options.reference), options.reference);
    Log(comm).line("  wall time   about {}: {} of set-up, {} of steps and {} of output", format_duration(time->total()),
                   format_duration(time->setup), format_duration(time->loop), format_duration(time->output));
  }
  if (!options.plan.empty()) {
    Json counts = plan_counts(comm, plan);
    counts["seconds"] = time ? Json{{"setup", time->setup}, {"loop", time->loop}, {"output", time->output}} : Json();
    write_file(comm, options.plan, json_text(counts));
  }
  if (options.device_memory > 0) require_memory(plan);
  object_to_deck(plan);
}

}  // namespace

Report run_plan(const Communicator& comm, const Plan& plan) {
  Interruption none = Interruption::never();
  return simulate(comm, plan, nullptr, none, true);
}

void run_deck(const Communicator& comm, const RunOptions& options) {
  Interruption interruption;
  const Log log(comm);
  std::optional<PhaseClock::Scope> setup(std::in_place, comm.clock(), Phase::setup, "tuisku::plan");
  const std::string text = read_file(comm, options.deck, most_deck_bytes);
  const FileReader beside_deck = [&](const std::string& name) {
    constexpr std::size_t most_bytes = 100'000'000;
    return read_file(comm, std::filesystem::path(options.deck).parent_path() / name, most_bytes);
  };
  const FieldSurvey survey = [&](const Deck& deck) { return survey_field(comm, deck); };
  const Deck as_given = parse_deck(options.deck, text, options.overrides, options.output, beside_deck, {}, survey);
  Plan plan = make_plan(comm, as_given, options);
  if (!options.dry_run) choose_transport(comm, plan.deck.parallel.gpu_aware_mpi);
  log.machine(comm);
  if (!options.dry_run) claim_directory(comm, plan.directory());
  const auto replan = [&](const Json& stored) {
    Deck deck = parse_deck(options.deck, text, options.overrides, options.output, beside_deck, stored, survey);
    const std::vector<std::string> keys = differing_keys(as_given.resolved, deck.resolved);
    if (keys.empty()) return;
    log.line("  restart     keeps the checkpoint's {}", fmt::join(keys, ", "));
    plan = make_plan(comm, std::move(deck), options);
  };
  std::unique_ptr<CheckpointReader> checkpoint = options.restart ? find_checkpoint(comm, plan, log, replan) : nullptr;
  if (checkpoint && plan.run_class) {
    plan.run_class->name = run_classes.back();
    plan.run_class->changed_keys.emplace_back("--restart");
    log.line("  benchmark   now of the class changed, since it times only some of its steps");
  }
  if (Kokkos::Tools::profileLibraryLoaded())
    Kokkos::Tools::declareMetadata("tuisku.deck", json_text(plan.deck.resolved));
  print_summary(log, plan, options.dry_run);
  interruption.expect_checkpoint_of(plan.checkpoint.seconds);
  for (const Warning& warning : plan.warnings)
    if (!refuses(plan, warning)) log.warning(warning);  // the refusal has the others
  if (options.dry_run) return finish_dry_run(comm, plan, options);
  const auto is_refusal = [&](const Warning& warning) { return refuses(plan, warning); };
  if (std::none_of(plan.warnings.begin(), plan.warnings.end(), is_refusal)) options.before_setup(comm, plan);
  checkpoint ? return_to_checkpoint(comm, plan, *checkpoint) : clear_directory(comm, plan.directory());
  setup.reset();
  log.line("");

  const Report report = simulate(comm, plan, std::move(checkpoint), interruption, false);
  const Json json = write_report(comm, plan.directory(), report);
  if (report.status != Status::error) {
    report_profile(comm, plan.directory());
    print_results(log, plan, report, json);
  }
  if (report.status != Status::valid) throw Failure(report.status, report.message);
  log.line("FOM: {:.4e} particle-steps/s", json["fom"]["particle_steps_per_second"].get<double>());
}

}  // namespace tuisku
