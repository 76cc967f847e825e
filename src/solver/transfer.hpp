// Between a multigrid level and the next coarser one, whichever ranks hold them.
#pragma once

#include "kernels/grid/resample.hpp"
#include "src/comm/exchange.hpp"
#include "src/solver/levels.hpp"

namespace tuisku {

/// A rank restricts its own fine nodes to their footprint, and the footprints are summed into every coarse window that
/// they reach. Interpolation is from the rank's own coarse window. The meshes need not nest.
class Transfer {
 public:
  /// Collective.
  Transfer(const Communicator& comm, const LevelPlan& fine, const LevelPlan& coarse);

  /// fine += P coarse, wherever the sweeps that follow read it.
  void interpolate_and_add(const Array<float>& coarse, const Array<float>& fine, Batch* batch = nullptr) const;
  /// coarse = Pᵀ fine, in the whole window.
  void restrict(const Array<float>& fine, const Array<float>& coarse, Batch* batch = nullptr) const {
    reduce(restriction_, fine, coarse, batch);
  }
  /// Each coarse cell takes the mean of the fine cells in it.
  void average(const Array<float>& fine, const Array<float>& coarse, Batch* batch = nullptr) const {
    reduce(averaging_, fine, coarse, batch);
  }

 private:
  using Passes = std::array<Resampling, 3>;
  void reduce(const Passes& passes, const Array<float>& fine, const Array<float>& coarse, Batch* batch) const;

  Int3 fine_extent_, coarse_extent_;
  std::optional<Communicator> group_;  ///< if the coarse level merges ranks
  Collection collection_;
  Passes interpolation_, restriction_, averaging_;
  Array<float> under_, coarse_yz_, coarse_z_;  ///< the footprint, and the two stages between it and the fine block
};

}  // namespace tuisku
