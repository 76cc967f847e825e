#include "kernels/particles/diagnostics/profiles.hpp"

#include "kernels/particles/cell_field.hpp"
#include "kernels/particles/store/tile_frame.hpp"

namespace tuisku {
namespace {

struct ProfileScratch {
  Corners field[Tiling::most_cells], moments[Tiling::most_cells][ProfileSample::lists];
  int distribution[ProfileSample::bins];
};

}  // namespace

void sample_profiles(const Block& block, const Array<Species>& kinds, const Store& store, int species,
                     const Array<double>& potential, const ProfileSample& sample) {
  if (store.tiling.tiles() == 0) return;
  using Sample = ProfileSample;
  const auto teams = teams_of<device_team_size, ProfileScratch, 2>(store.tiling.tiles());
  launch(
      "tuisku::diagnostics::profiles", teams, KOKKOS_LAMBDA(const Team& team) {
        ProfileScratch& shared = *scratch<ProfileScratch>(team, 1);
        const int me = team.team_rank(), threads = team.team_size(), bin = store.bin(team.league_rank(), species);
        const TileFrame frame(store.tiling, team.league_rank());
        for (int n = me; n < store.tiling.cells_per_tile(); n += threads) {
          const Int3 cell = store.tiling.cell(frame.box, n);
          if (frame.box.contains(cell)) shared.field[n] = coefficients_in(pointer(potential), block.layout, cell);
          for (Corners& moments : shared.moments[n]) moments = {};
        }
        for (int n = me; n < Sample::bins; n += threads) shared.distribution[n] = 0;
        team.team_barrier();

        const Kick<true, true> kick(kinds(species), block.mesh.inverse_h());
        for (int n = me; n < store.count(bin); n += threads) {
          const Particle particle = store.get(bin, n);
          const Place place = frame(particle.x);
          const Real3 v = kick(particle.v, cell_gradient(shared.field[place.cell].data(), place.p)).v;
          const double before = sample.to_energy * dot(particle.v, particle.v), after = sample.to_energy * dot(v, v);
          const double values[Sample::lists]{1, (before + after) / 2, after - before};
          const Corners terms = monomials(place.p);
          TUISKU_UNROLL
          for (int list = 0; list < Sample::lists; ++list) {
            TUISKU_UNROLL
            for (int m = 0; m < 8; ++m) accumulate(shared.moments[place.cell][list][m], values[list] * terms[m]);
          }
          if (sample.counted.distance(particle.x) > 0) continue;
          const double row = (std::log10(values[Sample::energy]) - Sample::lowest_decade) * Sample::per_decade;
          accumulate(shared.distribution[row > 0 ? (row < Sample::bins ? int(row) : Sample::bins - 1) : 0], 1);
        }
        team.team_barrier();

        for (int n = me; n < Sample::bins; n += threads)
          if (shared.distribution[n] > 0) add_atomically(sample.distribution(n), std::int64_t{shared.distribution[n]});
        for (int n = me; n < store.tiling.cells_per_tile() * Sample::lists; n += threads) {
          const int cell = n / Sample::lists, list = n % Sample::lists;
          if (shared.moments[cell][Sample::number][0] == 0) continue;
          Corners shares = shared.moments[cell][list];
          to_corners(shares.data());
          const double quantum = list == Sample::number ? 0x1p-28 : sample.quantum;
          const std::int64_t low =
              std::int64_t{list} * block.layout.size() + block.layout(store.tiling.cell(frame.box, cell));
          add_to_corners(pointer(sample.at_nodes) + low, block.layout, shares, quantum);
        }
      });
}

}  // namespace tuisku
