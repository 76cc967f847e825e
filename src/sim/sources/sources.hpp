// This rank's share of the particles that sources make, step by step.
#pragma once

#include "kernels/particles/store/births.hpp"
#include "src/comm/domain.hpp"
#include "src/sim/headroom.hpp"
#include "src/sim/particles/process.hpp"
#include "src/sim/surfaces/exposure.hpp"

namespace tuisku {

class Injection : public ParticleProcess {
 public:
  /// The tally may be empty. Throws a Failure for a surface that no particle could leave. Collective.
  Injection(const Domain& domain, const Problem& problem, const Bodies& bodies, Array<int> solid,
            const Headroom& headroom, SurfaceTally tally);

  /// Adds this step's particles to the movers.
  void on_movers(ParticleStep& step) override;

 private:
  struct Region {
    Array<TreeNode> nodes;
    Array<Patch> patches;
    Box cells;
  };

  const Problem& problem_;
  const SourceSetup& setup_;
  Array<int> solid_;
  Headroom headroom_;
  SurfaceTally tally_;
  std::vector<SpotSources> spots_;  ///< of each source on a surface, at its highest current
  std::vector<Region> regions_;
  Newborn newborn_;
};

}  // namespace tuisku
