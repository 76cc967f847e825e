#include "kernels/dense/symv.hpp"

#include "kernels/dense/symv_team.hpp"
#if TUISKU_CPU_VARIANT
#include "kernels/dense/symv_cpu.hpp"
#endif

namespace tuisku {
namespace {

/// Calls visit(block, i) for each entry of some blocks. A host does the few that a vector has on one thread, sooner
/// than it could wake the others.
template <class Visit>
void for_each_entry(const char* label, std::size_t blocks, Visit visit) {
  if (device_is_host) {
    for (int block = 0; block < int(blocks); ++block)
      for (int i = 0; i < tile_order; ++i) visit(block, i);
  } else {
    Kokkos::parallel_for(
        label, Range(0, blocks * tile_order),
        KOKKOS_LAMBDA(std::int64_t n) { visit(int(n / tile_order), int(n % tile_order)); });
  }
}

template <class Real>
void join(const SymvPlan<Real>& plan, Real* y) {
  const int *targets = plan.join.targets.data(), *first = plan.join.first.data(), *slots = plan.join.slots.data();
  const Real* partial = plan.partial.data();
  for_each_entry(
      "tuisku::symv::join", plan.join.targets.size(), KOKKOS_LAMBDA(int n, int i) {
        Real total = 0;
        for (int k = first[n]; k < first[n + 1]; ++k) total += partial[std::int64_t{slots[k]} * tile_order + i];
        y[targets[n] * tile_order + i] += total;
      });
}

template <class Stored, int Lanes>
auto team_kernel(bool reproducible, int columns) {
  if (reproducible) return symv_team<Stored, Lanes, 16, true>;
  if (columns <= 8) return symv_team<Stored, Lanes, 8, false>;
  return columns == 16 ? symv_team<Stored, Lanes, 16, false> : symv_team<Stored, Lanes, 32, false>;
}

#if TUISKU_CPU_VARIANT
template <class Stored>
auto cpu_kernel(int columns) {
  return columns == 4 ? symv_cpu<Stored, 4> : (columns == 8 ? symv_cpu<Stored, 8> : symv_cpu<Stored, 16>);
}
#endif

}  // namespace

template <class Real>
SymvPlan<Real> plan_symv(const std::vector<TileIndex>& index, int first_column, int end_column,
                         const SymvVectors<Real>& vectors, SymvMode mode) {
  std::vector<int> tiles, targets;
  for (int n = 0; n < int(index.size()); ++n)
    if (index[n].column >= first_column && index[n].column < end_column) tiles.push_back(n);
  if (mode.variant != SymvVariant::cpu)
    std::stable_sort(tiles.begin(), tiles.end(), [&](int a, int b) { return index[a].column < index[b].column; });
  for (const int n : tiles)
    targets.insert(targets.end(), {index[n].local_row, vectors.row_blocks + index[n].local_column});

  std::size_t partial = mode.reproducible ? targets.size() * tile_order : 0;
  if (mode.variant == SymvVariant::cpu) partial = (thread_count() - 1) * vectors.y.size();
  return {mode, to_device("tuisku::symv::tiles", tiles), zeros<Real>("tuisku::symv::partial", partial),
          plan_sum(targets)};
}

template <class Stored, class Real>
void symv(const MatrixTiles<Stored>& tiles, const SymvPlan<Real>& plan, const SymvVectors<Real>& vectors,
          [[maybe_unused]] const std::function<void()>& now_and_then) {
  if (plan.tiles.size() == 0) return;
  const TunedParameters parameters(symv_tunable(precision_of<Stored>),
                                   std::int64_t(tiles.values.size() * sizeof(Stored)));
  const int columns = parameters[knob::columns], reach = parameters[knob::reach];
  const SymvMode mode = plan.mode;
#if TUISKU_CPU_VARIANT
  if (mode.variant == SymvVariant::cpu) return cpu_kernel<Stored>(columns)(tiles, plan, vectors, reach, now_and_then);
#endif
  const auto kernel = mode.variant == SymvVariant::wavefront ? team_kernel<Stored, 64>(mode.reproducible, columns)
                                                             : team_kernel<Stored, 32>(mode.reproducible, columns);
  kernel(tiles, plan, vectors, reach);
  if (mode.reproducible) join(plan, vectors.y.data());
}

template <class Real>
void spread(const Array<double>& owned, const Array<int>& owned_block, const SymvVectors<Real>& vectors) {
  const double* from = owned.data();
  const int *place = owned_block.data(), size = int(owned.size());
  Real *x = vectors.x.data(), *y = vectors.y.data();
  for_each_entry(
      "tuisku::symv::spread", owned_block.size(), KOKKOS_LAMBDA(int block, int i) {
        const int source = place[block] * tile_order + i;
        x[block * tile_order + i] = source >= 0 && source < size ? Real(from[source]) : 0;
        y[block * tile_order + i] = 0;
      });
}

template <class Real>
void collect(const SymvVectors<Real>& vectors, const Array<int>& places, const Array<double>& owned) {
  const Real* y = vectors.y.data();
  const int *place = places.data(), size = int(owned.size());
  double* to = owned.data();
  for_each_entry(
      "tuisku::symv::collect", places.size() / 2, KOKKOS_LAMBDA(int block, int i) {
        if (block * tile_order + i < size)
          to[block * tile_order + i] =
              double(y[place[2 * block] * tile_order + i]) + y[place[2 * block + 1] * tile_order + i];
      });
}

template SymvPlan<float> plan_symv(const std::vector<TileIndex>&, int, int, const SymvVectors<float>&, SymvMode);
template SymvPlan<double> plan_symv(const std::vector<TileIndex>&, int, int, const SymvVectors<double>&, SymvMode);
template void symv(const MatrixTiles<Bfloat16>&, const SymvPlan<float>&, const SymvVectors<float>&,
                   const std::function<void()>&);
template void symv(const MatrixTiles<float>&, const SymvPlan<float>&, const SymvVectors<float>&,
                   const std::function<void()>&);
template void symv(const MatrixTiles<double>&, const SymvPlan<double>&, const SymvVectors<double>&,
                   const std::function<void()>&);
template void spread(const Array<double>&, const Array<int>&, const SymvVectors<float>&);
template void spread(const Array<double>&, const Array<int>&, const SymvVectors<double>&);
template void collect(const SymvVectors<float>&, const Array<int>&, const Array<double>&);
template void collect(const SymvVectors<double>&, const Array<int>&, const Array<double>&);

}  // namespace tuisku
