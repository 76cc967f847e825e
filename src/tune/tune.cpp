#include "src/tune/tune.hpp"

#include "kernels/dense/precision.hpp"
#include "src/io/parameter_file.hpp"
#include "src/tune/search.hpp"

namespace tuisku {
namespace {

/// The sizes are close enough for any between them to be within a factor of three of one.
struct Ladder {
  std::string name, precision;
  Subject (*subject)(const Communicator&, std::int64_t);
  std::vector<std::int64_t> sizes;
};

Subject large_deposit(const Communicator& comm, std::int64_t particles_per_cell) {
  return deposit_subject(comm, particles_per_cell, device_is_host ? 1 << 21 : 1 << 25);
}

std::vector<Ladder> ladders() {
  using Sizes = std::vector<std::int64_t>;
  const Sizes orders = device_is_host ? Sizes{1024, 3072, 9216} : Sizes{4096, 12288, 36864};
  return {{"symv", "single", symv_subject<float>, orders},
          {"symv", "mixed", symv_subject<Bfloat16>, orders},
          {"symv", "double", symv_subject<double>, orders},
          {"deposit", "", large_deposit, {4, 32, 256}},
          {"stencil", "", stencil_subject, device_is_host ? Sizes{32, 64, 128} : Sizes{64, 128, 256}}};
}

}  // namespace

void run_tuning(const Communicator& comm, const BenchOptions& options) {
  if (options.n > 0 && options.which.empty()) throw Failure(Status::error, "--n is a size of one kernel; name it");
  comm.on_root([] {
    if (parameter_file().empty())
      throw std::runtime_error("there is nowhere to store the parameters; set TUISKU_SHAPES to a file");
    std::filesystem::create_directories(std::filesystem::absolute(parameter_file()).parent_path());
  });
  run_races(comm, options, [&](Bench& bench) {
    use_parameters({});
    bench.log.line("");
    std::vector<StoredParameters> best;
    for (const Ladder& ladder : ladders()) {
      if (!options.which.empty() && options.which != ladder.name) continue;
      if (!options.precision.empty() && !ladder.precision.empty() && options.precision != ladder.precision) continue;
      for (const std::int64_t size : options.n > 0 ? std::vector{options.n} : ladder.sizes) {
        const Subject subject = ladder.subject(comm, size);
        best.push_back({subject.kernel, subject.size, search(bench, subject, [] { return true; })});
      }
    }
    bench.report.judge();
    if (bench.report.status != Status::valid) return;
    store_parameters(comm, best);
    bench.log.line("The parameters are stored in {}", parameter_file().string());
  });
}

}  // namespace tuisku
