#include "kernels/dense/peers.hpp"
#include "kernels/dense/stream.hpp"
#include "kernels/dense/tile_algebra.hpp"
#include "src/bench/bench.hpp"
#include "src/solver/symmetric_matrix.hpp"

namespace tuisku {
namespace {

double test_vector_entry(std::int64_t i) { return std::sin(0.7 * double(i)) + 0.25; }

/// The product by plain loops, in the given rows.
std::vector<double> plain_product(const std::vector<std::int64_t>& rows, std::int64_t n) {
  std::vector<double> x(n), y(rows.size());
  for (std::int64_t j = 0; j < n; ++j) x[j] = test_vector_entry(j);
  for (std::size_t r = 0; r < rows.size(); ++r)
    for (std::int64_t j = 0; j < n; ++j) y[r] += test_matrix_entry(rows[r], j) * x[j];
  return y;
}

template <class Real>
Check product_check(const Bench& bench, const KernelTiming& timing, const std::vector<Real>& found,
                    const std::vector<double>& expected) {
  std::vector<double> squares(2);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    squares[0] += std::pow(found[i] - expected[i], 2);
    squares[1] += std::pow(expected[i], 2);
  }
  bench.comm.sum_each(squares);
  const double rounding = timing.precision == "double" ? 0x1p-52 : 0x1p-23;
  return {fmt::format("symv {} n={}", timing.variant, timing.n), std::sqrt(squares[0] / squares[1]), 0,
          4 * rounding * std::sqrt(double(timing.n))};
}

template <class Real>
void bench_order(Bench& bench, std::int64_t n) {
  const Communicator& comm = bench.comm;
  const bool with_peers = comm.size() == 1;  // they have no distributed form
  bench.require_memory(triangle_bytes<double>(n) / comm.size() * 1.5 + (with_peers ? 2 * triangle_bytes<Real>(n) : 0));

  const ProcessGrid grid(comm, n);
  Tiles<double> whole = grid.make_tiles<double>();
  fill_test_matrix(whole);
  const SymmetricMatrix<Real> matrix(grid, whole, 1);
  const std::vector<std::int64_t> rows = grid.map.home_entries(comm.rank());
  std::vector<double> entries(rows.size());
  std::transform(rows.begin(), rows.end(), entries.begin(), test_vector_entry);
  const Vector x = to_device("tuisku::bench::x", entries), y = zeros<double>("tuisku::bench::y", rows.size());

  const auto timing = [&](const char* name, const std::string& variant) {
    return KernelTiming{name, variant, n, bench.options.precision, 0, 0, triangle_bytes<Real>(n)};
  };
  const Vector as_many_bytes =
      slice(whole.values, 0, std::min(whole.values.size(), std::size_t(triangle_bytes<Real>(n) / 8 / comm.size())));
  std::vector<Bench::Contender> contenders{{timing("read", "tuisku"), [&] { stream_read(as_many_bytes); }},
                                           {timing("symv", "tuisku"), [&] { matrix.apply(x, y); }}};
  contenders[0].timing.bytes_per_call = comm.sum(double(as_many_bytes.size()) * sizeof(double));

  const Array<Real> full = allocate<Real>("tuisku::bench::full", with_peers ? n * n : 0);
  const Array<Real> peer_x = to_device("tuisku::bench::x", std::vector<Real>(entries.begin(), entries.end()));
  std::vector<Array<Real>> peer_y;
  if (with_peers) {
    fill_test_matrix(full, n);
    for (const SymvPeer<Real>& peer : symv_peers<Real>()) {
      const Array<Real> result = peer_y.emplace_back(zeros<Real>("tuisku::bench::y", n));
      contenders.push_back({timing("symv", peer.variant), [=] { peer.multiply(full, peer_x, result); }});
    }
  }

  const std::vector<KernelTiming> timings = bench.race(contenders);
  const std::vector<double> expected = plain_product(rows, n);
  bench.report.checks.push_back(product_check(bench, timings[1], to_host(y), expected));
  std::string line = fmt::format("  {:>7}{:>9.1f}{:>9.1f}{:>9.0f} %", n, timings[0].gb_per_s(), timings[1].gb_per_s(),
                                 100 * timings[1].gb_per_s() / timings[0].gb_per_s());
  for (std::size_t p = 0; p < peer_y.size(); ++p) {
    const KernelTiming& peer = timings[p + 2];
    bench.report.checks.push_back(product_check(bench, peer, to_host(peer_y[p]), expected));
    line += fmt::format("{:>14.1f}{:>7.2f}", peer.gb_per_s(), timings[1].gb_per_s() / peer.gb_per_s());
  }
  bench.log.line("{}", line);
}

}  // namespace

void bench_symv(Bench& bench) {
  const BenchOptions& options = bench.options;
  bench.log.line("\nsymv, {} precision: GB/s of one triangle, and after each peer our speed over its",
                 options.precision);
  std::string header = fmt::format("  {:>7}{:>9}{:>9}{:>11}", "n", "read", "tuisku", "of read");
  for (const SymvPeer<double>& peer : symv_peers<double>())
    if (bench.comm.size() == 1) header += fmt::format("{:>14}{:>7}", peer.variant, "ratio");
  bench.log.line("{}", header);
  const std::int64_t first = options.n > 0 ? options.n : 512,
                     last = options.n > 0 ? options.n : (device_is_host ? 16384 : 32768);
  for (std::int64_t n = first; n <= last; n *= 2)
    (options.precision == "double" ? bench_order<double> : bench_order<float>)(bench, n);
}

}  // namespace tuisku
