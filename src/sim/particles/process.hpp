// What acts on the particles in a step, beside the field. A Plasma calls each hook of all its processes in turn.
#pragma once

#include "kernels/particles/push/advance.hpp"
#include "kernels/particles/store/bookkeeper.hpp"
#include "kernels/particles/surfaces/impacts.hpp"
#include "kernels/particles/surfaces/paths.hpp"
#include "src/deck/columns.hpp"
#include "src/io/checkpoint/archive.hpp"

namespace tuisku {

/// What a process works on.
struct ParticleStep {
  std::int64_t number;
  const Paths& paths;
  const Bookkeeper& books;
  const PooledStore& store;
  MoverBuffer& movers;
  /// Waits until the host knows how many movers there are. No work that was queued before is then repeated.
  std::function<void()> count_movers;
  /// Sends the movers from a slot on to the ranks of their cells. Collective.
  std::function<void(int first_slot)> migrate;
  bool has_migrated = false;  ///< set by a process that leaves all movers on those ranks

  [[nodiscard]] Impacts impacts() const { return {paths.router, paths.scene, movers}; }
};

/// The hooks are in the order of a step, and all but `resume` are collective.
class ParticleProcess {
 public:
  ParticleProcess() = default;
  ParticleProcess(const ParticleProcess&) = delete;
  ParticleProcess& operator=(const ParticleProcess&) = delete;
  virtual ~ParticleProcess() = default;

  /// It may add to the deposit's J.
  virtual void before_solve(const ParticleStep& /*step*/, const Array<double>& /*current*/) {}
  /// It may add movers, and give the pass a policy.
  virtual void before_pass(const ParticleStep& /*step*/, Pass& /*pass*/) {}
  /// It may change the pass's movers, and add others.
  virtual void on_movers(ParticleStep& /*step*/) {}
  /// A GPU has run out of room for movers, and the pass has been queued again. What `on_movers` queued has done only
  /// the part that found room.
  virtual void resume(const ParticleStep& /*step*/) {}
  /// The absorbed movers are on the ranks of their cells. This is called again after `resume`.
  virtual void on_impacts(const ParticleStep& /*step*/) {}
  /// All particles are in their bins. This is called only if some process asks for it, since the deposit then takes a
  /// pass of its own. It is called again after `resume`, unless `on_movers` has counted the movers.
  virtual void in_cells(const ParticleStep& /*step*/) {}
  [[nodiscard]] virtual bool works_in_cells() const { return false; }
  /// The store's count is up to date.
  virtual void end_step(const ParticleStep& /*step*/) {}

  /// Adds its means over the steps since the last call.
  virtual void observe(std::int64_t /*steps*/, Observation& /*seen*/) {}
  virtual void persist(Archive& /*archive*/) {}
};

}  // namespace tuisku
