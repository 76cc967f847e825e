// A rank's place in the two-dimensional grid over which a symmetric matrix is spread.
#pragma once

#include "src/comm/communicator.hpp"
#include "src/solver/tile_map.hpp"

namespace tuisku {

struct ProcessGrid {
  ProcessGrid(const Communicator& comm, std::int64_t order)
      : map(order, comm.size()),
        row(map.row_of_rank(comm.rank())),
        column(map.column_of_rank(comm.rank())),
        all(comm),
        along_row(comm.split(row, column)),
        along_column(comm.split(column, row)) {}

  /// This rank's tiles, with their values unset.
  template <class Real>
  [[nodiscard]] Tiles<Real> make_tiles() const {
    const std::vector<TileIndex> index = map.tiles(all.rank());
    return {map.order(), to_device("tuisku::matrix::index", index),
            allocate<Real>("tuisku::matrix::tiles", index.size() * tile_size)};
  }

  TileMap map;
  int row, column;
  Communicator all, along_row, along_column;
};

}  // namespace tuisku
