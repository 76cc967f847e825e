#include "kernels/particles/store/movers.hpp"

#include <stdexcept>

#include "kernels/particles/scan.hpp"
#include "kernels/particles/store/book_tasks.hpp"

namespace tuisku {
namespace {

/// A way to sort has `count` buckets for the movers from `first_slot` on, and gives a negative number for one that
/// is in none.
struct ByDirection {
  int first_slot, count;
  Pointer<const Route> routes;
  Pointer<const Particle> particles;
  Router router;

  KOKKOS_FORCEINLINE_FUNCTION int operator()(int slot) const {
    const Route route = routes[slot];
    if (route.code >= router.first_remote_code()) return (route.code - router.first_remote_code()) / router.species;
    if (!route.is_absorbed()) return -1;
    const Int3 cell = cell_of(particles[slot].x);
    return router.tiling.cells.contains(cell) ? -1 : router.direction(cell);
  }
};

/// Calls visit(slot, counter) for each mover in the buckets. On a host each thread has a run of movers and
/// counters of its own; on a GPU all share one set.
template <class Buckets, class Visit>
void for_each_mover(const char* label, const MoverBuffer& movers, const Buckets& buckets, Visit visit) {
  const Pointer<int> tally = pointer(movers.tally);
  const std::int64_t moved = movers.size - buckets.first_slot, threads = thread_count();
  const std::int64_t length = device_is_host ? ceil_div(moved, threads) : 1;
  launch(
      label, Range(0, device_is_host ? threads : moved), KOKKOS_LAMBDA(std::int64_t run) {
        const Buckets local = buckets;
        const Pointer<int> counters = tally + (device_is_host ? run * local.count : 0);
        const int end = local.first_slot + int(std::min(moved, (run + 1) * length));
        for (int slot = local.first_slot + int(std::min(moved, run * length)); slot < end; ++slot) {
          const int bucket = local(slot);
          if (bucket >= 0) visit(slot, accumulate(counters[bucket], 1));
        }
      });
}

template <class Buckets>
void sort_movers(MoverBuffer& movers, const Buckets& buckets) {
  const int sets = device_is_host ? thread_count() : 1, count = buckets.count;
  reserve(movers.first, count + 1);
  reserve(movers.tally, std::size_t(sets) * count);
  const Array<int> tally = slice(movers.tally, 0, std::size_t(sets) * count), first = movers.first;
  set_zero(tally);
  for_each_mover("tuisku::movers::count", movers, buckets, KOKKOS_LAMBDA(int, int){});
  offsets(
      "tuisku::movers::offsets", count, first, KOKKOS_LAMBDA(int bucket) {
        int moved = 0;
        for (int set = 0; set < sets; ++set) moved += tally(set * count + bucket);
        return moved;
      });
  launch(
      "tuisku::movers::cursors", Range(0, count), KOKKOS_LAMBDA(int bucket) {
        int cursor = first(bucket);
        for (int set = 0; set < sets; ++set) {
          const int moved = tally(set * count + bucket);
          tally(set * count + bucket) = cursor;
          cursor += moved;
        }
      });
  const Pointer<int> order = pointer(movers.order);
  for_each_mover(
      "tuisku::movers::place", movers, buckets, KOKKOS_LAMBDA(int slot, int place) { order[place] = slot; });
}

void allocate_slots(MoverBuffer& movers, std::int64_t slots) {
  flush_batch();
  movers.particles = {};
  movers.routes = {};
  movers.order = {};
  movers.particles = allocate<Particle>("tuisku::movers::particles", slots);
  movers.routes = allocate<Route>("tuisku::movers::routes", slots);
  movers.order = allocate<int>("tuisku::movers::order", slots);
}

}  // namespace

MoverBuffer make_mover_buffer(int slots) {
  MoverBuffer movers;
  movers.planned = slots;
  allocate_slots(movers, slots);
  movers.first = allocate<int>("tuisku::movers::first", 0);
  movers.tally = allocate<int>("tuisku::movers::tally", 0);
  movers.counts = zeros<std::int64_t>("tuisku::movers::counts", Count::all);
  movers.taken_counts = {"tuisku::movers::counts", Count::all};
  movers.entry_times = allocate<double>("tuisku::movers::entry_times", 0);
  return movers;
}

void require_countable(double slots) {
  if (slots > INT_MAX)
    throw std::length_error("more than 2^31 particles change tiles on one rank in one step; use more ranks");
}

void reserve_slots(MoverBuffer& movers, std::int64_t count) {
  require_countable(double(movers.size + count));
  reserve(movers.particles, movers.size + count, movers.size);
  reserve(movers.routes, movers.size + count, movers.size);
  reserve(movers.order, movers.size + count);
}

int add_slots(MoverBuffer& movers, std::int64_t count) {
  reserve_slots(movers, count);
  movers.fullest = std::max(movers.fullest, movers.size + int(count));
  return std::exchange(movers.size, movers.size + int(count));
}

void queue_counts(const MoverBuffer& movers) {
  if (device_is_host) return;
  submit("tuisku::movers::take_counts", TakeCounts{{Count::all}, movers.counts.data(), movers.taken_counts.outlet()});
}

bool count_movers(MoverBuffer& movers) {
  if (device_is_host) return true;
  const std::vector<std::int64_t> counts = movers.taken_counts.read();
  movers.size += int(counts[Count::left] + counts[Count::born]);
  movers.leavers += int(counts[Count::left]);
  movers.is_counted = true;
  const std::int64_t unmoved = counts[Count::refused_to_leavers], unborn = counts[Count::refused_to_newborn];
  if (unmoved + unborn == 0) return true;
  // Most particles stay in their tiles. Should a quarter be too little, the room at least doubles with each try.
  if (unmoved > 0) reserve_slots(movers, 2 * std::int64_t{movers.room()} + unmoved / 4 + 1);
  reserve_slots(movers, unborn);
  movers.most_born = int(
      std::max<std::int64_t>(movers.most_born, std::min<std::int64_t>(2 * (counts[Count::born] + unborn), INT_MAX)));
  movers.fullest = std::max(movers.fullest, movers.size + movers.room());
  return false;
}

void empty(MoverBuffer& movers) {
  constexpr int period = 64;
  movers.fullest = std::max(movers.fullest, movers.size);
  movers.size = movers.leavers = movers.entries = 0;
  if (++movers.emptied < period) return;
  const std::int64_t enough = std::int64_t{movers.planned} + movers.fullest;
  if (std::int64_t(movers.routes.size()) > enough + movers.fullest) allocate_slots(movers, enough);
  movers.emptied = movers.fullest = 0;
}

#if TUISKU_CPU_VARIANT
void sort_by_bin(MoverBuffer& movers, int bins) {
  struct ByBin {
    int first_slot, count;
    Pointer<const Route> routes;

    int operator()(int slot) const { return routes[slot].code < count ? routes[slot].code : -1; }
  };
  sort_movers(movers, ByBin{0, bins, pointer(movers.routes)});
}
#endif

void sort_by_direction(MoverBuffer& movers, int first_slot, const Router& router) {
  sort_movers(movers,
              ByDirection{first_slot, Router::directions, pointer(movers.routes), pointer(movers.particles), router});
}

void pack(const MoverBuffer& movers, int count, const Array<PackedMover>& packed) {
  const Pointer<const int> order = pointer(movers.order);
  const Pointer<const Particle> particles = pointer(movers.particles);
  const Pointer<Route> routes = pointer(movers.routes);
  launch(
      "tuisku::movers::pack", Range(0, count), KOKKOS_LAMBDA(std::int64_t n) {
        const int slot = order[n];
        packed(n) = {particles[slot], routes[slot]};
        routes[slot] = Route::empty();
      });
}

void unpack(const Array<PackedMover>& packed, int count, const Router& router, MoverBuffer& movers) {
  const NewSlots slots = fill_slots(movers, count);
  launch(
      "tuisku::movers::unpack", Range(0, count), KOKKOS_LAMBDA(std::int64_t n) {
        const PackedMover& arrival = packed(n);
        slots.particles[n] = arrival.particle;
        slots.routes[n] = router.onward(arrival.route, arrival.particle.x);
      });
}

}  // namespace tuisku
