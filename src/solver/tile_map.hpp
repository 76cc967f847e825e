// Which rank has which tile of a symmetric matrix, and which block of a vector.
#pragma once

#include <vector>

#include "kernels/dense/tiles.hpp"
#include "physics/real3.hpp"

namespace tuisku {

/// Tiles are dealt cyclically over the squarest grid of ranks. Block I of a vector is at home with tile (I, I),
/// on the one rank that shares a process row with tile row I and a process column with tile column I.
class TileMap {
 public:
  TileMap(std::int64_t order, int ranks) : order_(order), blocks_(int(ceil_div<std::int64_t>(order, tile_order))) {
    for (int rows = 1; rows * rows <= ranks; ++rows)
      if (ranks % rows == 0) columns_ = rows;
    rows_ = ranks / columns_;
    std::vector<int> at_home(ranks);
    for (int block = 0; block < blocks_; ++block) home_slot_.push_back(at_home[home(block)]++);
  }

  [[nodiscard]] std::int64_t order() const { return order_; }
  [[nodiscard]] int blocks() const { return blocks_; }
  [[nodiscard]] int process_row(int block) const { return block % rows_; }
  [[nodiscard]] int process_column(int block) const { return block % columns_; }
  [[nodiscard]] int row_of_rank(int rank) const { return rank % rows_; }
  [[nodiscard]] int column_of_rank(int rank) const { return rank / rows_; }
  [[nodiscard]] int owner(int row, int column) const { return process_row(row) + rows_ * process_column(column); }
  [[nodiscard]] int home(int block) const { return owner(block, block); }

  /// A block's place among those of its process row, and of its process column.
  [[nodiscard]] int local_row(int block) const { return block / rows_; }
  [[nodiscard]] int local_column(int block) const { return block / columns_; }
  [[nodiscard]] int local_rows(int rank) const { return ceil_div(blocks_ - row_of_rank(rank), rows_); }
  [[nodiscard]] int local_columns(int rank) const { return ceil_div(blocks_ - column_of_rank(rank), columns_); }

  /// Where entry i of a vector is kept on its home rank.
  [[nodiscard]] int home_index(std::int64_t i) const {
    return home_slot_[i / tile_order] * tile_order + int(i % tile_order);
  }
  /// The entries at home on a rank, in the order in which it keeps them.
  [[nodiscard]] std::vector<std::int64_t> home_entries(int rank) const {
    std::vector<std::int64_t> entries;
    for (std::int64_t i = 0; i < order_; ++i)
      if (home(int(i / tile_order)) == rank) entries.push_back(i);
    return entries;
  }

  /// A rank's tiles, column by column.
  [[nodiscard]] std::vector<TileIndex> tiles(int rank) const {
    std::vector<TileIndex> tiles;
    for (int column = column_of_rank(rank); column < blocks_; column += columns_)
      for (int row = row_of_rank(rank); row < blocks_; row += rows_)
        if (row >= column) tiles.push_back({row, column, local_row(row), local_column(column)});
    return tiles;
  }

 private:
  std::int64_t order_;
  int blocks_, rows_ = 1, columns_ = 1;
  std::vector<int> home_slot_;
};

}  // namespace tuisku
