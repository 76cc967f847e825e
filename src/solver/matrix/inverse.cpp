// One sweep does the Cholesky factorisation, the inversion of the factor and the product of the inverses together.
// For each pivot A_kk = L Lᵀ, with the panel V_i = L⁻¹ A_ki:
//
//     A_ij ← A_ij − V_iᵀ V_j      A_ki ← L⁻ᵀ V_i      A_kk ← −L⁻ᵀ L⁻¹
//
// Below and right of the pivot this is the right-looking Cholesky step. Every step updates every tile, so the ranks
// stay evenly loaded to the end, and all but the pivot's work is matrix products, a row of tiles at a time.
//
// The sweep looks one step ahead: the next pivot is factored, and its panel formed and sent, during the bulk of the
// present step's updates. On a GPU that work has a queue of its own, and waits for no other.
#include "src/solver/matrix/inverse.hpp"

#include "kernels/dense/tile_algebra.hpp"
#include "kernels/device.hpp"

namespace tuisku {
namespace {

constexpr Transposed plain = Transposed::no, transposed = Transposed::yes;
constexpr TileShapes triangular{true, false};

class Sweep {
 public:
  Sweep(const ProcessGrid& grid, const MatrixTiles<double>& tiles)
      : grid_(grid),
        rows_(grid.map.rows()),
        columns_(grid.map.columns()),
        tiles_(tiles),
        panel_tiles_(grid.row_blocks + grid.column_blocks),
        work_(allocate<double>(
            "tuisku::inverse::panels",
            inversion_work_tiles(grid.row_blocks, grid.column_blocks, grid.all.size() > 1) * tile_size)) {
    int first = 0;
    for (const int i : rows_.blocks_of(grid.row))
      row_start_.push_back(std::exchange(first, first + columns_before(i + 1)));
  }

  /// Brings pivot k up to date, factors it, and gives every rank its panel. Returns the row at which the factorisation
  /// failed, or −1.
  int prepare(int k) const {
    const bool has_pivot = in_row(k) && in_column(k);
    if (has_pivot) update(*urgent_, k - 1, k, k, k + 1);
    const int failed = grid_.all.max(has_pivot ? invert_cholesky_factor(*urgent_, tile(k, k), inverse_factor()) : -1);
    if (failed >= 0) return failed;
    grid_.all.broadcast(*urgent_, inverse_factor(), tile_size, grid_.map.owner(k));
    form_panel(k);
    share_panel(k);
    return -1;
  }

  /// Step k's update of this rank's row n, but for the tiles that the next step's preparation brings up to date.
  void update_row(int k, int n) const {
    const int i = rows_.blocks_of(grid_.row)[n];
    if (i == k || i == k + 1) return;
    update(Device(), k, i, 0, std::min(k, i + 1));
    update(Device(), k, i, k + 2, i + 1);
  }

 private:
  /// Applies step k to the tiles of row i with first ≤ column < end.
  void update(const Device& queue, int k, int i, int first, int end) const {
    const int from = columns_before(first), count = columns_before(end) - from;
    if (k >= 0 && count > 0)
      tile_product(queue, -1, of_row(k, i), transposed, column_panel(k) + from * tile_size, plain, 1,
                   row_of(i) + from * tile_size, count, {false, end == i + 1 && in_column(i)});
  }

  void form_panel(int k) const {
    const double* l = inverse_factor();
    if (in_row(k) && columns_before(k) > 0) {
      update(*urgent_, k - 1, k, 0, k - 1);
      tile_product(*urgent_, 1, l, plain, row_of(k), plain, 0, column_panel(k), columns_before(k), triangular);
      tile_product(*urgent_, 1, l, transposed, column_panel(k), plain, 0, row_of(k), columns_before(k), triangular);
    }
    if (in_row(k) && in_column(k)) tile_product(*urgent_, -1, l, transposed, l, plain, 0, tile(k, k), 1, triangular);
    for (const int i : rows_.blocks_of(grid_.row)) {
      if (i <= k || !in_column(k)) continue;
      update(*urgent_, k - 1, i, k, k + 1);
      tile_product(*urgent_, 1, l, plain, tile(i, k), transposed, 0, of_row(k, i), 1, triangular);
      tile_product(*urgent_, 1, of_row(k, i), transposed, l, plain, 0, tile(i, k));
    }
  }

