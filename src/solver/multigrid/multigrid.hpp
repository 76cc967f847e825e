// A V(2,2) cycle on the Laplacian with one permittivity per cell. It only preconditions, so it runs in single
// precision. Anchors add a diagonal to it: the screening by Boltzmann species, and in some cycles the conductors.
#pragma once

#include "kernels/grid/smoother.hpp"
#include "src/comm/domain.hpp"
#include "src/solver/multigrid/transfer.hpp"

namespace tuisku {

class Multigrid {
 public:
  explicit Multigrid(const Domain& domain);

  /// Whether a level is whole, and little enough for one team.
  static bool is_small(const LevelPlan& level);
  /// For a block of so many cells, with neighbours on all sides.
  static double bytes_for(const Mesh& mesh, const Int3& block, int sets_of_anchors);

  /// Sets each cell's permittivity to 1 + weight · strength / volume.
  void set_plasma(double weight, const Vector& strength) const;
  /// potential ≈ A⁻¹ charge, at all touched nodes. `magnitude` is about the charge's norm.
  void cycle(const Vector& charge, double magnitude, const Vector& potential, bool with_anchors = false) const;
  /// The same, but leaves potential / magnitude in `solution()`.
  void cycle_in_place(const Vector& charge, double magnitude, bool with_anchors = false) const;
  [[nodiscard]] const Array<float>& solution() const { return solution_; }
  /// After a change to its owned nodes, sets the other touched nodes.
  void fill_solution() const { to_touched_.fill(solution_, solution_); }

  /// Gives the usual cycles a diagonal matrix to add to A, or with `with_anchors` those that ask for anchors. Each
  /// takes memory, so it waits until it is needed.
  void set_diagonal(const Vector& diagonal, bool with_anchors);

 private:
  struct Level {
    Level(const LevelPlan& plan, int rank);

    LevelSystem system, anchored_system;  ///< which share all but the anchors
    Array<float> x, y, r;
    Exchange<float> wraps;
    std::array<float, 2> weights;
    std::array<Box, LevelPlan::depth> swept;  ///< by how far past the solved nodes
    Box own_unknowns;
    bool small;

    [[nodiscard]] const LevelSystem& system_for(bool with_anchors) const {
      return with_anchors ? anchored_system : system;
    }
  };

  Multigrid(const Domain& domain, const std::vector<LevelPlan>& plans);

  /// Whether the finest window is wider than the block, as it is if other ranks have cells.
  [[nodiscard]] bool widened() const { return solution_.data() != levels_[0].x.data(); }
  /// From the owned nodes of the block to the whole of the finest window.
  template <class Real>
  void widen(double scale, const Array<Real>& in_block, const Array<float>& in_window) const;

  /// Both go from a level's first sweep to the coarsest level and back. The first runs the small levels as one.
  void descend(std::size_t depth, bool with_anchors) const;
  void run_level(std::size_t depth, bool with_anchors) const;

  Block block_;
  Exchange<float> to_window_, to_touched_;
  Array<float> solution_;
  std::vector<Level> levels_;
  std::vector<Transfer> transfers_;
  /// These two are for the usual cycle, and for that with anchors.
  mutable std::array<Replay, 2> small_cycles_;
  std::array<bool, 2> has_diagonal_{};
};

}  // namespace tuisku
