#include "src/sim/dielectrics/dielectrics.hpp"

#include <map>

#include "src/sim/surfaces/exposure.hpp"

namespace tuisku {
namespace {

/// What one dielectric's spots give this rank's nodes, each by its area and its share.
struct SpotSums {
  std::map<int, double> areas, elastances;
  double area = 0, of_uniform_field = 0;
};

std::vector<SpotSums> sum_spots(const SchemeParts& parts) {
  const Problem& problem = parts.problem;
  const Block& block = parts.domain.block();
  const std::vector<double> permittivity = Media(problem, parts.bodies).permittivity_at_nodes(block.layout);
  const ExposedSurfaces exposed(problem, parts.bodies);
  const int first = conductor_target(int(parts.bodies.set.names.size()));
  std::vector<SpotSums> all(problem.dielectrics.size());
  exposed.for_each(block.cells, first, first + int(all.size()), [&](const Spot& spot, double area) {
    const Int3 cell = cell_of(spot.x);
    const auto node = [&](int n) { return block.layout(cell) + block.layout.offset(corner_offset(n)); };
    Corners around{};
    for (int n = 0; n < 8; ++n) around[n] = permittivity[node(n)];
    const SurfaceShares own(around, spot.x - to_real(cell), spot.normal, block.mesh.h);
    SpotSums& sums = all[exposed.target_of(spot) - first];
    sums.area += area;
    for (int n = 0; n < 8; ++n) {
      const double share = area * own.shares[n];
      sums.areas[node(n)] += share;
      sums.elastances[node(n)] += share * own.elastance;
      sums.of_uniform_field += share * dot(problem.electric_field * block.mesh.h * block.mesh.active(),
                                           spot.x - to_real(cell + corner_offset(n)));
    }
  });
  return all;
}

/// Over all ranks, at the owned nodes.
std::vector<double> on_owners(const Domain& domain, const std::map<int, double>& own, const Vector& scratch) {
  std::vector<double> values(domain.nodes());
  for (const auto& [node, value] : own) values[node] = value;
  copy_to_device(scratch, values);
  domain.sum(scratch);
  return to_host(scratch);
}

}  // namespace

Dielectrics::Dielectrics(const SchemeParts& parts, const Media::InCells& cells, const Census& census,
                         const SharedCapacitance& matrix)
    : parts_(parts),
      census_(census),
      landing_(parts.plasma.find<Landing>()),
      conductors_(int(parts.bodies.set.names.size())),
      count_(int(parts.problem.dielectrics.size())),
      charge_(parts.domain.field("tuisku::dielectrics::charge")),
      change_(parts.domain.field("tuisku::dielectrics::change")),
      sums_("tuisku::dielectrics::sums", 3 * count_ + 2),
      levels_(count_),
      leaked_(conductors_ + count_) {
  const Problem& problem = parts.problem;
  if (problem.electric_field != Real3{}) {
    std::vector<double> susceptibility = cells.permittivity;
    for (double& value : susceptibility) value -= 1;
    polarization_ = flux_of_uniform_field(parts.domain, problem.electric_field, susceptibility);
  }
  if (std::any_of(problem.dielectrics.begin(), problem.dielectrics.end(),
                  [](const DielectricSetup& own) { return own.leak_rate > 0; }))
    leak_.emplace(parts, cells, matrix);
  survey_surfaces();
}

// Charge on a wall of fixed potential has gone to that wall.
void Dielectrics::survey_surfaces() {
  const Domain& domain = parts_.domain;
  const Block& block = domain.block();
  const std::vector<SpotSums> spots = sum_spots(parts_);
  std::map<int, double> of_all;
  for (const SpotSums& own : spots)
    for (const auto& [node, area] : own.areas) of_all[node] += area;
  const std::vector<double> areas = on_owners(domain, of_all, change_);
  // A node that only a sliver of surface touches would get any density.
  const double least_area = 0.05 * block.mesh.cell_volume() / std::max(1.0, block.mesh.longest_edge());
  std::vector<double> inverse_areas(areas.size());
  for_each_index(block.unknown, [&](const Int3& node) {
    if (const int n = block.layout(node); areas[n] > 0) inverse_areas[n] = 1 / std::max(areas[n], least_area);
  });
  inverse_areas_ = to_device("tuisku::dielectrics::inverse_areas", inverse_areas);

  std::vector<SparseEntry> potential, kink, charge;
  for (int d = 0; d < count_; ++d) {
    const double per_area = 1 / std::max(domain.comm().sum(spots[d].area), 1e-300);
    of_uniform_field_.push_back(per_area * domain.comm().sum(spots[d].of_uniform_field));
    for (const auto& [node, area] : spots[d].areas) potential.push_back({d, node, per_area * area});
    const std::vector<double> own = on_owners(domain, spots[d].areas, change_),
                              elastances = on_owners(domain, spots[d].elastances, change_);
    for (int n = 0; n < int(own.size()); ++n) {
      if (own[n] * inverse_areas[n] == 0) continue;
      kink.push_back({d, n, per_area * elastances[n] * inverse_areas[n]});
      charge.push_back({d, n, own[n] / areas[n]});
    }
  }
  of_potential_ = make_sparse(count_, potential);
  of_kink_ = make_sparse(count_, kink);
  of_charge_ = make_sparse(count_, charge);
}

void Dielectrics::connect(double /*time*/, std::int64_t /*done*/, Electrodes& electrodes) const {
  electrodes.held_charges.push_back(charge_);
  if (polarization_) electrodes.held_charges.push_back(*polarization_);
}

// The sums are the two parts of the potentials, the charges, and all the charge before and after a step.
void Dielectrics::queue_potentials(const Field& field) const {
  sum_rows(of_potential_, field.potential, sums_.outlet(0));
  sum_rows(of_kink_, charge_, sums_.outlet(count_));
  sum(charge_, sums_.outlet(3 * std::size_t(count_)));
}

double Dielectrics::read_levels() {
  sum_rows(of_charge_, charge_, sums_.outlet(2 * std::size_t(count_)));
  sum(charge_, sums_.outlet(3 * count_ + 1));
  const std::vector<double> totals = parts_.domain.comm().totals(sums_);
  for (int d = 0; d < count_; ++d)
    levels_[d] = {totals[d] + totals[count_ + d] + of_uniform_field_[d],
                  parts_.problem.units.charge() * totals[2 * count_ + d]};
  return totals.back() - totals[3 * std::size_t(count_)];
}

void Dielectrics::read_field(Step& step) {
  if (!leak_) return;
  step.leaked = leak_->flow(step.field, change_);
  axpby(1, change_, 1, charge_);
}

void Dielectrics::show_density() const {
  if (landing_ == nullptr) return;
  multiply(1, inverse_areas_, charge_, 0, change_);
  landing_->set_density(change_);
}

void Dielectrics::end_step(const Step& step) {
  const Problem& problem = parts_.problem;
  if (landing_ != nullptr) {
    landing_->take(change_);
    parts_.domain.sum(change_);
    axpby(1, change_, 1, charge_);
  }
  show_density();
  const std::vector<Observation::OfDielectric> before = levels_;
  double missing = read_levels();
  // In the program's units, a potential has the size of the charge that it would put on a node.
  double scale = parts_.domain.comm().sum(largest_magnitude(charge_) + largest_magnitude(step.field.potential)) *
                 double(product(problem.mesh.cells));
  for (std::size_t c = 0; c < step.leaked.size(); ++c) {
    leaked_[c] += step.leaked[c];
    missing -= step.leaked[c];
  }
  for (int d = 0; d < count_; ++d) {
    const int target = conductor_target(conductors_ + d);
    double gained = 0;
    for (int s = 0; s < int(problem.species.size()); ++s) {
      gained += problem.species[s].absorbed_charge * double(census_.gained(s, target));
      scale += parts_.plasma.ledger().quantum * Ledger::quanta_per_particle * double(census_.count(s));
    }
    missing -= gained;
    const double held = levels_[d].charge / problem.units.charge(),
                 lost = gained - held + before[d].charge / problem.units.charge();
    if (std::abs(lost) > 1e-9 * (std::abs(gained) + std::abs(held))) leaked_[conductors_ + d] += lost;  // not rounding
  }
  parts_.audit.check_charge("the plasma and the dielectrics", missing, scale);
}

void Dielectrics::observe(const Interval& interval, Observation& seen) {
  if (interval.to == 0) {
    queue_potentials(interval.field);
    read_levels();
  }
  for (double& leaked : leaked_)
    seen.leaks.push_back(
        per_step(parts_.problem.units.current() * std::exchange(leaked, 0), interval.to - interval.from));
}

void Dielectrics::persist(Archive& archive) {
  archive.nodes("dielectrics.charge", charge_);
  archive.value("dielectrics.leaked", leaked_);
  std::vector<std::array<double, 2>> levels;
  for (const auto& [potential, charge] : levels_) levels.push_back({potential, charge});
  archive.value("dielectrics.levels", levels);
  for (int d = 0; d < count_; ++d) levels_[d] = {levels[d][0], levels[d][1]};
  if (archive.reading()) show_density();
}

}  // namespace tuisku
