// The deposit's variant for a CPU, a page at a time. Places and currents are worked out with a particle in each lane,
// then turned, so that each particle adds whole vectors to its cell's sums and no two lanes can meet in a cell.
#pragma once

#include "kernels/particles/lanes.hpp"
#include "kernels/particles/store/tile_frame.hpp"
#include "physics/moments.hpp"

namespace tuisku {

/// A set of a page's particles.
using PageMask = std::uint64_t;
static_assert(Page::size == 64);

constexpr PageMask first_particles(int count) {
  return count >= Page::size ? ~PageMask{0} : (PageMask{1} << count) - 1;
}

/// A set's members, vector by vector.
class LanesOf {
 public:
  explicit LanesOf(PageMask set) : left_(LaneMask{} + std::int64_t(set)) {}

  [[gnu::always_inline]] LaneMask next() {
    const LaneMask members = (left_ & lane_bits()) == lane_bits();
    left_ = LaneMask(Simd<std::uint64_t>(left_) >> lanes);
    return members;
  }

 private:
  LaneMask left_;
};

/// Zero in the other lanes.
[[gnu::always_inline]] inline Lanes only(LaneMask which, Lanes values) { return Lanes(LaneMask(values) & which); }

[[gnu::always_inline]] inline Triple<Lanes> load_triple(const double (&values)[3][Page::size], int first) {
  return {load(values[0] + first), load(values[1] + first), load(values[2] + first)};
}
[[gnu::always_inline]] inline void store_triple(double (&values)[3][Page::size], int first,
                                                const Triple<Lanes>& triple) {
  TUISKU_UNROLL
  for (int a = 0; a < 3; ++a) store(values[a] + first, triple[a]);
}

/// Writes the numbers of the cells, and returns the places in them. Lanes outside the tile get some cell of it.
[[gnu::always_inline]] inline Triple<Lanes> locate(const TileFrame& frame, const Triple<Lanes>& x, int* cells) {
  const Triple<Lanes> cell{whole_part(x[0]), whole_part(x[1]), whole_part(x[2])};
  const Real3 strides = to_real({1, 1 << frame.shift[1], 1 << frame.shift[2]});
  const Lanes number = (cell[0] - dot(strides, frame.corner)) + strides[1] * cell[1] + strides[2] * cell[2];
  store(cells, __builtin_convertvector(number, IntLanes) & (Tiling::most_cells - 1));
  return x - cell;
}

template <class Sum>
class PageDeposit {
 public:
  PageDeposit(const Species& species, Vec* sums) : deposit_(species), sums_(sums) {}

  /// Prepares the particles from `first` on. Only those `counted` will be deposited.
  [[gnu::always_inline]] void prepare(const TileFrame& frame, int first, const Triple<Lanes>& x, const Triple<Lanes>& v,
                                      LaneMask counted) {
    const Triple<Lanes> p = locate(frame, x, cells_ + first), current = deposit_.current(v);
    Lanes fields[8]{p[0], p[1], p[2], Lanes{} + 1, current[0], current[1], current[2], Lanes{}};
    store_records(fields, records_ + first);
    speed_squared_ += only(counted, dot(v, v));
  }

  /// Deposits prepared particles. This loop waits on no memory, so it asks for the page that comes next, evenly.
  [[gnu::always_inline]] void flush(PageMask which, const Page& upcoming) const {
    const Sum deposit = deposit_;
    Vec* const sums = sums_;
    const char* wanted = reinterpret_cast<const char*>(&upcoming);
    for (; which != 0; which &= which - 1, wanted += prefetch_step) {
      prefetch(wanted);
      const int i = __builtin_ctzll(which);
      Vec place, current;
      std::memcpy(&place, records_[i].value, sizeof place);
      std::memcpy(&current, records_[i].value + 4, sizeof current);
      Vec* const cell = sums + cells_[i] * Sum::slots;
      deposit(place, current, [=](int slot, Vec value) { cell[slot] += value; });
    }
    for (; wanted < reinterpret_cast<const char*>(&upcoming + 1); wanted += 64) prefetch(wanted);
  }

  /// Σ v² over the particles counted.
  [[nodiscard]] double speed_squared() const { return lane_sum(speed_squared_); }

 private:
  static constexpr int prefetch_step = 56;  // covers a page in the loop if six in seven stay

  Sum deposit_;
  Vec* sums_;
  Lanes speed_squared_{};
  Record records_[Page::size];
  int cells_[Page::size];
};

/// Deposits a bin's particles from `begin` on, and returns their kinetic energy.
template <class Sum>
double deposit_pages(const Store& store, int bin, int begin, const TileFrame frame, const Species& species, Vec* sums) {
  PageDeposit<Sum> deposit(species, sums);
  const int total = store.count(bin), pages = ceil_div(total, int{Page::size});
  const int all_pages = store.first_page(store.bins()) - store.first_page(bin);
  for (int n = begin / Page::size; n < pages; ++n) {
    const Page& page = store.page(bin, n);
    const int from = std::max(0, begin - n * Page::size), to = std::min(total - n * Page::size, int{Page::size});
    const PageMask which = first_particles(to) & ~first_particles(from);
    LanesOf counted(which >> from / lanes * lanes);
    for (int i = from / lanes * lanes; i < to; i += lanes)
      deposit.prepare(frame, i, load_triple(page.x, i), load_triple(page.v, i), counted.next());
    // After a whole bin comes the next one's first page.
    const int next = begin == 0 ? std::min(n + 1, all_pages - 1) : std::min(n + 1, pages - 1);
    deposit.flush(which, store.page(bin, next));
  }
  return species.mass / 2 * deposit.speed_squared();
}

}  // namespace tuisku
