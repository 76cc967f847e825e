// A V(2,2) cycle on the Laplacian with one permittivity per cell. It only preconditions, so it runs in single
// precision, and it knows of conductors only through anchors.
#pragma once

#include "kernels/grid/batch.hpp"
#include "kernels/grid/smoother.hpp"
#include "src/comm/domain.hpp"
#include "src/solver/transfer.hpp"

namespace tuisku {

/// From the finest to the coarsest.
std::vector<Partition> multigrid_levels(const Partition& finest);

class Multigrid {
 public:
  explicit Multigrid(const Domain& domain);

  /// For each node of the finest level, over all levels.
  static double bytes_per_node(const Mesh& mesh, bool with_anchors);

  /// Sets each cell's permittivity to 1 + weight · strength / volume.
  void set_plasma(double weight, const Vector& strength) const;
  /// potential ≈ A⁻¹ charge, with its copies filled. `magnitude` is about the charge's norm.
  void cycle(const Vector& charge, double magnitude, const Vector& potential, bool with_anchors = false) const;
  /// The same, but leaves potential / magnitude in `solution()`, whose copies `fill_solution` fills.
  void cycle_in_place(const Vector& charge, double magnitude, bool with_anchors = false) const;
  [[nodiscard]] const Array<float>& solution() const { return levels_[0].x; }
  void fill_solution() const { levels_[0].halo.fill(solution(), solution()); }

  /// Gives the cycles that ask for it a diagonal matrix to add to A. It takes memory, so it waits until it is needed.
  void anchor(const Vector& diagonal);
  [[nodiscard]] bool anchored() const { return anchored_; }

 private:
  struct Level {
    Level(const Communicator& comm, const Partition& partition);

    LevelSystem system, anchored_system;  ///< which share all but the anchors
    Array<float> x, y, r;
    Exchange<float> halo;
    std::array<float, 2> weights;
    Overlap parts;
    bool small;  ///< on one rank, and little enough for one team

    [[nodiscard]] const LevelSystem& system_for(bool with_anchors) const {
      return with_anchors ? anchored_system : system;
    }

    /// Runs work(region) over the unknowns, and fills the copies of `in` while it does the inner ones.
    template <class Work>
    void with_halo(const Array<float>& in, Batch* batch, Work work) const;
  };

  /// Both go from a level to the coarsest. Given a batch, they only record their work in it.
  void spread_permittivity(std::size_t depth, Batch* batch) const;
  /// Starts from the level's first sweep.
  void descend(std::size_t depth, bool with_anchors, Batch* batch) const;
  [[nodiscard]] std::size_t first_small() const;

  std::vector<Level> levels_;
  std::vector<Transfer> transfers_;
  Batch small_permittivities_, small_cycle_, small_anchored_cycle_;  ///< the work of the small levels
  bool anchored_ = false;
};

}  // namespace tuisku
