#include "src/sim/particles/plasma_sizes.hpp"

#include "kernels/particles/collisions/coulomb.hpp"
#include "kernels/particles/deposit/assemble.hpp"

namespace tuisku {
namespace {

/// The share of a species that leaves boxes of these lengths in one step. A length of zero is never left.
double leaving_share(const Population& population, const Mesh& mesh, const Int3& lengths) {
  double staying = 1;
  for (int a = 0; a < 3; ++a) {
    const double speed = one_way_flux(population.thermal_speed[a], population.drift[a]) +
                         one_way_flux(population.thermal_speed[a], -population.drift[a]);
    if (lengths[a] > 0) staying *= std::max(0.0, 1 - speed * mesh.inverse_h()[a] / lengths[a]);
  }
  return 1 - staying;
}

/// The share of a block's cells whose particles go through the mover buffer because a surface is near. The block may
/// touch any wall, and is given an even share of the conductors.
double sheath_share(const Problem& problem, const Int3& block, std::int64_t surface_points) {
  const Mesh& mesh = problem.mesh;
  const SheathPlan& sheath = problem.numerics.sheath;
  double share =
      double(surface_points) * double(problem.lattice.copies()) / mesh.cells[0] / mesh.cells[1] / mesh.cells[2];
  for (int a = 0; a < 3; ++a) {
    const int walls = int(sheath.on_wall[low_wall(a)]) + int(sheath.on_wall[high_wall(a)]);
    share += double(block[a] < mesh.cells[a] ? std::min(walls, 1) : walls) / std::max(block[a], 1);
  }
  return sheath.exists() ? std::min(1.0, share * (sheath.depth + 1)) : 0;
}

/// The share of a species that may collide with a gas in a step.
double picked_share(const Problem& problem, std::ptrdiff_t species) {
  return problem.gas ? std::min(1.0, problem.gas->bounds[species](Real3{problem.gas->unit_speeds[species], 0, 0})) : 0;
}

double cells_in(const Int3& block) { return double(block[0]) * block[1] * block[2]; }

double crossing(const Problem& problem, const Box& box) {
  Int3 block = box.extent();
  const double cells = cells_in(block);
  for (int a = 0; a < 3; ++a) block[a] = block[a] < problem.mesh.cells[a] ? block[a] : 0;
  double particles = 0;
  for (const SpeciesSetup& setup : problem.species)
    particles += cells * (setup.profile ? setup.profile->mean_in(box) : 1) * setup.population.per_cell *
                 leaving_share(setup.population, problem.mesh, block);
  return particles;
}

/// The slots that the open walls' entries take in a step.
double entering(const Problem& problem, const Population& population, const Int3& block) {
  double slots = 0;
  for (int wall = 0; wall < wall_count; ++wall)
    if (problem.walls.is_open(wall))
      slots +=
          std::ceil(trials_per_face(population, problem.mesh, wall)) * cells_in(block) / std::max(block[wall / 2], 1);
  return slots;
}

}  // namespace

PlasmaSizes::PlasmaSizes(const Problem& problem, const Box& cells, std::int64_t surface_points, int tile_cells,
                         int deposits_from)
    : tiling(Tiling::of(cells, problem.particles_per_cell(), tile_cells)),
      tiles(cells_in(tiling.count)),
      bins(tiles * double(problem.species.size())),
      migrants(crossing(problem, cells)),
      keeps_sums(problem.particles_per_cell() >= deposits_from && !problem.coulomb &&
                 (device_is_host || !(problem.deposit.magnetized || problem.applied_field))),
      sums((keeps_sums ? tiles : tiles_in_hand(tiling)) *
           double(problem.deposit.per_species() ? problem.species.size() : 1) *
           (device_is_host ? tiling.cells_per_tile() : Tiling::most_cells) * problem.deposit.slots()),
      nodes(cells.empty() ? 0 : double(Block::stored_nodes(problem.mesh, cells).size())),
      rho_nodes(problem.deposit.implicit ? nodes : 0),
      response(rho_nodes * Response::slots(!problem.deposit.magnetized)) {
  // The mover buffer holds a batch while loading, and the Gauss shift moves a particle by up to a quarter cell.
  constexpr double least_share = 0.08, to_gather = 1.125, to_spare = 1.25;
  const Int3 block = tiling.cells.extent(), tile{1 << tiling.bits[0], 1 << tiling.bits[1], 1 << tiling.bits[2]};
  const double in_sheath = sheath_share(problem, block, surface_points);
  double leavers = 0, arrivals = 0;
  for (const SpeciesSetup& setup : problem.species) {
    const double entries =
        entering(problem, setup.population, block) * (setup.profile ? std::min(1.0, setup.profile->peak()) : 1);
    const double count = setup.fill || entries > 0 ? cells_in(block) * setup.population.per_cell *
                                                         (setup.profile ? setup.profile->mean_in(cells) : 1)
                                                   : 0;
    const double leaving = std::max(least_share, leaving_share(setup.population, problem.mesh, tile));
    particles += count;
    leavers +=
        count * (1 - (1 - leaving) * (1 - in_sheath) * (1 - picked_share(problem, &setup - problem.species.data())));
    arrivals += entries;
  }
  // A GPU keeps room for all the particles of the tiles in hand. The migrants come when that is free again.
  const double teams = device_is_host ? 0 : double(device_threads()) / (2 * Tiling::most_cells);
  const double in_hand = particles * std::min(1.0, teams / std::max(tiles, 1.0));
  pages = std::ceil(to_gather * particles / Page::size) + bins;
  shuffled = !problem.coulomb ? 0 : spare_capacity * pages * Page::size;
  movers = std::ceil(to_spare * (leavers + arrivals) +
                     std::max(to_spare * migrants, std::min(in_hand, particles - leavers)));
}

double PlasmaSizes::store_bytes() const {
  return pages * PooledStore::bytes_per_page + bins * PooledStore::bytes_per_bin +
         shuffled * Shuffles::bytes_per_particle;
}

double PlasmaSizes::mover_bytes() const {
  return movers * MoverBuffer::bytes_per_slot + 2 * spare_capacity * migrants * sizeof(PackedMover);
}

double PlasmaSizes::grid_bytes() const {
  return sums * sizeof(Vec) + (2 * nodes + 2 * rho_nodes + response) * sizeof(double);
}

}  // namespace tuisku
