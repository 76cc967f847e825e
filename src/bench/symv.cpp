#include "kernels/dense/peers.hpp"
#include "kernels/dense/stream.hpp"
#include "src/bench/bench.hpp"
#include "src/bench/test_system.hpp"
#include "src/solver/matrix/symmetric_matrix.hpp"

namespace tuisku {
namespace {

/// On a CPU the one mode is both the fast and the reproducible one.
std::vector<std::pair<std::string, SymvMode>> own_modes() {
  std::vector<std::pair<std::string, SymvMode>> modes{{"tuisku", {}}};
  if (!device_is_host) modes.push_back({"tuisku_reproducible", {true}});
  return modes;
}

/// The peers have no mixed precision, and work in single. Their speeds count the same bytes, so ratios are those of
/// time.
template <class Stored>
void bench_order(Bench& bench, std::int64_t n) {
  using Real = RealFor<Stored>;
  const Communicator& comm = bench.comm;
  const bool with_peers = comm.size() == 1;  // they have no distributed form
  const double triangle = triangle_bytes<Stored>(n), share = triangle / comm.size();
  require_room(comm, share * double(own_modes().size()) +
                         std::max(share * 8 / sizeof(Stored), with_peers ? 2 * triangle_bytes<Real>(n) : 0));
  const ProcessGrid grid(comm, n);
  const std::vector<std::int64_t> entries = grid.map.owned_entries(comm.rank());
  const TestSystem system(entries, n),
      as_stored = is_mixed<Stored> ? TestSystem(entries, n, stored_test_entry<Stored>) : system;
  const auto timing = [&](const char* name, const std::string& variant) {
    return KernelTiming{name, variant, n, bench.options.precision, 0, 0, triangle};
  };

  std::vector<Bench::Contender> contenders;
  std::vector<std::function<double()>> errors;
  const Vector x = to_device("tuisku::bench::x", system.x);
  for (const auto& [variant, mode] : own_modes()) {
    const MatrixTiles<double> whole = grid.make_tiles<double>();
    fill_test_matrix(whole);
    const auto matrix = std::make_shared<SymmetricMatrix<Stored>>(grid, whole, 1, mode);
    const Vector y = zeros<double>("tuisku::bench::y", x.size());
    contenders.push_back({timing("symv", variant), [=] { matrix->apply(x, y); }});
    errors.emplace_back([&, y] { return relative_error(comm, to_host(y), as_stored.product); });
  }

  // The peers' matrix, or as many bytes as this rank has of ours, also serves to measure the speed of reading.
  const std::size_t doubles =
      ceil_div<std::size_t>(with_peers ? n * n * sizeof(Real) : std::size_t(share), sizeof(double));
  const Vector bytes = zeros<double>("tuisku::bench::full", doubles),
               read = slice(bytes, 0, std::size_t(share / sizeof(double)));
  if (with_peers) {
    const Array<Real> full(reinterpret_cast<Real*>(bytes.data()), n * n);
    const Array<Real> peer_x = to_device("tuisku::bench::x", std::vector<Real>(system.x.begin(), system.x.end()));
    fill_test_matrix(full, n);
    for (const SymvPeer<Real>& peer : symv_peers<Real>()) {
      const Array<Real> y = zeros<Real>("tuisku::bench::y", n);
      contenders.push_back({timing("symv", peer.variant), [=] { peer.multiply(full, peer_x, y); }});
      errors.emplace_back([&, y] { return relative_error(comm, to_host(y), system.product); });
    }
  }
  contenders.push_back({timing("read", "read"), [&] { stream_read(read); }});

  const std::vector<KernelTiming> timings = bench.race(contenders, 11);
  std::string line = fmt::format("  {:>7}", n);
  for (std::size_t c = 0; c < timings.size(); ++c) {
    line += fmt::format("{:>14.1f}", timings[c].gb_per_s());
    if (c > 0) line += fmt::format(" ({:.2f})", timings[0].gb_per_s() / timings[c].gb_per_s());
    if (c < errors.size())
      bench.report.checks.push_back({fmt::format("symv {} n={}", timings[c].variant, n), errors[c](), 0,
                                     4 * std::numeric_limits<Real>::epsilon() * std::sqrt(double(n))});
  }
  if (bench.options.n > 0 || n == smallest_dense_order) {
    std::string header = fmt::format("  {:>7}", "n");
    for (const KernelTiming& t : timings) header += fmt::format("{:>{}}", t.variant, &t == timings.data() ? 14 : 21);
    bench.log.line("{}", header);
  }
  bench.log.line("{}", line);
}

}  // namespace

void bench_symv(Bench& bench) {
  const BenchOptions& options = bench.options;
  bench.log.line("\nsymv, {} precision: GB/s of one triangle, and in brackets Tuisku's speed over that one's",
                 options.precision);
  const std::int64_t last = bench.size(16384, 32768);
  for (std::int64_t n = options.n > 0 ? options.n : smallest_dense_order; n <= last; n *= 2)
    with_stored_type(precision_named(options.precision), [&](auto stored) { bench_order<decltype(stored)>(bench, n); });
}

}  // namespace tuisku
