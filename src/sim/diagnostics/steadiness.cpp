#include "src/sim/diagnostics/steadiness.hpp"

#include <fmt/format.h>

#include <set>

#include "src/deck/validity/scales.hpp"
#include "src/sim/problem.hpp"

namespace tuisku {
namespace {

constexpr double drift_sigmas = 4;  // that a drift must stand out from its noise
/// Of the net current over all currents. It leaves a potential about a tenth of a temperature to go.
constexpr double most_imbalance = 0.05;
/// Of all species' currents to a conductor. One that changes by less may be withheld, but does not unsettle the run.
constexpr double slight_change = 0.01;

/// Currents that cancel in a steady state.
struct CurrentBalance {
  std::vector<std::string> targets;
  bool is_of_coating = false;  ///< or of a dielectric
  std::vector<double> net{};   ///< in each row
  double gross = 0;            ///< the sum of the magnitudes of the species' means

  void add(double factor, const std::vector<double>& currents) {
    net.resize(currents.size());
    for (std::size_t n = 0; n < net.size(); ++n) net[n] += factor * currents[n];
  }
  [[nodiscard]] std::optional<MeanValue> mean_net() const {
    return gross > 0 ? block_average(fmt::format("the net current of '{}'", targets[0]), net) : std::nullopt;
  }
  [[nodiscard]] bool is_off_by(double share) const {
    const std::optional<MeanValue> sum = mean_net();
    return sum && std::abs(sum->mean) > std::max(share * gross, drift_sigmas * sum->error);
  }
};

CurrentBalance balance_of(const Settings& deck, const Table& rows, const std::vector<std::string>& targets) {
  CurrentBalance balance{targets};
  for (const std::string& target : targets) {
    for (const SpeciesSettings& species : deck.species) {
      const std::vector<double> currents = net_current(rows, target, species);
      balance.add(1, currents);
      balance.gross += std::abs(mean(currents));
    }
    if (const std::string leak = target + ".leak_current";
        std::count(rows.columns.begin(), rows.columns.end(), leak) > 0) {
      balance.add(-1, rows[leak]);
      balance.gross += std::abs(mean(rows[leak]));
    }
  }
  return balance;
}

/// Of each group, with what a resistor alone can bring it, and of each coating and dielectric, with its leak.
std::vector<CurrentBalance> balances_of(const Settings& deck, const Bodies& bodies, const Table& rows) {
  std::vector<std::vector<std::string>> members(bodies.set.all_groups());
  const std::vector<int>& groups = bodies.set.groups;
  for (std::size_t c = 0; c < groups.size(); ++c)
    if (groups[c] >= 0) members[groups[c]].push_back(deck.conductors[c].name);
  std::vector<CurrentBalance> all;
  all.reserve(members.size());
  for (const std::vector<std::string>& names : members) all.push_back(balance_of(deck, rows, names));
  for (std::size_t c = 0; c < groups.size(); ++c) {
    const ConductorSettings& conductor = deck.conductors[c];
    if (conductor.impedance && conductor.impedance->elastance == 0)
      all[groups[c]].add(1, rows[conductor.name + ".circuit_current"]);
    if (!conductor.coating) continue;
    const double area = bodies.areas[c] * std::pow(unit_length(deck), 2),
                 conductance = conductor.coating->conductivity * area / conductor.coating->thickness;
    CurrentBalance& balance = all.emplace_back(balance_of(deck, rows, {conductor.name}));
    balance.is_of_coating = true;
    balance.add(-conductance, rows[conductor.name + ".surface_potential"]);
    balance.add(conductance, rows[conductor.name + ".potential"]);
  }
  for (const DielectricSettings& dielectric : deck.dielectrics) {
    CurrentBalance& balance = all.emplace_back(balance_of(deck, rows, {dielectric.name}));
    balance.is_of_coating = true;
    if (dielectric.conductivity == 0) continue;
    for (const ConductorSettings& conductor : deck.conductors)  // what flows through it counts among its currents
      balance.gross += std::abs(mean(rows[conductor.name + ".leak_current"]));
  }
  return all;
}

/// A mean's conductor, and for the mean of one species, the magnitudes of all species' together.
struct Owner {
  std::string conductor;
  double all_species = 0;
};

/// By the names of the columns.
std::map<std::string, Owner> owners_of_means(const Settings& deck, const Report& report) {
  std::map<std::string, double> magnitudes;
  for (const std::vector<MeanValue>* means : {&report.currents, &report.rates})
    for (const MeanValue& value : *means) magnitudes[value.name] = std::abs(value.mean);
  std::map<std::string, Owner> owners;
  for (const int target : deck.targets()) {
    if (target < wall_count) continue;
    const std::string& name = deck.target_name(target);
    for (const char* column : {".potential", ".surface_potential", ".circuit_current", ".circuit_power"})
      owners[name + column] = {name};
    owners[name + ".leak_current"] = {name, HUGE_VAL};
    for (const char* column : {".current.", ".emitted.", ".power."}) {
      Owner owner{name};
      for (const SpeciesSettings& species : deck.species) owner.all_species += magnitudes[name + column + species.name];
      for (const SpeciesSettings& species : deck.species) owners[name + column + species.name] = owner;
    }
  }
  // A component may be zero but for its noise, so its change withholds only itself.
  for (const MeanValue& force : report.forces)
    owners[force.name] = {force.name.substr(0, force.name.rfind('.')), HUGE_VAL};
  return owners;
}

}  // namespace

Steadiness judge_steadiness(const Settings& deck, const Bodies& bodies, const Table& rows, double wanted) {
  Steadiness found{0};
  const auto note = [&](const std::string& name, double error) {
    if (error > found.error) found = {error, name, found.drifts};
  };
  const auto judge = [&](const std::vector<double>& values, const std::string& name, double scale) {
    const auto all = block_average(name, values),
               late = block_average(name, {values.begin() + std::ptrdiff_t(values.size() / 2), values.end()});
    note(name, all && scale > 0 ? all->error / scale : HUGE_VAL);
    if (!all || !late) return;
    // The tail of a transient fits no line, but it makes the error larger than that of the later half alone.
    found.drifts = found.drifts || std::abs(all->change) > std::max(wanted * scale, drift_sigmas * all->change_error) ||
                   all->error > std::max(wanted * scale / 2, 2 * late->error);
  };
  const double volts = hottest_volts(deck);

  const std::set<std::string> watched(deck.time.settle_on.begin(), deck.time.settle_on.end());
  for (const std::string& target : watched) {
    const double gross = balance_of(deck, rows, {target}).gross;
    for (const SpeciesSettings& species : deck.species)
      judge(net_current(rows, target, species), target + ".current." + species.name, gross);
  }
  for (const std::string& target : watched) {
    const std::string name = target + ".surface_potential";
    if (std::count(rows.columns.begin(), rows.columns.end(), name) > 0)
      judge(rows[name], name, std::max(volts, std::abs(mean(rows[name]))));
  }
  // A body that charges slowly may seem steady, but its currents do not cancel.
  for (const CurrentBalance& balance : balances_of(deck, bodies, rows)) {
    const std::vector<std::string>& members = balance.targets;
    if (std::none_of(members.begin(), members.end(), [&](const std::string& name) { return watched.count(name); }))
      continue;
    found.drifts = found.drifts || balance.is_off_by(balance.is_of_coating ? std::max(wanted, most_imbalance) : wanted);
    if (balance.is_of_coating) continue;
    // A group's potentials move together.
    double scale = volts;
    for (const std::string& name : members) scale = std::max(scale, std::abs(mean(rows[name + ".potential"])));
    judge(rows[members[0] + ".potential"], members[0] + ".potential", scale);
    if (const auto net = balance.mean_net()) note(net->name, std::abs(net->mean) / balance.gross);
  }
  return found;
}

std::optional<Warning> withhold_unsteady(const Settings& deck, const Bodies& bodies, const Table& rows,
                                         Report& report) {
  std::map<std::string, Warning> charging;
  for (const CurrentBalance& balance : balances_of(deck, bodies, rows)) {
    if (!balance.is_off_by(most_imbalance)) continue;
    const MeanValue net = balance.mean_net().value();
    const double share = std::abs(net.mean) / balance.gross;
    for (const std::string& name : balance.targets)
      charging.emplace(name, Warning{"unsettled", share, most_imbalance,
                                     fmt::format("{} is {:.0f} % of its currents together, so it is still charging; "
                                                 "raise time.steps, or set time.settle_to",
                                                 net.name, 100 * share)});
  }
  const std::map<std::string, Owner> owners = owners_of_means(deck, report);
  std::optional<Warning> first;
  for (std::vector<MeanValue>* means : {&report.potentials, &report.currents, &report.rates, &report.forces}) {
    // Half of a change lies between the mean and the end. A current may go on, while a balance shows where a potential
    // ends.
    const double most_change = means == &report.potentials ? 0.2 : 0.1;
    for (MeanValue& value : *means) {
      const auto owner = owners.find(value.name);
      const double scale = std::max(std::abs(value.mean), means == &report.potentials ? hottest_volts(deck) : 0),
                   change = std::abs(value.change) / scale;
      std::optional<Warning> doubt;
      if (owner != owners.end() && charging.count(owner->second.conductor) > 0)
        doubt = charging.at(owner->second.conductor);
      else if (value.drifting && change > most_change)
        doubt = {
            "unsettled", change, most_change,
            fmt::format("{} changes by {:.0f} % over the averaged steps; raise time.steps", value.name, 100 * change)};
      if (doubt && value.withheld.empty()) value.withheld = doubt->message;
      if (first || owner == owners.end() || deck.species.empty()) continue;
      // The potentials come first, and none is slight, so a body that still charges is always named.
      const bool is_slight = std::abs(value.change) < slight_change * owner->second.all_species;
      if (!is_slight) first = doubt;
    }
  }
  return first;
}

}  // namespace tuisku
