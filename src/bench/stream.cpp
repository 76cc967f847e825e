#include "kernels/dense/stream.hpp"

#include "kernels/grid/reductions.hpp"
#include "src/bench/bench.hpp"

namespace tuisku {

void bench_stream(Bench& bench) {
  const std::int64_t n = bench.size(1 << 25, 1 << 28);
  require_room(bench.comm, 3.0 * sizeof(double) * double(n));
  const Vector a = zeros<double>("tuisku::stream::a", n), b = zeros<double>("tuisku::stream::b", n),
               c = zeros<double>("tuisku::stream::c", n);
  add_constant(1, a);
  // With this factor a round of the four kernels takes a to (2s + s²) a = a, so values stay in range.
  const double s = std::sqrt(2.0) - 1;
  double total = 0;
  const auto timing = [&](const char* name, int arrays) {
    return KernelTiming{name, "tuisku", n, "double", 0, 0, double(n) * arrays * sizeof(double) * bench.comm.size()};
  };
  const std::vector<KernelTiming> timings = bench.race({{timing("copy", 2), [&] { stream_copy(a, c); }},
                                                        {timing("scale", 2), [&] { stream_scale(s, c, b); }},
                                                        {timing("add", 3), [&] { stream_add(a, b, c); }},
                                                        {timing("triad", 3), [&] { stream_triad(b, s, c, a); }},
                                                        {timing("read", 1), [&] { total = stream_read(a); }}});
  bench.log.line("\nstream: {} doubles an array on each rank, GB/s over all ranks", n);
  for (const KernelTiming& t : timings) bench.log.line("  {:<8}{:>10.1f}", t.name, t.gb_per_s());

  bench.report.checks.push_back({"stream read", bench.comm.max(std::abs(total / double(n) - 1)), 0, 1e-8});
  for (const auto& [name, array, expected] : std::vector<std::tuple<const char*, Vector, double>>{
           {"stream a", a, 1.0}, {"stream b", b, s}, {"stream c", c, 1 + s}}) {
    add_constant(-expected, array);
    bench.report.checks.push_back({name, std::sqrt(bench.comm.sum(dot(array, array)) / double(n)), 0, 1e-13});
  }
}

}  // namespace tuisku
