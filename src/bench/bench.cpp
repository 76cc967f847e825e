#include "src/bench/bench.hpp"

#include "src/comm/gpu_aware.hpp"
#include "src/comm/memory.hpp"
#include "src/io/files.hpp"

namespace tuisku {
namespace {

const std::pair<const char*, void (*)(Bench&)> benchmarks[]{
    {"stream", bench_stream},       {"symv", bench_symv},     {"cholesky", bench_cholesky},
    {"particles", bench_particles}, {"orbits", bench_orbits}, {"collisions", bench_collisions},
    {"solver", bench_solver},       {"models", bench_models}};

double time_calls(const Communicator& comm, const Bench::Contender& contender, std::int64_t calls) {
  if (contender.prepare) contender.prepare();
  wait_for_device();
  comm.barrier();
  const Kokkos::Timer timer;
  for (std::int64_t n = 0; n < calls; ++n) contender.call();
  wait_for_device();
  return comm.max(timer.seconds());
}

}  // namespace

std::vector<std::string> benchmark_names() {
  std::vector<std::string> names;
  for (const auto& [name, run] : benchmarks) names.emplace_back(name);
  return names;
}

std::vector<KernelTiming> Bench::race(const std::vector<Contender>& contenders, int turns) {
  constexpr double turn_seconds = 0.03;
  std::vector<KernelTiming> timings;
  for (const Contender& contender : contenders) {
    timings.push_back(contender.timing);
    if (!contender.prepare) contender.call();  // warms the caches and the threads
    timings.back().calls =
        contender.prepare ? 1 : std::int64_t(std::ceil(turn_seconds / std::max(1e-6, time_calls(comm, contender, 1))));
  }
  std::vector<std::vector<double>> seconds(contenders.size());
  for (int turn = 0; turn < turns; ++turn)
    for (std::size_t c = 0; c < contenders.size(); ++c)
      seconds[c].push_back(time_calls(comm, contenders[c], timings[c].calls));
  for (std::size_t c = 0; c < contenders.size(); ++c) {
    std::sort(seconds[c].begin(), seconds[c].end());
    timings[c].seconds = seconds[c][turns / 2];
    report.kernels.push_back(timings[c]);
  }
  return timings;
}

void require_room(const Communicator& comm, double bytes) {
  MemoryLimits(comm).require(comm.max(bytes), "choose a smaller --n");
}

void run_benchmarks(const Communicator& comm, const BenchOptions& options) {
  run_races(comm, options, [&](Bench& bench) {
    for (const auto& [name, run] : benchmarks)
      if (options.which == name || (options.which.empty() && run != bench_models)) run(bench);
  });
}

void run_races(const Communicator& comm, const BenchOptions& options, const std::function<void(Bench&)>& races) {
  Bench bench{comm, options};
  prepare_directory(comm, options.output);
  choose_transport(comm);
  bench.log.machine(comm);
  Report& report = bench.report;
  try {
    races(bench);
  } catch (const Failure& failure) {
    report.status = failure.status;
    report.message = failure.what();
  }
  report.judge();
  write_report(comm, options.output, report);
  if (report.status == Status::invalid) bench.log.checks(report.checks);
  if (report.status != Status::valid) throw Failure(report.status, report.message);
  bench.log.line("\nAll answers are right. The report is in {}", options.output);
}

}  // namespace tuisku
