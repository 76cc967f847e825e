#include "src/sim/running/conclusions.hpp"

#include "src/deck/validity/range.hpp"
#include "src/sim/diagnostics/box_watch.hpp"
#include "src/sim/forces/outer_drag.hpp"
#include "src/sim/sources/watch.hpp"

namespace tuisku {
namespace {

/// The first step from `average_from` on that leaves whole periods of the drives, as nearly as the rows allow.
std::int64_t start_of_whole_periods(const Settings& deck, std::int64_t steps) {
  const std::int64_t every = deck.output.history_every, end = steps / every * every;
  const double period = deck.drive_period() / deck.time.dt,
               periods = period > 0 ? std::floor(double(end - deck.time.average_from) / period + 1e-3) : 0;
  if (periods < 1) return deck.time.average_from;
  return std::max<std::int64_t>(deck.time.average_from, end - std::llround(periods * period / double(every)) * every);
}

}  // namespace

void conclude(const Communicator& comm, const Plan& plan, const Evidence& evidence, const Settling& settling,
              Report& report) {
  Settings deck = plan.deck;
  deck.time.average_from = settling.average_from();
  if (deck.time.settle_to) report.settled = settling.settled();
  report.checks = evaluate_checks(deck, evidence.history, evidence.summed);
  for (Check& check : report.checks) check.value = comm.sum(comm.is_root() ? check.value : 0);
  report.average_from = deck.time.average_from = start_of_whole_periods(deck, report.steps);
  const Table rows = averaged_rows(evidence.summed, deck.time.average_from);
  report.currents = means_of_kind(Column::Kind::current, deck, rows);
  report.rates = means_of_kind(Column::Kind::rate, deck, rows);
  report.forces = means_of_kind(Column::Kind::force, deck, rows);
  add_image_errors(plan.problem, plan.bodies, rows, report.forces);
  report.potentials = mean_potentials(deck, plan.bodies.set.groups, rows);

  const auto add = [&](const std::optional<Warning>& warning) {
    const std::string text = comm.first_given(warning ? json_text(*warning) : "");
    if (!text.empty()) add_once(report.warnings, Json::parse(text).get<Warning>());
  };
  const std::optional<Warning> too_short =
      settling.settled() ? std::nullopt : length_warning(deck, report.steps - settling.since());
  for (const std::optional<Warning>& warning : {too_short, settling.warning()}) {
    if (warning) report.withhold_means(warning->message);
    add(warning);
  }
  if (double(report.steps - deck.time.average_from) * deck.time.dt < 0.95 * deck.drive_period())
    report.withhold_means("the average is shorter than the period of a drive; raise time.steps");
  add(withhold_unsteady(deck, plan.bodies, rows, report));
  if (too_short) return;  // a start tells nothing of the steady state's surfaces or box
  add(evidence.attraction);
  add(evidence.far_walls);
  add(thin_source_warning(deck, rows));
  add(outer_drag_warning(plan.problem, plan.bodies, rows));
  add(box_warning(deck, rows, evidence.wall_field));
}

}  // namespace tuisku
