#include "src/sim/forces/field_forces.hpp"

#include "kernels/grid/gradient.hpp"
#include "src/sim/forces/outer_drag.hpp"

namespace tuisku {

FieldForces::FieldForces(const SchemeParts& parts, const std::vector<NumberedPoint>& owned)
    : SchemeParts(parts),
      owned_(owned),
      points_(solver.conductors().surface().size()),
      at_nodes_(domain.field("tuisku::forces::at_nodes")),
      at_points_(zeros<double>("tuisku::forces::at_points", points_)),
      sums_(zeros<double>("tuisku::forces::sums", sums * points_)),
      totals_(totals_per_conductor * bodies.bounds.size()) {}

void FieldForces::after_solve(const Step& step) {
  const Surface& surface = solver.conductors().surface();
  const Vector& sigma = step.surface_charges;
  const auto interpolate = [&](const Vector& at_nodes) {
    set_zero(at_points_);
    surface.add_interpolated(1, at_nodes, at_points_);
  };
  for (int a = 0; a < 3; ++a) {
    field_at_nodes(domain.block(), a, step.field.potential, at_nodes_);
    interpolate(at_nodes_);
    multiply(1, sigma, at_points_, 1, sum(a));
  }
  axpby(1, sigma, 1, sum(charge));
  if (!problem.has_fluids) return;

  // A fluid presses with the grid's potential. What reaches the surface's own does not push a second time by leaving.
  const auto add_pressure = [&](double factor) {
    for (const SpeciesSetup& species : problem.species)
      if (species.fluid) species.fluid->add_pressure(factor, at_points_, sum(pressure));
  };
  interpolate(step.field.potential);
  add_pressure(1);
  multiply(1, surface.z(), sigma, 1, at_points_);
  add_pressure(-0.5);
}

void FieldForces::gather() {
  const std::vector<double> values = to_host(sums_);
  set_zero(sums_);
  std::vector<double> more(totals_.size());
  for (std::size_t n = 0; n < points_; ++n) {
    const NumberedPoint& point = owned_[n % owned_.size()];
    const auto value = [&](int which) { return values[which * points_ + n]; };
    const Real3 force = Real3{value(0), value(1), value(2)} + value(charge) * problem.electric_field -
                        Real3{value(pressure), value(pressure), value(pressure)} * point.outward,
                torque = cross(lever_arm(problem.mesh, bodies.bounds[point.conductor].centre(), point.x), force);
    double* own = more.data() + std::ptrdiff_t{totals_per_conductor} * point.conductor;
    for (int a = 0; a < 3; ++a) {
      own[a] += force[a];
      own[3 + a] += torque[a];
    }
    own[6] += value(charge);
  }
  domain.comm().sum_each(more);
  std::transform(more.begin(), more.end(), totals_.begin(), totals_.begin(), std::plus<>());
}

void FieldForces::observe(const Interval& interval, Observation& seen) {
  gather();
  const auto mean = [&](std::size_t conductor, int which) {
    return per_step(totals_[totals_per_conductor * conductor + which], interval.to - interval.from);
  };
  double all_charges = 0;
  for (std::size_t c = 0; c < bodies.bounds.size(); ++c) all_charges += mean(c, 6);
  const Real3 outer = outer_field(problem, bodies, all_charges);
  for (std::size_t c = 0; c < bodies.bounds.size(); ++c) {
    Observation::Load& load = seen.loads.emplace_back();
    for (int a = 0; a < 3; ++a) {
      load.outer[a] += problem.units.force() * mean(c, 6) * outer[a];
      load.force[a] = problem.units.force() * mean(c, a) + load.outer[a];
      load.torque[a] = problem.units.energy() * mean(c, 3 + a);
    }
  }
  std::fill(totals_.begin(), totals_.end(), 0);
}

void FieldForces::persist(Archive& archive) {
  gather();
  archive.value("forces.of_field", totals_);
}

}  // namespace tuisku
