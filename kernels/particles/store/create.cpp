#include "kernels/particles/store/create.hpp"

#include "kernels/particles/cell_field.hpp"
#include "kernels/particles/scan.hpp"
#include "kernels/particles/store/queued_movers.hpp"
#include "kernels/particles/surfaces/solids.hpp"
#include "physics/far_inflow.hpp"

namespace tuisku {
namespace {

KOKKOS_INLINE_FUNCTION Random stream_of(const Inlet& inlet, std::int64_t step) {
  return inlet.population.random.branch(1 + inlet.wall).branch(step);
}

KOKKOS_INLINE_FUNCTION const Inlet& inlet_of(Pointer<const Inlet> all, int slot) {
  int own = 0;
  while (slot >= all[own].end_slot) ++own;
  return all[own];
}

struct Entries {
  Scene scene;
  Array<int> solid;
  Bookkeeper books;
  NewSlots slots;
  Pointer<double> times;
  FollowList list;

  /// Puts an inlet's n-th particle on its wall, if it comes.
  KOKKOS_FORCEINLINE_FUNCTION void place(const Inlet& inlet, const Random& stream, int n) const {
    const int slot = inlet.first_slot + n;
    const Mesh& mesh = scene.mesh;
    const Int3 cell = inlet.faces[n / inlet.most];
    Random random = stream.branch(ravel(cell, mesh.cells)).branch(n % inlet.most);
    slots.routes[slot] = Route::empty();
    if (double(n % inlet.most) + random.uniform() >= inlet.mean * inlet.factor(n / inlet.most))
      return;  // the last of a face comes by chance
    const double scale = entering_scale(inlet.population, inlet.wall, random);
    if (scale == 0) return;
    enter(inlet, slot, entering_particle(inlet.population, scale, mesh, inlet.wall, cell, random), random);
  }

  /// Books a particle that is on its wall, and fills its empty slot.
  KOKKOS_FORCEINLINE_FUNCTION void enter(const Inlet& inlet, int slot, const Particle& particle, Random& random) const {
    Real3 just_inside = particle.x;
    TUISKU_UNROLL
    for (int a = 0; a < 3; ++a) just_inside[a] += a == inlet.wall / 2 ? 1e-4 * inward(inlet.wall) : 0;
    if (inside_any(scene, solid, just_inside)) return;
    books.count(inlet.species, books.ledger.entered());
    books.charge(into_box(particle.x, scene.mesh.cells), inlet.species, 1);
    slots.particles[slot] = particle;
    times[slot] = random.uniform();
    slots.routes[slot] = Router::to_follow(inlet.species);
    list.add(slot);
  }
};

Entries make_entries(const Scene& scene, const Array<int>& solid, const Bookkeeper& books, int count,
                     MoverBuffer& movers) {
  const NewSlots slots = fill_slots(movers, count);
  movers.entries = count;
  reserve(movers.entry_times, count);
  return {scene, solid, books, slots, pointer(movers.entry_times), follow_list(movers, Count::to_follow)};
}

/// The far walls' faces, numbered as the inlets' slots are.
struct FarFaces {
  Pointer<const Inlet> inlets;
  int count;
  Real3 centre;
  Pointer<const double> potential;
  std::int64_t step;

  FarFaces(const FarInlets& far, std::int64_t step)
      : inlets(pointer(far.inlets.on_device)),
        count(far.inlets.slots),
        centre(far.centre),
        potential(pointer(far.potential)),
        step(step) {}