  /// V_i goes along the row or column in which it was formed, turns at block i's owner, and goes along the other.
  /// The blocks on either side of the pivot take one collective for each direction.
  void share_panel(int k) const {
    const int below = rows_.count_before(grid_.row, k + 1);
    grid_.along_row.broadcast(*urgent_, row_panel(k) + below * tile_size, (grid_.row_blocks - below) * tile_size,
                              columns_.owner(k));
    grid_.along_column.broadcast(*urgent_, column_panel(k), columns_before(k) * tile_size, rows_.owner(k));
    const std::vector<int>&of_rows = rows_.blocks_of(grid_.row), &of_columns = columns_.blocks_of(grid_.column);
    turn(
        grid_.along_column, rows_, {of_columns.begin() + columns_before(k + 1), of_columns.end()},
        [&](int i) { return of_row(k, i); }, [&](int i) { return of_column(k, i); });
    turn(
        grid_.along_row, columns_, {of_rows.begin(), of_rows.begin() + rows_.count_before(grid_.row, k)},
        [&](int i) { return of_column(k, i); }, [&](int i) { return of_row(k, i); });
  }

  /// Copies each block's tile from(i), on the rank of `line` that `holders` names, to to(i) on all of them.
  template <class From, class To>
  void turn(const Communicator& line, const BlockCyclic& holders, std::vector<int> blocks, From from, To to) const {
    if (line.size() == 1) {
      for (const int i : blocks) copy_tile(*urgent_, from(i), to(i));
      return;
    }
    std::stable_sort(blocks.begin(), blocks.end(), [&](int i, int j) { return holders.owner(i) < holders.owner(j); });
    std::vector<int> counts(line.size());
    for (std::size_t n = 0; n < blocks.size(); ++n) {
      ++counts[holders.owner(blocks[n])];
      if (holders.owner(blocks[n]) == line.rank()) copy_tile(*urgent_, from(blocks[n]), on_its_way() + n * tile_size);
    }
    line.all_gather(*urgent_, on_its_way(), counts, tile_size);
    for (std::size_t n = 0; n < blocks.size(); ++n) copy_tile(*urgent_, on_its_way() + n * tile_size, to(blocks[n]));
  }

  [[nodiscard]] bool in_row(int block) const { return rows_.owner(block) == grid_.row; }
  [[nodiscard]] bool in_column(int block) const { return columns_.owner(block) == grid_.column; }
  [[nodiscard]] int columns_before(int block) const { return columns_.count_before(grid_.column, block); }
  [[nodiscard]] double* row_of(int i) const { return tiles_.tile(row_start_[rows_.place(i)]); }
  [[nodiscard]] double* tile(int i, int j) const { return row_of(i) + columns_.place(j) * tile_size; }

  // Two steps' panels are alive at once, each with the V of this rank's rows and then of its columns.
  [[nodiscard]] double* inverse_factor() const { return work_.data(); }
  [[nodiscard]] double* row_panel(int k) const { return work_.data() + (1 + k % 2 * panel_tiles_) * tile_size; }
  [[nodiscard]] double* column_panel(int k) const { return row_panel(k) + grid_.row_blocks * tile_size; }
  [[nodiscard]] double* on_its_way() const { return work_.data() + (1 + 2 * panel_tiles_) * tile_size; }
  [[nodiscard]] double* of_row(int k, int i) const { return row_panel(k) + rows_.place(i) * tile_size; }
  [[nodiscard]] double* of_column(int k, int j) const { return column_panel(k) + columns_.place(j) * tile_size; }

  const ProcessGrid& grid_;
  const BlockCyclic &rows_, &columns_;
  const MatrixTiles<double>& tiles_;
  int panel_tiles_;
  Array<double> work_;
  std::vector<int> row_start_;
  std::shared_ptr<const Device> urgent_ = make_urgent_queue();
};

}  // namespace

std::optional<std::int64_t> invert_negated(const ProcessGrid& grid, const MatrixTiles<double>& tiles) {
  const Sweep sweep(grid, tiles);
  wait_for_device();
  const int blocks = grid.map.blocks();
  for (int next = 0; next <= blocks; ++next) {
    int failed = -1;
    overlap(
        next > 0 ? grid.row_blocks : 0, [&](int row) { sweep.update_row(next - 1, row); },
        [&] { failed = next < blocks ? sweep.prepare(next) : -1; });
    if (failed >= 0) return std::int64_t{next} * tile_order + failed;
  }
  return std::nullopt;
}

std::vector<double> product_speeds(const Communicator& comm) {
  constexpr int tiles = 8;
  constexpr double seconds = 0.25;
  const Array<double> a = zeros<double>("tuisku::inverse::trial", (2 * tiles + 1) * tile_size);
  const auto multiply = [&] {
    tile_product(Device(), 1, a.data(), transposed, a.data() + tile_size, plain, 1, a.data() + (1 + tiles) * tile_size,
                 tiles);
    wait_for_device();
  };
  multiply();
  comm.barrier();
  const Kokkos::Timer timer;
  int products = 0;
  for (; timer.seconds() < seconds; ++products) multiply();
  return comm.from_every_rank(2.0 * products * tiles * tile_size * tile_order / timer.seconds());
}

}  // namespace tuisku
