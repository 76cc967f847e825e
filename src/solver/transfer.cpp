#include "src/solver/transfer.hpp"

namespace tuisku {
namespace {

struct Weight {
  int fine, coarse;
  double value;
};

/// Linear interpolation along one axis to the fine nodes low ≤ i < high, with indices unwrapped.
std::vector<Weight> node_weights(const Mesh& fine, const Mesh& coarse, int axis, int low, int high) {
  const std::int64_t n = fine.cells[axis], m = coarse.cells[axis];
  std::vector<Weight> weights;
  for (int i = low; i < high; ++i) {
    if (!fine.periodic(axis) && (i < 0 || i > n)) continue;
    const int below = coarse.flat(axis) ? 0 : int(floor_div(i * m, n));
    const double past = coarse.flat(axis) ? 0 : double(i * m - below * n) / double(n);
    weights.push_back({i, below, 1 - past});
    if (past > 0) weights.push_back({i, below + 1, past});
  }
  return weights;
}

/// The share of each coarse cell that the fine cells low ≤ i < high cover.
std::vector<Weight> cell_weights(const Mesh& fine, const Mesh& coarse, int axis, int low, int high) {
  const std::int64_t n = fine.cells[axis], m = coarse.cells[axis];
  std::vector<Weight> weights;
  for (int i = low; i < high; ++i)
    for (std::int64_t c = i * m / n; c * n < (i + 1) * m; ++c)
      weights.push_back({i, int(c), double(std::min((i + 1) * m, (c + 1) * n) - std::max(i * m, c * n)) / double(n)});
  return weights;
}

/// For a coarse window that holds a periodic axis whole, and so has only one layer of copies.
std::vector<Weight> wrapped(std::vector<Weight> weights, int period) {
  int fine = weights.empty() ? 0 : weights[0].fine - 1, shift = 0;
  for (Weight& w : weights) {
    if (std::exchange(fine, w.fine) != w.fine) shift = wrap(w.coarse, period) - w.coarse;
    w.coarse += shift;
  }
  return weights;
}

/// The weights as a banded matrix along one axis of the box `from`, to the same axis of `to`.
Resampling banded(const std::vector<Weight>& weights, int Weight::*row, int Weight::*column, const Box& from,
                  const Box& to, int axis) {
  const int inputs = from.extent()[axis], outputs = to.extent()[axis];
  const auto place = [&](const Weight& w) { return std::pair(w.*row - to.low[axis], w.*column - from.low[axis]); };
  std::vector<int> first(outputs, inputs);
  for (const Weight& w : weights) first[place(w).first] = std::min(first[place(w).first], place(w).second);
  int taps = 1;
  for (const Weight& w : weights) taps = std::max(taps, place(w).second - first[place(w).first] + 1);
  for (int& start : first) start = std::min(start, inputs - taps);
  std::vector<float> values(std::size_t(outputs) * taps);
  for (const Weight& w : weights) {
    const auto [i, j] = place(w);
    values[i * taps + j - first[i]] = float(w.value);
  }
  return {to_device("tuisku::transfer::first", first), to_device("tuisku::transfer::weights", values), taps};
}

}  // namespace

Transfer::Transfer(const Communicator& comm, const LevelPlan& fine, const LevelPlan& coarse)
    : fine_extent_(fine.window(comm.rank()).layout.box.extent()),
      coarse_extent_(coarse.window(comm.rank()).layout.box.extent()),
      collection_(comm, links_of(coarse.sources(comm.rank()), coarse.window(comm.rank()).layout)) {
  const int rank = comm.rank();
  if (coarse.merges()) {
    const std::optional<Int3> group = coarse.group_of(rank);
    group_ = comm.split(group ? int(ravel(*group, coarse.groups())) : comm.size(), rank);
  }
  const Box stored = fine.window(rank).layout.box, below = coarse.window(rank).layout.box;
  const Box footprint = coarse.footprint(rank), corrected = fine.unknowns(rank, LevelPlan::depth - 1);
  // The members of a fine group have the same residual, which a sum over them must count once.
  const bool counts = !coarse.merges() || fine.leads(rank);
  const Box owned = counts ? fine.owned(rank) : Box{}, cells = counts ? fine.cells(rank) : Box{};
  for (int a = 0; a < 3; ++a) {
    const auto over = [&](auto weights, const Box& box) {
      return weights(fine.mesh(), coarse.mesh(), a, box.low[a], box.high[a]);
    };
    std::vector<Weight> upward = over(node_weights, fine.groups()[a] > 1 ? corrected : stored);
    if (coarse.mesh().periodic(a) && coarse.groups()[a] == 1) upward = wrapped(upward, coarse.mesh().cells[a]);
    interpolation_[a] = banded(upward, &Weight::fine, &Weight::coarse, below, stored, a);
    restriction_[a] = banded(over(node_weights, owned), &Weight::coarse, &Weight::fine, stored, footprint, a);
    averaging_[a] = banded(over(cell_weights, cells), &Weight::coarse, &Weight::fine, stored, footprint, a);
  }
  const Int3 under = footprint.extent();
  const int rows = std::max(under[1], coarse_extent_[1]), planes = std::max(under[2], coarse_extent_[2]);
  under_ = zeros<float>("tuisku::transfer::footprint", product(under));
  coarse_yz_ = zeros<float>("tuisku::transfer::stage", product({fine_extent_[0], rows, planes}));
  coarse_z_ = zeros<float>("tuisku::transfer::stage", product({fine_extent_[0], fine_extent_[1], planes}));
}

// The pass along x cannot be vectorised, so it always works on the smallest arrays.
void Transfer::interpolate_and_add(const Array<float>& coarse, const Array<float>& fine, Batch* batch) const {
  Int3 extent = resample(interpolation_[0], 0, coarse_extent_, coarse, coarse_yz_, false, batch);
  extent = resample(interpolation_[1], 1, extent, coarse_yz_, coarse_z_, false, batch);
  resample(interpolation_[2], 2, extent, coarse_z_, fine, true, batch);
}

void Transfer::reduce(const Passes& passes, const Array<float>& fine, const Array<float>& coarse, Batch* batch) const {
  Int3 extent = resample(passes[2], 2, fine_extent_, fine, coarse_z_, false, batch);
  extent = resample(passes[1], 1, extent, coarse_z_, coarse_yz_, false, batch);
  resample(passes[0], 0, extent, coarse_yz_, under_, false, batch);
  if (group_) group_->sum_each(under_);
  collection_.run(under_, coarse, batch);
}

}  // namespace tuisku
