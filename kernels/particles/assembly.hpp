// From the cells' sums to J, and M or Σ qS, on the nodes: what the assembly's two variants have in common.
#pragma once

#include "kernels/grid/stencil.hpp"
#include "kernels/particles/context.hpp"

namespace tuisku {

template <bool Implicit, bool Magnetized>
struct Assembly {
  using Sum = Deposit<Implicit, Magnetized>;
  static constexpr DepositKind kind = Sum::sums;

  ParticleContext context;
  Store store;
  MoverBuffer movers;
  bool admits;  ///< the movers
  bool afresh;  ///< deposits all, and not only those
  Pointer<double> current, charge, response, strength;

  /// Thread `me` of `threads` does its share of taking a tile's movers in, and of completing its sums in their
  /// place.
  template <class Barrier, class DepositBin>
  KOKKOS_FORCEINLINE_FUNCTION void complete_sums(int tile, int place, int me, int threads, Barrier barrier,
                                                 DepositBin deposit) const {
    if (afresh) {
      Vec* const sums = context.sums_of(kind, place, 0);
      for (int n = me; n < context.sets(kind) * context.set_size(kind); n += threads) sums[n] = Vec{};
      if (me == 0) context.sums.kinetic(tile) = 0;
      barrier();
    }
    for (int species = 0; species < store.species; ++species) {
      const int bin = store.bin(tile, species), begin = afresh ? 0 : store.count(bin);
      if (admits) {
        const int count = store.take_in(movers, bin, me, threads);
        barrier();
        if (me == 0) store.count(bin) = count;
        barrier();
      }
      const double kinetic = deposit(store, bin, begin, TileFrame(context.router.tiling, tile),
                                     context.species(species), context.sums_of(kind, place, species));
      if (me == 0) context.sums.kinetic(tile) += kinetic;
    }
    barrier();
  }

  /// Calls add(place, term) for each term that the cell at `node` gives the nodes. `alpha` is that of the sums'
  /// species.
  template <class Slot, class Add>
  KOKKOS_FORCEINLINE_FUNCTION void scatter(const Slot* sums, std::ptrdiff_t node, const Real3& inverse_h,
                                           [[maybe_unused]] const Rotation& alpha, Add add) const {
    const Layout& layout = context.block.layout;
    const std::ptrdiff_t nodes = layout.size(), row = layout.stride[1], plane = layout.stride[2];
    const auto corner = [=](int n) { return node + (n & 1) + (n >> 1 & 1) * row + (n >> 2) * plane; };
    const auto add_corners = [&](Pointer<double> to, const std::array<SumOf<Slot>, 8>& terms) {
      TUISKU_UNROLL
      for (int n = 0; n < 8; ++n) add(to + corner(n), terms[n]);
    };
    add_corners(current, cell_current(sums, inverse_h));
    if constexpr (Implicit) {
      const Pointer<double> entries = response;
      const auto add_entry = [&](int i, int j, const SumOf<Slot>& term) {
        add(entries + Response::slot_of(corner_offset(j) - corner_offset(i)) * nodes + corner(i), term);
      };
      double mobility = 1;
      if constexpr (Magnetized) {
        cell_response(sums, inverse_h, alpha, add_entry);
        // A magnetic field weakens the response across it; the preconditioner takes the mean over the active axes.
        const Real3 active = context.block.mesh.active();
        mobility = dot(Real3{alpha.rows[0][0], alpha.rows[1][1], alpha.rows[2][2]}, active) /
                   std::max(1.0, dot(active, active));
      } else {
        cell_response(sums, inverse_h, add_entry);
      }
      add(strength + node, mobility * moment<true>(sums, {0, 0, 0}));
    } else {
      add_corners(charge, cell_charge(sums));
    }
  }
};

}  // namespace tuisku