  /// Calls act(inlet, face, middle), with the face's middle in cells.
  template <class Act>
  KOKKOS_FORCEINLINE_FUNCTION void with_face(int n, const Mesh& mesh, const Bookkeeper& books, Act act) const {
    const Inlet& inlet = inlet_of(inlets, n);
    const Int3 cell = inlet.faces[n - inlet.first_slot];
    const int a = inlet.wall / 2;
    const Real3 normal = inward(inlet.wall) * Real3{double(a == 0), double(a == 1), double(a == 2)};
    const Real3 p = Real3{0.5, 0.5, 0.5} - 0.5 * normal, middle = to_real(cell) + p;
    const Species& kind = books.species[inlet.species];
    const double volts = cell_potential(coefficients_in(potential, books.layout, cell).data(), p);
    act(inlet,
        FarFace{inlet.population, normal, unit(middle * mesh.h - centre), -kind.charge / kind.mass * volts,
                inlet.factor(n - inlet.first_slot) * inlet.population.share * inlet.population.per_cell /
                    std::abs(dot(mesh.h, normal)),
                std::floor(double(INT_MAX) / count), stream_of(inlet, step).branch(ravel(cell, mesh.cells))},
        middle);
  }
};

}  // namespace

void load(const Router& router, const Scene& scene, const Array<int>& solid, int species, const Population& population,
          int first_tile, int end_tile, MoverBuffer& movers) {
  const Tiling tiling = router.tiling;
  const std::int64_t per_tile = std::int64_t{tiling.cells_per_tile()} * population.per_cell;
  const std::int64_t count = (end_tile - first_tile) * per_tile;
  const NewSlots slots = fill_slots(movers, count);
  launch(
      "tuisku::particles::load", Range(0, count), KOKKOS_LAMBDA(std::int64_t n) {
        const Box box = tiling.box(first_tile + int(n / per_tile));
        // Cells take turns, so that neighbours in a page do not wait on each other's additions to one cell's sums.
        const Int3 cell = tiling.cell(box, int(n % tiling.cells_per_tile()));
        slots.routes[n] = Route::empty();
        if (!box.contains(cell)) return;
        const Mesh& mesh = scene.mesh;
        Particle particle = loaded_particle(population, mesh, cell, int(n % per_tile / tiling.cells_per_tile()));
        particle.x = into_box(particle.x, mesh.cells);
        if (inside_any(scene, solid, particle.x)) return;
        slots.particles[n] = particle;
        slots.routes[n] = router.to_bin(particle.x, species);
      });
}

void load_counted(const Router& router, const Scene& scene, const Array<int>& solid, int species,
                  const Population& population, const Array<std::int64_t>& before, std::int64_t first, std::int64_t end,
                  MoverBuffer& movers) {
  const NewSlots slots = fill_slots(movers, end - first);
  launch(
      "tuisku::particles::load", Range(first, end), KOKKOS_LAMBDA(std::int64_t n) {
        const int cell = last_not_above(double(n), int(before.size()), [&](int k) { return double(before(k)); });
        Population own = population;
        own.per_cell = int(before(cell + 1) - before(cell));
        Particle particle = loaded_particle(own, scene.mesh, router.tiling.cells[cell], int(n - before(cell)));
        particle.x = into_box(particle.x, scene.mesh.cells);
        slots.particles[n - first] = particle;
        slots.routes[n - first] =
            inside_any(scene, solid, particle.x) ? Route::empty() : router.to_bin(particle.x, species);
      });
}

void Inlets::add(const Block& block, int species, const Population& population, int wall,
                 const std::function<double(const Real3&)>& profile) {
  const int axis = wall / 2, layer = wall == low_wall(axis) ? 0 : block.mesh.cells[axis] - 1;
  Box faces = block.cells;
  faces.low[axis] = std::max(faces.low[axis], layer);
  faces.high[axis] = std::min(faces.high[axis], layer + 1);
  const bool moves = population.thermal_speed != Real3{} || population.drift != Real3{};
  const double mean =
      block.mesh.far(wall) ? double(population.per_cell > 0 && moves) : trials_per_face(population, block.mesh, wall);
  std::vector<double> factors;
  if (profile)
    for_each_index(faces, [&](const Int3& cell) {
      Real3 middle = to_real(cell) + Real3{0.5, 0.5, 0.5};
      middle[axis] -= inward(wall) / 2;
      factors.push_back(profile(middle));
    });
  const double most = std::ceil(factors.empty() || block.mesh.far(wall)
                                    ? mean
                                    : mean * *std::max_element(factors.begin(), factors.end())),
               more = double(faces.size()) * most;
  if (more == 0) return;
  require_countable(slots + more);
  list.push_back({species, population, wall, faces, mean, int(most), slots, slots + int(more)});
  if (profile) list.back().profile = pointer(profiles.emplace_back(to_device("tuisku::particles::inlets", factors)));
  slots += int(more);
}

void inject(const Scene& scene, const Array<int>& solid, const Bookkeeper& books, const Inlets& inlets,
            std::int64_t step, MoverBuffer& movers) {
  constexpr const char* label = "tuisku::particles::inject";
  const Entries entries = make_entries(scene, solid, books, inlets.slots, movers);
#if TUISKU_CPU_VARIANT
  constexpr int run = 512;
  for (const Inlet& inlet : inlets.list) {
    const int count = inlet.end_slot - inlet.first_slot;
    const Random stream = stream_of(inlet, step);
    for_each_piece(label, ceil_div(count, run), [&](int piece) {
      for (int n = piece * run; n < std::min(count, (piece + 1) * run); ++n) entries.place(inlet, stream, n);
    });
  }
#else
  const Pointer<const Inlet> all = pointer(inlets.on_device);
  for_each_piece(
      label, inlets.slots, KOKKOS_LAMBDA(int slot) {
        const Inlet& inlet = inlet_of(all, slot);
        entries.place(inlet, stream_of(inlet, step), slot - inlet.first_slot);
      });
#endif
}

int count_far_entries(const Mesh& mesh, const Bookkeeper& books, const FarInlets& far, std::int64_t step) {
  const FarFaces faces(far, step);
  reserve(far.counts.counts, faces.count);
  reserve(far.counts.first, faces.count + 1);
  const Pointer<int> counts = pointer(far.counts.counts);
  for_each_piece(
      "tuisku::particles::inject::count", faces.count, KOKKOS_LAMBDA(int n) {
        faces.with_face(n, mesh, books,
                        [&](const Inlet&, const FarFace& face, const Real3&) { counts[n] = face.count(); });
      });
  return offsets(
      "tuisku::particles::inject::offsets", faces.count, far.counts.first, KOKKOS_LAMBDA(int n) { return counts[n]; });
}

void inject_far(const Scene& scene, const Array<int>& solid, const Bookkeeper& books, const FarInlets& far,
                std::int64_t step, int count, MoverBuffer& movers) {
  const FarFaces faces(far, step);
  const Entries entries = make_entries(scene, solid, books, count, movers);
  const Pointer<const int> first = pointer(far.counts.first);
  for_each_piece(
      "tuisku::particles::inject::far", faces.count, KOKKOS_LAMBDA(int n) {
        // The compiler may round the count's formulas otherwise here, so the slots are held to what was counted.
        int slot = first[n];
        const int end = first[n + 1];
        if (slot == end) return;
        for (int k = slot; k < end; ++k) entries.slots.routes[k] = Route::empty();
        faces.with_face(n, entries.scene.mesh, entries.books,
                        [&](const Inlet& inlet, const FarFace& face, const Real3& middle) {
                          face.for_each([&](const Real3& v, Random& random) {
                            Real3 x = middle;
                            TUISKU_UNROLL
                            for (int a = 0; a < 3; ++a) x[a] += a == inlet.wall / 2 ? 0 : random.uniform() - 0.5;
                            if (slot < end) entries.enter(inlet, slot++, {x, v}, random);
                          });
                        });
      });
}

}  // namespace tuisku
