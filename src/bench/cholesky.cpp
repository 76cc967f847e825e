#include "kernels/dense/peers.hpp"
#include "src/bench/scalapack.hpp"
#include "src/bench/test_system.hpp"
#include "src/solver/matrix/inverse.hpp"
#include "src/solver/matrix/symmetric_matrix.hpp"

namespace tuisku {
namespace {

Inverter own_inverter(const ProcessGrid& grid, const KernelTiming& timing) {
  const MatrixTiles<double> tiles = grid.make_tiles<double>();
  const auto error = [=] {
    const TestSystem system(grid.map.owned_entries(grid.all.rank()), timing.n);
    const Vector x = zeros<double>("tuisku::bench::x", system.x.size());
    SymmetricMatrix<double>(grid, tiles, -1).apply(to_device("tuisku::bench::product", system.product), x);
    return relative_error(grid.all, to_host(x), system.x);
  };
  return {{timing, [=] { invert_negated(grid, tiles); }, [=] { fill_test_matrix(tiles); }}, error};
}

Inverter peer_inverter(const Communicator& comm, const InversePeer& peer, const KernelTiming& timing) {
  const std::int64_t n = timing.n;
  const Vector matrix = allocate<double>("tuisku::bench::full", n * n);
  const auto error = [=] {
    const TestSystem system(MatrixDistribution(n, 1).owned_entries(0), n);
    const Vector x = zeros<double>("tuisku::bench::x", n);
    symv_peers<double>().front().multiply(matrix, to_device("tuisku::bench::product", system.product), x);
    return relative_error(comm, to_host(x), system.x);
  };
  return {{timing, [=] { peer.invert(matrix, int(n)); }, [=] { fill_test_matrix(matrix, n); }}, error};
}

}  // namespace

void bench_cholesky(Bench& bench) {
  const Communicator& comm = bench.comm;
  const std::int64_t n = bench.size(8192, 16384);
  require_room(comm, triangle_bytes<double>(n) * (comm.size() == 1 ? 3 : 6) / comm.size());
  const auto timing = [&](const std::string& variant) {
    return KernelTiming{"cholesky", variant, n, "double", 0, 0, 2 * triangle_bytes<double>(n), std::pow(double(n), 3)};
  };

  std::vector<Inverter> inverters{own_inverter(ProcessGrid(comm, n), timing("tuisku"))};
  if (comm.size() == 1) {
    for (const InversePeer& peer : inverse_peers())
      inverters.push_back(peer_inverter(comm, peer, timing(peer.variant)));
  } else {
    inverters.push_back(own_inverter(ProcessGrid(comm, n, product_speeds(comm)), timing("tuisku_weighted")));
    for (const Inverter& inverter : scalapack_inverters(comm, timing(""))) inverters.push_back(inverter);
  }

  std::vector<Bench::Contender> contenders;
  contenders.reserve(inverters.size());
  for (const Inverter& inverter : inverters) contenders.push_back(inverter.contender);
  const std::vector<KernelTiming> timings = bench.race(contenders, 3);
  bench.log.line("\ncholesky: factor and invert, n = {}, counted as n³ operations", n);
  bench.log.line("  {:<18}{:>9}{:>10}{:>16}{:>11}", "", "seconds", "Gflop/s", "Tuisku over it", "residual");
  for (std::size_t c = 0; c < timings.size(); ++c) {
    const KernelTiming& t = timings[c];
    const Check& check =
        bench.report.checks.emplace_back(Check{"cholesky " + t.variant, inverters[c].error(), 0, 1e-12});
    bench.log.line("  {:<18}{:>9.3f}{:>10.1f}{:>16.2f}{:>11.1e}", t.variant, t.seconds, t.gflop_per_s(),
                   t.seconds / timings[0].seconds, check.value);
  }
}

}  // namespace tuisku
