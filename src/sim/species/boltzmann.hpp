// A species in thermal equilibrium with the potential.
#pragma once

#include "kernels/grid/boltzmann.hpp"
#include "src/sim/species/fluid.hpp"

namespace tuisku {

class BoltzmannModel : public FluidModel {
 public:
  explicit BoltzmannModel(const BoltzmannSpecies& species) : species_(species) {}

  [[nodiscard]] std::string name() const override { return "Boltzmann"; }
  [[nodiscard]] double charge_density() const override { return species_.charge_density; }
  [[nodiscard]] double debye_length() const override {
    return 1 / std::sqrt(std::abs(species_.charge_density * species_.per_volt));
  }

  void add_density(double factor, const Vector& volumes, const Vector& potential, const Vector& y) const override {
    tuisku::add_density(factor, species_, volumes, potential, y);
  }
  void add_pressure(double factor, const Vector& potential, const Vector& y) const override {
    tuisku::add_pressure(factor, species_, potential, y);
  }
  [[nodiscard]] double sum_density(const Layout& layout, const Box& nodes, const Vector& volumes,
                                   const Vector& potential) const override {
    return tuisku::sum_density(species_, layout, nodes, volumes, potential);
  }
  void add_tangent(const Vector& volumes, const Vector& potential, const Vector* start, const Vector& source,
                   const Vector& screening) const override {
    tuisku::add_tangent(species_, volumes, potential, start, source, screening);
  }
  [[nodiscard]] double free_energy(const Vector& volumes, const Vector& potential) const override {
    return sum_free_energy(species_, volumes, potential);
  }

  [[nodiscard]] Flux flux(double potential) const override {
    const double density = species_.density(potential);
    return {density, species_.slope(density)};
  }
  [[nodiscard]] double potential_for(double flux) const override { return species_.potential_at(flux); }

 private:
  BoltzmannSpecies species_;
};

}  // namespace tuisku
