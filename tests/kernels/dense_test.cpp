#include <numeric>
#include <set>

#include "kernels/dense/bits.hpp"
#include "kernels/dense/tile_algebra.hpp"
#include "kernels/tuning.hpp"
#include "src/bench/test_system.hpp"
#include "src/solver/matrix/inverse.hpp"
#include "src/solver/matrix/symmetric_matrix.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/reference.hpp"

namespace tuisku::test {
namespace {

struct System {
  explicit System(std::int64_t n, const std::vector<double>& speeds = {})
      : grid(Communicator(), n, speeds), tiles(grid.make_tiles<double>()) {
    fill_test_matrix(tiles);
    const TestSystem own(grid.map.owned_entries(grid.all.rank()), n);
    x = own.x;
    y = own.product;
  }

  ProcessGrid grid;
  MatrixTiles<double> tiles;
  std::vector<double> x, y;
};

/// The product with the matrix as a stored type keeps it.
template <class Stored>
std::vector<double> stored_product(const ProcessGrid& grid) {
  return TestSystem(grid.map.owned_entries(grid.all.rank()), grid.map.order(), stored_test_entry<Stored>).product;
}

template <class Stored>
std::vector<double> symv_of(const SymmetricMatrix<Stored>& matrix, const std::vector<double>& x) {
  const Vector y = zeros<double>("y", x.size());
  matrix.apply(to_device("x", x), y);
  return to_host(y);
}

}  // namespace

TEST_CASE("Mixed precision keeps 8 bits of every entry, and 16 in the tiles on the diagonal") {
  CHECK(float(Bfloat16(1 + 0x1p-8)) == 1);
  CHECK(float(Bfloat16(-1 - 0x3p-8)) == -1 - 0x1p-6);
  CHECK(float(Bfloat16(0x1.81p-100 + 0x1p-120)) == 0x1.82p-100);
  for (const auto& [n, bound] : std::map<int, double>{{256, 0x1p-16}, {700, 0x1p-8}}) {
    const System system(n);
    CHECK(relative_difference(symv_of(SymmetricMatrix<Bfloat16>(system.grid, system.tiles, 1), system.x), system.y) <
          bound);
  }
}

TEMPLATE_TEST_CASE("The SYMV matches plain loops, in both modes and with ragged tiles", "[ranks]", double, float,
                   Bfloat16) {
  const int n = GENERATE(1, 37, 256, 257, 700, 1301);
  const SymvMode mode{GENERATE(false, true)};
  CAPTURE(n, mode.reproducible);
  const System system(n);
  system.grid.all.set_staged(n == 700 || system.grid.all.staged());
  const SymmetricMatrix<TestType> matrix(system.grid, system.tiles, 1, mode);
  const std::vector<double> first = symv_of(matrix, system.x), again = symv_of(matrix, system.x);
  CHECK(relative_difference(again, stored_product<TestType>(system.grid)) <
        100 * std::numeric_limits<RealFor<TestType>>::epsilon());
  if (mode.reproducible || device_is_host) CHECK(again == first);
}

TEMPLATE_TEST_CASE("The SYMV is right at both ends of what tuning can choose", "", double, float, Bfloat16) {
  const KernelParameters tuned = extreme_parameters(symv_tunable(precision_of<TestType>))[GENERATE(0, 1)];
  CAPTURE(tuned);
  const System system(2600);  // from which a warp takes a whole tile's columns on the emulated GPU
  use_parameters({{symv_tunable(precision_of<TestType>), 0, tuned}});
  const std::vector<double> found = symv_of(SymmetricMatrix<TestType>(system.grid, system.tiles, 1), system.x);
  CHECK(parameters_that_ran().begin()->second.parameters == tuned);
  use_parameters({});
  CHECK(relative_difference(found, stored_product<TestType>(system.grid)) <
        100 * std::numeric_limits<RealFor<TestType>>::epsilon());
}

TEST_CASE("A reproducible SYMV gives the same bits whatever has been tuned between its calls") {
  const System system(2500);
  const SymmetricMatrix<double> matrix(system.grid, system.tiles, 1, {true});
  use_parameters({{Tunable::symv_double, 0, extreme_parameters(Tunable::symv_double)[0]}});
  const std::vector<double> first = symv_of(matrix, system.x);
  use_parameters({{Tunable::symv_double, 0, extreme_parameters(Tunable::symv_double)[1]}});
  CHECK(symv_of(matrix, system.x) == first);
  use_parameters({});
}

TEMPLATE_TEST_CASE("The product with several vectors at once is that with each", "", double, float) {
  const System system(GENERATE(37, 256, 600));
  const int vectors = GENERATE(3, 11);
  std::vector<double> x, expected;
  for (int n = 1; n <= vectors; ++n) {
    for (const double entry : system.x) x.push_back(n * entry);
    for (const double entry : system.y) expected.push_back(n * entry);
  }
  const Vector y = zeros<double>("y", x.size());
  SymmetricMatrix<TestType>(system.grid, system.tiles, 1).apply_to_each(to_device("x", x), y, vectors);
  CHECK(relative_difference(to_host(y), expected) < 100 * std::numeric_limits<TestType>::epsilon());
}

TEST_CASE("The inverse undoes the matrix, with equal and with unequal shares", "[ranks]") {
  std::vector<double> speeds(GENERATE(0, Communicator().size()));
  std::iota(speeds.begin(), speeds.end(), 1);
  const System system(GENERATE(5, 256, 300, 1400), speeds);
  CHECK(!invert_negated(system.grid, system.tiles));
  CHECK(relative_difference(symv_of(SymmetricMatrix<double>(system.grid, system.tiles, -1), system.y), system.x) <
        1e-12);
}

TEST_CASE("Weighted shares follow the ranks' speeds") {
  const std::vector<double> speeds =
      GENERATE(std::vector<double>{2, 1}, std::vector<double>{1, 3, 2}, std::vector<double>{1, 2, 3, 6});
  const MatrixDistribution map(200 * tile_order, int(speeds.size()), speeds);
  for (std::size_t rank = 0; rank < speeds.size(); ++rank)
    CHECK(double(map.tiles(int(rank)).size()) / (100 * 201) ==
          Approx(speeds[rank] / std::accumulate(speeds.begin(), speeds.end(), 0.0)).epsilon(0.03));
}

TEST_CASE("A matrix that is not positive definite names its first bad row on every rank", "[ranks]") {
  const System system(900);
  const std::vector<TileIndex> index = to_host(system.tiles.index);
  for (std::size_t n = 0; n < index.size(); ++n)
    if (index[n].row == 2 && index[n].column == 2)
      Kokkos::deep_copy(slice(system.tiles.values, n * tile_size + std::size_t{7} * (tile_order + 1), 1), -1.0);
  CHECK(invert_negated(system.grid, system.tiles) == 2 * tile_order + 7);
}

TEST_CASE("A rank count without good factors leaves a few ranks idle, for a squarer grid") {
  const MatrixDistribution map(2'000'000, 23824);
  CHECK(map.rows().owners() + map.columns().owners() < 400);
  std::int64_t tiles = 0, idle = 0;
  for (int rank = 0; rank < 23824; ++rank) {
    tiles += map.tile_count(rank);
    idle += int(map.tile_count(rank) == 0);
  }
  CHECK(tiles == std::int64_t{map.blocks()} * (map.blocks() + 1) / 2);
  CHECK(idle <= 64);
}

TEST_CASE("Every tile and entry has one place, whatever the order, the ranks and their speeds") {
  Random random(11);
  for (int trial = 0; trial < 60; ++trial) {
    const auto order = std::int64_t(1 + 6000 * random.uniform());
    std::vector<double> speeds(1 + int(230 * std::pow(random.uniform(), 3)));
    for (double& speed : speeds) speed = 0.2 + random.uniform();
    const int ranks = int(speeds.size());
    const MatrixDistribution map(order, ranks, trial % 2 == 0 ? speeds : std::vector<double>{});
    std::multiset<std::pair<int, int>> tiles;
    std::int64_t entries = 0, misplaced = 0;
    for (int rank = 0; rank < ranks; ++rank) {
      for (const TileIndex& tile : map.tiles(rank)) {
        tiles.emplace(tile.row, tile.column);
        misplaced += int(tile.column > tile.row || tiles.count({tile.row, tile.column}) > 1 ||
                         (tile.row == tile.column && map.owner(tile.row) != rank));
      }
      for (const std::int64_t i : map.owned_entries(rank))
        misplaced += int(map.owner(int(i / tile_order)) != rank) + int(map.owner_in_turn(entries++) != rank);
    }
    CAPTURE(order, ranks);
    CHECK(int(tiles.size()) == map.blocks() * (map.blocks() + 1) / 2);
    CHECK(entries == order);
    CHECK(misplaced == 0);
  }
}

TEST_CASE("Each tile has one owner and shares are even, also past an order of 46,341") {
  const std::int64_t order = 100'001;
  const int ranks = GENERATE(1, 6, 7, 16);
  const MatrixDistribution map(order, ranks);
  std::set<std::pair<int, int>> seen;
  std::int64_t stored = 0, entries = 0, most = 0;
  for (int rank = 0; rank < ranks; ++rank) {
    const std::vector<TileIndex> tiles = map.tiles(rank);
    for (const TileIndex& tile : tiles) seen.emplace(tile.row, tile.column);
    CHECK(map.tile_count(rank) == std::int64_t(tiles.size()));
    stored += std::int64_t(tiles.size()) * tile_size;
    most = std::max(most, std::int64_t(tiles.size()) * tile_size);
    entries += std::int64_t(map.owned_entries(rank).size());
  }
  CHECK(seen.size() == 391 * 392 / 2);
  CHECK(stored == 5'022'416'896);
  CHECK(double(most) < 1.03 * double(stored) / ranks);
  CHECK(entries == order);
  CHECK(triangle_bytes<double>(order) == 40'001'200'008);
}

TEST_CASE("A flipped bit changes one value") {
  const Array<double> values = to_device<double>("tuisku::test::values", {1.5, 2.5});
  flip_bit(values.data(), 127);
  CHECK(to_host(values) == std::vector{1.5, -2.5});
}

}  // namespace tuisku::test
