// The particles that come in through open walls, and those that surfaces absorb.
#pragma once

#include "kernels/particles/store/create.hpp"
#include "kernels/particles/surfaces/losses.hpp"
#include "src/sim/headroom.hpp"
#include "src/sim/particles/process.hpp"
#include "src/sim/particles/profiles.hpp"

namespace tuisku {

class Inflow : public ParticleProcess {
 public:
  /// `solid` lists the conductors that may cover a part of a wall.
  Inflow(const Domain& domain, const Problem& problem, Array<int> solid) : solid_(std::move(solid)) {
    const auto add_inlets = [&] {
      for (int wall = 0; wall < wall_count; ++wall) {
        for (int s = 0; s < int(problem.species.size()) && problem.walls.is_open(wall); ++s) {
          std::function<double(const Real3&)> profile;
          if (const auto& own = problem.species[s].profile) profile = [&](const Real3& x) { return own->at(x); };
          inlets_.add(domain.block(), s, problem.species[s].population, wall, profile);
        }
      }
    };
    problem.has_profiles() ? with_profiles(domain.comm(), add_inlets) : add_inlets();
    inlets_.on_device = to_device("tuisku::particles::inlets", inlets_.list);
  }

  void before_pass(const ParticleStep& step, Pass& /*pass*/) override {
    inject(step.paths.scene, solid_, step.books, inlets_, step.number, step.movers);
  }

 protected:
  Inlets inlets_;
  Array<int> solid_;
};

/// What far walls let in follows the step's potential. What surfaces have emitted may also come back from beyond them.
/// Other bound particles leave, as only noise has trapped them.
class FarInflow : public Inflow {
 public:
  FarInflow(const Domain& domain, const Problem& problem, Array<int> solid, const Real3& centre,
            const Headroom& headroom)
      : Inflow(domain, problem, std::move(solid)), centre_(centre), headroom_(headroom) {
    std::vector<int> is_emitted;
    for (const SpeciesSetup& species : problem.species) is_emitted.push_back(int(species.is_emitted));
    if (problem.emission) is_emitted_ = to_device("tuisku::particles::is_emitted", is_emitted);
  }

  void before_pass(const ParticleStep& step, Pass& pass) override {
    potential_ = pass.potential;
    const FarInlets far{inlets_, centre_, potential_, counts_};
    const int count = count_far_entries(step.paths.scene.mesh, step.books, far, step.number);
    headroom_.require(double(step.store.particles), count, step.number, false);
    inject_far(step.paths.scene, solid_, step.books, far, step.number, count, step.movers);
  }

  void on_impacts(const ParticleStep& step) override {
    if (is_emitted_.size() > 0) turn_back_bound(step.impacts(), step.books, is_emitted_, potential_);
  }

 private:
  Real3 centre_;
  Headroom headroom_;
  Array<int> is_emitted_;
  Array<double> potential_;
  Newborn counts_;
};

/// It frees the impacts' slots, so it must be the last process to look at them.
class Absorption : public ParticleProcess {
 public:
  void on_impacts(const ParticleStep& step) override {
    book_losses(step.impacts(), step.books, step.paths.sheath.faces);
  }
};

}  // namespace tuisku
