// The model of a species that has no particles, since its density is a function of the potential.
#pragma once

#include <string>

#include "kernels/grid/algebra.hpp"
#include "kernels/grid/block.hpp"

namespace tuisku {

/// What a surface takes, over what it would at the potential of the undisturbed plasma.
struct Flux {
  double value;
  double slope;  ///< by the potential
};

/// `volumes` is each owned node's volume outside the conductors. Densities are relative to the undisturbed one.
class FluidModel {
 public:
  FluidModel() = default;
  FluidModel(const FluidModel&) = delete;
  FluidModel& operator=(const FluidModel&) = delete;
  virtual ~FluidModel() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  /// These two are of the undisturbed plasma.
  [[nodiscard]] virtual double charge_density() const = 0;
  [[nodiscard]] virtual double debye_length() const = 0;

  /// y += factor · volume · density
  virtual void add_density(double factor, const Vector& volumes, const Vector& potential, const Vector& y) const = 0;
  /// y += factor · pressure
  virtual void add_pressure(double factor, const Vector& potential, const Vector& y) const = 0;
  /// Σ volume · density over a box of nodes.
  [[nodiscard]] virtual double sum_density(const Layout& layout, const Box& nodes, const Vector& volumes,
                                           const Vector& potential) const = 0;
  /// Adds its charge to the line ρ(φ) ≈ source − screening · φ, which touches it at the given potential. With a
  /// `start`, the line begins as that constant.
  virtual void add_tangent(const Vector& volumes, const Vector& potential, const Vector* start, const Vector& source,
                           const Vector& screening) const = 0;
  /// On this rank: −∫ φ dρ, which it has taken from the field.
  [[nodiscard]] virtual double free_energy(const Vector& volumes, const Vector& potential) const = 0;

  [[nodiscard]] virtual Flux flux(double potential) const = 0;
  /// At which a surface takes this flux.
  [[nodiscard]] virtual double potential_for(double flux) const = 0;
};

}  // namespace tuisku
