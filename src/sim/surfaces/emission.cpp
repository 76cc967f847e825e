#include "src/sim/surfaces/emission.hpp"

namespace tuisku {

SpotSources with_slots(EmittingSurfaces found, const Headroom& headroom) {
  double slots = 0;
  for (const SpotPatch& patch : found.patches) slots += std::ceil(patch.mean);
  headroom.require(0, slots, 0, false);
  std::vector<int> patch_of_slot;
  for (int n = 0; n < int(found.patches.size()); ++n) {
    found.patches[n].first_slot = int(patch_of_slot.size());
    patch_of_slot.insert(patch_of_slot.end(), std::size_t(std::ceil(found.patches[n].mean)), n);
  }
  return {to_device("tuisku::emission::spots", found.spots), to_device("tuisku::emission::patches", found.patches),
          to_device("tuisku::emission::patch_of_slot", patch_of_slot)};
}

Emission::Emission(const Domain& domain, const Problem& problem, const Bodies& bodies, const Headroom& headroom,
                   SurfaceTally tally)
    : random_(problem.emission.value().random), headroom_(headroom), tally_(std::move(tally)) {
  const EmissionSetup& setup = problem.emission.value();
  rules_ = {to_device("tuisku::emission::first_rule", setup.first_rule),
            to_device("tuisku::emission::rules", setup.rules), to_device("tuisku::emission::rows", setup.rows)};
  photo_ = with_slots(find_lit_surfaces(problem, bodies, domain.block().cells), headroom);
}

// A secondary may land within the step of its birth. Its own secondaries wait for the next step, which ends the chain.
// Even those may start a cell from the surface, and so on another rank.
void Emission::on_movers(ParticleStep& step) {
  step.count_movers();  // nothing can be emitted twice
  MoverBuffer& movers = step.movers;
  const auto held = double(step.store.particles - movers.leavers);
  const auto in_generation = [&](int generation) {
    return EmissionStep{step.paths, step.books, tally_, random_.branch(step.number).branch(generation),
                        newborn_,   movers};
  };
  emit_from_spots(in_generation(0), photo_);
  step.migrate(0);
  step.has_migrated = true;
  if (rules_.rules.size() == 0) {
    headroom_.require(held + movers.size, 0, step.number, false);
    return;
  }
  for (int generation = 1, parents = 0; generation <= 2; ++generation) {
    const std::int64_t coming = count_secondaries(in_generation(generation), rules_, parents);
    if (headroom_.require(held + movers.size, double(coming), step.number, true) == 0) return;
    const int children = movers.size;
    if (coming > 0) emit_secondaries(in_generation(generation), rules_, parents, generation == 1);
    step.migrate(children);
    parents = children;
  }
}

}  // namespace tuisku
