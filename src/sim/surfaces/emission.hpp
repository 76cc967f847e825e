// This rank's photoelectrons and secondaries, step by step.
#pragma once

#include "src/comm/domain.hpp"
#include "src/sim/headroom.hpp"
#include "src/sim/particles/process.hpp"
#include "src/sim/surfaces/sunlight.hpp"

namespace tuisku {

/// On the device, with a slot for each particle that a patch may emit in a step. Collective.
SpotSources with_slots(EmittingSurfaces found, const Headroom& headroom);

class Emission : public ParticleProcess {
 public:
  /// The tally may be empty.
  Emission(const Domain& domain, const Problem& problem, const Bodies& bodies, const Headroom& headroom,
           SurfaceTally tally);

  /// Adds this step's particles to the movers, and migrates all of those. Throws a Failure if the particles outgrow
  /// their headroom.
  void on_movers(ParticleStep& step) override;

 private:
  Random random_;
  Headroom headroom_;
  SurfaceTally tally_;
  SpotSources photo_;
  SecondaryRules rules_;
  Newborn newborn_;
};

}  // namespace tuisku
