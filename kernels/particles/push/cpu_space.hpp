// A page's kick, move and deposit on a CPU, with a particle in each lane.
#pragma once

#include "kernels/particles/deposit/page_deposit.hpp"
#include "kernels/particles/push/tile_pass.hpp"

namespace tuisku {

/// What one bin's pages have in common.
struct PagesInTile {
  TileFrame frame;
  const Record* field;
  Species species;
  Real3 h, inverse_h;
  bool near;                     ///< to a surface
  double depth;                  ///< how far the species must then keep from it
  Vec* sums;                     ///< null if the pass does not deposit
  const MagneticTile* magnetic;  ///< null unless the motion turns in it
};

/// A species' part in the collisions with gases. It has loops of its own, since the kick's has no registers to spare.
template <class Collisions>
struct Candidates {
  Collisions null_collisions;
  PageMask picked = 0;  ///< in the last page
  Lanes gained{};       ///< the rise of v²

  /// After a page's kick, which has raised v² by `rise`. squares(i) is the new v² of the particles from i on.
  template <class Squares>
  [[gnu::always_inline]] PageMask pick([[maybe_unused]] const Page& page, [[maybe_unused]] int size,
                                       [[maybe_unused]] Lanes rise, [[maybe_unused]] Squares squares) {
    if constexpr (std::is_same_v<Collisions, NullCollisions>) {
      const NullCollisions own = null_collisions;
      alignas(64) std::uint32_t hashes[Page::size];
      own.hash.fill(page.x, size, hashes);
      LaneMask bits{}, bit = lane_bits();
      for (int i = 0; i < size; i += lanes, bit <<= lanes) {
        Simd<std::uint32_t, sizeof(IntLanes)> drawn;
        std::memcpy(&drawn, hashes + i, sizeof drawn);
        bits |= own.picks(to_lanes(IntLanes(drawn >> 1)), squares(i)) & bit;
      }
      gained += rise;
      picked = lane_sum(bits);
    }
    return picked;
  }
};

/// `Accumulator` is a Deposit.
template <class Accumulator, class Motion, bool Turns = false>
class SpacePages {
 public:
  using Sum = Accumulator;

  SpacePages(const Motion& motion, const PagesInTile& tile)
      : tile_(tile), motion_(motion), deposit_(tile.species, tile.sums) {}

  /// Moves and deposits the first `size` particles of a page, and returns those that stay in the tile and clear of its
  /// surfaces, and are no candidates for a collision. The others keep their old position. It asks for the page that
  /// comes next.
  template <class Collisions>
  [[gnu::always_inline]] PageMask move(Page& page, int size, const Page& upcoming, Candidates<Collisions>& candidates) {
    constexpr bool has_gas = std::is_same_v<Collisions, NullCollisions>;
    const TileFrame frame = tile_.frame;
    const bool deposits = tile_.sums != nullptr, near = tile_.near;
    for (int i = size; i % lanes != 0; ++i) page.set(i, {frame.corner, {}});
    const PageMask present = first_particles(size);

    // Two loops, so that a cell's number is long since stored when it is read back as an index.
    alignas(64) double place[3][Page::size];
    alignas(64) int cells[Page::size];
    for (int i = 0; i < size; i += lanes) store_triple(place, i, locate(frame, load_triple(page.x, i), cells + i));
    [[maybe_unused]] alignas(64) double magnetic[3][Page::size];
    if constexpr (Turns) tile_.magnetic->interpolate(cells, place, size, magnetic);

    const auto squares = [&](int i) {
      return only(LanesOf(present >> i).next(), dot(load_triple(page.v, i), load_triple(page.v, i)));
    };
    Lanes rise{}, work = work_;
    for (int i = 0; has_gas && i < size; i += lanes) rise -= squares(i);
    LaneMask staying{}, unsafe{}, bit = lane_bits();
    LanesOf counted(present);
    const Motion motion = motion_;
    const Record* const field = tile_.field;
    for (int i = 0; i < size; i += lanes) {
      for (int line = 0; !deposits && line < ceil_div(6 * lanes, 8); ++line)
        prefetch(reinterpret_cast<const char*>(&upcoming) + i * sizeof(Particle) + std::size_t{64} * line);
      Lanes coefficients[8];
      gather_records(field, cells + i, coefficients);
      const Triple<Lanes> p = load_triple(place, i);
      Move<Lanes> move;
      if constexpr (Turns)
        move = motion(load_triple(page.v, i), cell_gradient(coefficients, p), load_triple(magnetic, i));
      else
        move = motion(load_triple(page.v, i), cell_gradient(coefficients, p));
      store_triple(page.v, i, move.v);
      store_triple(distances_, i, move.distance);
      work += only(counted.next(), move.work);
      if (near) unsafe |= ~is_within(move.distance, tile_.h, coefficients[0] - tile_.depth) & (lane_bits() << i);
    }
    work_ = work;
    for (int i = 0; has_gas && i < size; i += lanes) rise += squares(i);
    LanesOf safe(present & ~lane_sum(unsafe) & ~candidates.pick(page, size, rise, squares));

    for (int i = 0; i < size; i += lanes, bit <<= lanes) {
      const Triple<Lanes> from = load_triple(page.x, i), to = from + load_triple(distances_, i);
      const LaneMask stays = frame.holds(to) & safe.next();
      const Triple<Lanes> x{stays ? to[0] : from[0], stays ? to[1] : from[1], stays ? to[2] : from[2]};
      store_triple(page.x, i, x);
      staying |= stays & bit;
      if (deposits) deposit_.prepare(frame, i, x, load_triple(page.v, i), stays);
    }
    const PageMask stayers = lane_sum(staying);
    if (deposits || size < Page::size) deposit_.flush(deposits ? stayers : 0, upcoming);
    return stayers;
  }

  /// Of a particle in the last page, in cells.
  [[nodiscard]] Real3 distance(const Page& /*page*/, int i) const {
    return {distances_[0][i], distances_[1][i], distances_[2][i]};
  }
  /// Σ of the moves' `work`.
  [[nodiscard]] double work() const { return lane_sum(work_); }
  /// After the last page. Returns Σ v² over the particles deposited.
  double finish(int /*cells*/) const { return deposit_.speed_squared(); }

 private:
  PagesInTile tile_;
  Motion motion_;
  PageDeposit<Sum> deposit_;
  Lanes work_{};
  alignas(64) double distances_[3][Page::size];
};

}  // namespace tuisku
