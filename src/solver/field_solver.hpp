// Solves (L + weight · M + D) φ = b with the walls and the conductors. A Krylov method drives three parts: the
// operator, the constraints and the preconditioner.
#pragma once

#include "src/solver/constraints.hpp"
#include "src/solver/krylov/krylov.hpp"
#include "src/solver/preconditioner.hpp"

namespace tuisku {

class FieldSolver {
 public:
  /// `symmetric` promises that every M will be. The matrix is null without conductors.
  FieldSolver(const Domain& domain, const ByWall& wall_potentials, const ConductorSet& set, bool symmetric,
              const SharedCapacitance& matrix = nullptr, const WallFlags& driven = {}, const Medium& medium = {});
  FieldSolver(const FieldSolver&) = delete;
  FieldSolver& operator=(const FieldSolver&) = delete;

  static constexpr Krylov::Method method_for(bool symmetric, bool has_conductors) {
    return symmetric && !has_conductors ? Krylov::Method::cg : Krylov::Method::gmres;
  }
  /// How many arrays over the nodes it holds, beside those of the Krylov method and the multigrid.
  static int vectors(const Mesh& mesh, const ByWall& wall_potentials, const WallFlags& driven, bool has_conductors);
  static void count_iteration(const SolveOutline& solve, CostCounter& cost);

  [[nodiscard]] Field make_field(const std::string& label) const;
  /// Leaves the conductors' potentials and charges, and the walls' charges, queued on the device.
  Convergence solve(const FieldEquation& equation, Field& field, const Krylov::Target& target);
  /// Brings those to the host. After any wait for the device it needs none of its own.
  void read(Field& field) const { constraints_.read(field); }
  /// Both.
  Convergence solve(const FieldEquation& equation, Field& field, double tolerance, int max_iterations) {
    const Convergence convergence = solve(equation, field, {tolerance, max_iterations});
    read(field);
    return convergence;
  }
  /// With the last solve's operator, the potentials that the groups get from a unit charge on each. It leaves that
  /// field in `scratch`.
  std::vector<double> elastances(const ConductorSet& set, const Electrodes& electrodes, Field& scratch,
                                 double tolerance, int max_iterations);
  [[nodiscard]] const Conductors& conductors() const { return a_.conductors.value(); }

  [[nodiscard]] const Vector& permittivity() const { return a_.on_nodes.permittivity(); }

  /// The part of the unknowns that is σ.
  [[nodiscard]] Vector at_points(const Vector& v) const { return a_.at_points(v); }
  /// σ at this rank's share of the points, and back. Collective.
  [[nodiscard]] std::vector<double> surface_charges(const Field& field) const {
    return a_.conductors ? a_.conductors->surface().to_shares(at_points(field.unknowns)) : std::vector<double>();
  }
  void set_surface_charges(const std::vector<double>& charges, const Field& field) const {
    if (a_.conductors) a_.conductors->surface().from_shares(charges, at_points(field.unknowns));
  }

  /// ½ φ·Lφ over all ranks.
  [[nodiscard]] double energy(const Vector& potential) const;

 private:
  Convergence solve_with_operator(const Vector& charge, const Electrodes& electrodes, Field& field,
                                  Krylov::Target target);

  FieldOperator a_;
  Vector b_, scratch_;  ///< the parts borrow the second
  Constraints constraints_;
  Preconditioner preconditioner_;
  Krylov krylov_;
};

}  // namespace tuisku
