// An approximate inverse of the FieldOperator: a multigrid cycle for φ, and then the capacitance matrix for the σ that
// brings the conductors' points to their potentials.
#pragma once

#include "src/solver/field_operator.hpp"
#include "src/solver/multigrid/multigrid.hpp"

namespace tuisku {

/// Every method that computes is collective.
class Preconditioner {
 public:
  /// It overwrites `scratch`, an array over the nodes, and keeps nothing in it between calls.
  Preconditioner(FieldOperator& a, Vector scratch, bool has_dielectrics);

  /// How many arrays over the nodes it holds, beside the multigrid's.
  static int vectors(bool has_conductors) { return has_conductors ? 2 : 0; }
  static void count(const SolveOutline& solve, CostCounter& cost);

  /// After the operator's M or D has changed.
  void update(bool has_new_response, bool has_new_screening);
  /// Completes that before a solve's first iteration. A solve whose guess is good enough does without.
  void prepare();
  /// z ≈ A⁻¹ r, where `magnitude` is the norm of r.
  void apply(const Vector& r, double magnitude, const Vector& z) const;

  /// Of the last z: its part at the nodes over `magnitude`, but for a constant that A does not see, and R z.
  [[nodiscard]] const Array<float>& rounded() const { return multigrid_.solution(); }
  [[nodiscard]] const Vector& interpolated() const { return interpolated_; }
  [[nodiscard]] Multigrid& multigrid() { return multigrid_; }

 private:
  /// Weight times that is each cell's volume times its susceptibility, of the plasma and the dielectrics together.
  struct Strength {
    double weight;
    Vector in_cells;
  };

  void take_response();
  void screen_conductors(bool has_new_response);
  [[nodiscard]] bool sweeps() const {
    return a_.conductors && a_.conductors->capacitance().screened() && a_.on_nodes.response() != nullptr;
  }

  FieldOperator& a_;
  Multigrid multigrid_;
  struct {
    bool screening = false, steps = false, diagonal = false;
  } stale_;
  Strength strength_{};
  std::optional<Vector> of_dielectrics_, of_both_;  ///< their strengths, without the plasma's and with it
  Vector scratch_, diagonal_, product_;             ///< at the nodes
  Vector interpolated_, mismatch_;                  ///< at the points
  Vector susceptibility_;                           ///< there too, of M and the dielectrics
};

}  // namespace tuisku
