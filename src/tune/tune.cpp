#include "src/tune/tune.hpp"

#include "kernels/dense/precision.hpp"
#include "src/io/parameter_file.hpp"
#include "src/tune/subjects.hpp"

namespace tuisku {
namespace {

constexpr double infinite = std::numeric_limits<double>::infinity();

std::string describe(Tunable kernel, const KernelParameters& parameters) {
  std::vector<std::string> parts;
  for (const Knob& knob : tunable_kernels()[int(kernel)].knobs)
    parts.push_back(fmt::format("{}={}", knob.name, parameters[parts.size()]));
  return fmt::format("{}", fmt::join(parts, " "));
}

/// Checks the answer with each set of parameters, and returns the seconds that a call takes with each.
std::vector<double> race(Bench& bench, const Subject& subject, const std::vector<KernelParameters>& choices) {
  const std::string& name = tunable_kernels()[int(subject.kernel)].name;
  std::vector<Bench::Contender> contenders;
  for (const KernelParameters& parameters : choices) {
    const auto use = [&subject, parameters] { use_parameters({{subject.kernel, 0, parameters}}); };
    use();
    const Attempt attempt = subject.attempt();
    const std::string variant = describe(subject.kernel, parameters);
    const double error = bench.comm.max(std::isnan(attempt.error) ? infinite : attempt.error);
    bench.report.checks.push_back({fmt::format("{} {} {}", name, subject.size, variant), error, 0, subject.tolerance});
    const KernelTiming timing{name, variant, subject.size, subject.precision, 0, 0, subject.bytes * bench.comm.size()};
    contenders.push_back({timing, [=] {
                            use();
                            attempt.call();
                          }});
  }
  std::vector<double> seconds;
  for (const KernelTiming& timing : bench.race(contenders)) seconds.push_back(timing.seconds / double(timing.calls));
  use_parameters({});
  return seconds;
}

/// One knob at a time. The fastest of several is often only the luckiest, so it must then beat the default afresh,
/// twice.
StoredParameters search(Bench& bench, const Subject& subject) {
  constexpr double least_gain = 1.03;
  const TunableKernel& kernel = tunable_kernels()[int(subject.kernel)];
  const KernelParameters fallback = default_parameters(subject.kernel);
  KernelParameters best = fallback;
  for (std::size_t k = 0; k < kernel.knobs.size(); ++k) {
    std::vector<KernelParameters> choices;
    for (const std::int64_t value : kernel.knobs[k].candidates) choices.emplace_back(best)[k] = int(value);
    const std::vector<double> seconds = race(bench, subject, choices);
    best = choices[std::min_element(seconds.begin(), seconds.end()) - seconds.begin()];
  }
  double gain = infinite;
  for (int round = 0; round < 2 && best != fallback; ++round) {
    const std::vector<double> seconds = race(bench, subject, {fallback, best});
    gain = std::min(gain, seconds[0] / seconds[1]);
    if (gain < least_gain) best = fallback;
  }
  bench.log.line("  {:<13}{:>11} {:<20}{:<34}{}", kernel.name, subject.size, kernel.size,
                 describe(subject.kernel, best),
                 best == fallback ? "the default" : fmt::format("{:.2f} times the default's speed", gain));
  return {subject.kernel, subject.size, best};
}

/// The sizes are close enough for any between them to be within a factor of three of one.
struct Ladder {
  std::string name, precision;
  Subject (*subject)(const Bench&, std::int64_t);
  std::vector<std::int64_t> sizes;
};

std::vector<Ladder> ladders() {
  using Sizes = std::vector<std::int64_t>;
  const Sizes orders = device_is_host ? Sizes{1024, 3072, 9216} : Sizes{4096, 12288, 36864};
  return {{"symv", "single", symv_subject<float>, orders},
          {"symv", "mixed", symv_subject<Bfloat16>, orders},
          {"symv", "double", symv_subject<double>, orders},
          {"deposit", "", deposit_subject, {4, 32, 256}},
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
      for (const std::int64_t size : options.n > 0 ? std::vector{options.n} : ladder.sizes)
        best.push_back(search(bench, ladder.subject(bench, size)));
    }
    bench.report.judge();
    if (bench.report.status != Status::valid) return;
    store_parameters(comm, best);
    bench.log.line("The parameters are stored in {}", parameter_file().string());
  });
}

}  // namespace tuisku
