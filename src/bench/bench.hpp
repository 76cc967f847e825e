// `tuisku bench`: kernels alone, beside their peers and the memory's limit, each with its answer checked.
#pragma once

#include <functional>

#include "src/io/log.hpp"

namespace tuisku {

inline constexpr std::int64_t smallest_dense_order = 512;

struct BenchOptions {
  std::string which;   ///< empty for all
  std::int64_t n = 0;  ///< zero for each benchmark's own sizes
  std::string precision = "double", output = "bench.out";
};

std::vector<std::string> benchmark_names();
/// Throws a Failure if an answer is wrong, once the report is written.
void run_benchmarks(const Communicator& comm, const BenchOptions& options);

/// What the benchmarks share.
struct Bench {
  Communicator comm;
  BenchOptions options;
  Log log{comm};
  Report report{};

  /// --n, or else a host's or a GPU's own size.
  [[nodiscard]] std::int64_t size(std::int64_t on_host, std::int64_t on_gpu) const {
    return options.n > 0 ? options.n : (device_is_host ? on_host : on_gpu);
  }

  struct Contender {
    KernelTiming timing;
    std::function<void()> call;
    std::function<void()> prepare = nullptr;  ///< if given, runs untimed before every call
  };
  /// Times the contenders in turns, so that a change in the machine's speed meets all alike. Records each one's
  /// median turn on the slowest rank, and returns those records.
  std::vector<KernelTiming> race(const std::vector<Contender>& contenders, int turns = 7);
};

/// Throws a Failure if the ranks on a node could not each hold so many bytes.
void require_room(const Communicator& comm, double bytes);

/// Prepares the output, runs the races, and writes the report. Throws as `run_benchmarks` does.
void run_races(const Communicator& comm, const BenchOptions& options, const std::function<void(Bench&)>& races);

void bench_stream(Bench& bench);
void bench_symv(Bench& bench);
void bench_cholesky(Bench& bench);
void bench_particles(Bench& bench);
void bench_orbits(Bench& bench);
void bench_collisions(Bench& bench);
void bench_solver(Bench& bench);
void bench_models(Bench& bench);

}  // namespace tuisku
