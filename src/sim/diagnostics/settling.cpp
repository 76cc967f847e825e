#include "src/sim/diagnostics/settling.hpp"

#include <fmt/format.h>

#include "src/deck/validity/scales.hpp"
#include "src/io/checkpoint/checksum.hpp"

namespace tuisku {
namespace {

std::uint64_t checksum_of_potentials(const Settings& deck) {
  std::vector<double> values;
  for (const WallSettings& wall : deck.walls) values.push_back(wall.potential.value_or(0));
  const auto add = [&](const Waveform& waveform) {
    for (const Waveform::Piecewise& table : waveform.tables)
      for (const Row& row : table.rows) values.insert(values.end(), row.begin(), row.end());
    for (const Waveform::Sine& sine : waveform.sines)
      values.insert(values.end(), {sine.amplitude, sine.frequency, sine.phase});
  };
  for (const WallSettings& wall : deck.walls) add(wall.drive.value_or(Waveform()));
  for (const ConductorSettings& conductor : deck.conductors) {
    add(conductor.bias);
    if (const auto& series = conductor.impedance) values.insert(values.end(), {series->elastance, series->resistance});
    if (const auto& coating = conductor.coating) values.push_back(coating->conductivity);
  }
  for (const DielectricSettings& dielectric : deck.dielectrics) values.push_back(dielectric.conductivity);
  for (const VolumeSource& source : deck.volume_sources) add(source.rate);
  for (const SurfaceSource& source : deck.surface_sources) {
    add(source.current);
    values.insert(values.end(), {source.temperature, source.energy});
  }
  for (const MaterialSettings& material : deck.materials)
    if (const auto& photo = material.photo) values.push_back(photo->current);
  if (const auto& sun = deck.sunlight)
    values.insert(values.end(), {sun->direction[0], sun->direction[1], sun->direction[2], sun->intensity});
  return checksum("", 0, values.data(), values.size());
}

std::vector<double> state_of_gases(const Settings& deck) {
  std::vector<double> values;
  for (const GasCollisions& rule : deck.gas_collisions) values.insert(values.end(), {rule.density, rule.temperature});
  return values;
}

}  // namespace

Settling::Settling(const Communicator& comm, const Settings& deck, const Bodies& bodies, Archive* saved)
    : comm_(comm), deck_(deck), bodies_(bodies), potentials_(checksum_of_potentials(deck)) {
  if (saved == nullptr) {
    begin_averages(deck.time.average_from);
    return;
  }
  std::int64_t step = 0;
  std::uint64_t potentials = potentials_;
  std::vector<double> gases = state_of_gases(deck);
  saved->value("step", step);
  const bool is_stored = saved->value("settling.potentials", potentials);
  saved->value("settling.gases", gases);
  const bool same = potentials == potentials_ && gases == state_of_gases(deck);
  if (same)
    saved->value("settling.since", since_);
  else
    since_ = step;
  const std::int64_t wanted = deck.time.average_from, halfway = (since_ + deck.time.steps) / 2;
  if (!deck.time.settle_to || wanted >= step) {
    const bool is_default = !deck.time.settle_to && wanted == deck.time.steps / 2;
    begin_averages(is_default || wanted < since_ ? halfway : wanted);
  } else if (same && is_stored) {
    saved->value("settling.average_from", average_from_);
    saved->value("settling.next_look", next_look_);
  } else {
    begin_averages(std::min(step + wanted, (step + deck.time.steps) / 2));
  }
}

void Settling::save(Archive& archive) {
  archive.value("settling.potentials", potentials_);
  std::vector<double> gases = state_of_gases(deck_);
  archive.value("settling.gases", gases);
  archive.value("settling.since", since_);
  archive.value("settling.average_from", average_from_);
  archive.value("settling.next_look", next_look_);
}

// What has taken long to settle changes slowly, and only a long average shows that it no longer does.
std::int64_t Settling::shortest_average(std::int64_t from) const {
  constexpr std::int64_t least_rows = 20;
  const double transit = std::min(slowest_transit(deck_).steps, double(deck_.time.steps));
  return std::max({least_rows * deck_.output.history_every, std::int64_t(transit), (from - since_) / 2});
}

void Settling::begin_averages(std::int64_t step) {
  average_from_ = step;
  next_look_ = step + shortest_average(step);
}

void Settling::look(std::int64_t step, const std::function<Table()>& history) {
  const bool last = step == deck_.time.steps;
  if (!deck_.time.settle_to || !(last || (step >= next_look_ && step % deck_.output.history_every == 0))) return;
  const double wanted = *deck_.time.settle_to;
  if (comm_.is_root()) latest_ = judge_steadiness(deck_, bodies_, averaged_rows(history(), average_from_), wanted);
  const bool drifts = comm_.max(int(latest_.drifts)) != 0, precise = comm_.max(int(latest_.error <= wanted)) != 0;
  const auto lies_ahead = [&](const CheckSettings& check) {
    return std::max(check.from.value_or(0), check.to.value_or(0)) > double(step) * deck_.time.dt * (1 + 1e-9);
  };
  settled_ = precise && !drifts && step >= average_from_ + shortest_average(average_from_) &&
             std::none_of(deck_.checks.begin(), deck_.checks.end(), lies_ahead);
  if (settled_ || last) return;
  if (drifts && step + shortest_average(step) <= deck_.time.steps)
    begin_averages(step);
  else
    next_look_ = step + 1 + (step - average_from_) / 8;
}

std::optional<Warning> Settling::warning() const {
  if (!deck_.time.settle_to || settled_ || !comm_.is_root()) return std::nullopt;
  const double wanted = *deck_.time.settle_to;
  std::string why = "the average is too short to tell";
  if (latest_.error > wanted && std::isfinite(latest_.error))
    why = fmt::format("the error of {} is {:.2g}", latest_.worst, latest_.error);
  if (latest_.drifts) why = "its currents or potentials still drift";
  return Warning{"unsettled", latest_.error, wanted,
                 fmt::format("the run has not settled to {:g} by its last step: {}; raise time.steps, or watch less "
                             "with time.settle_on",
                             wanted, why)};
}

}  // namespace tuisku
