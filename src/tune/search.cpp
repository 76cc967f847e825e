#include "src/tune/search.hpp"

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

}  // namespace

// The fastest of several is often only the luckiest, so it must then beat the default afresh, twice.
KernelParameters search(Bench& bench, const Subject& subject, const std::function<bool()>& has_time) {
  constexpr double least_gain = 1.03;
  const TunableKernel& kernel = tunable_kernels()[int(subject.kernel)];
  const KernelParameters fallback = default_parameters(subject.kernel);
  KernelParameters best = fallback;
  for (std::size_t k = 0; k < kernel.knobs.size() && has_time(); ++k) {
    std::vector<KernelParameters> choices;
    for (const std::int64_t value : kernel.knobs[k].candidates) choices.emplace_back(best)[k] = int(value);
    const std::vector<double> seconds = race(bench, subject, choices);
    best = choices[std::min_element(seconds.begin(), seconds.end()) - seconds.begin()];
  }
  double gain = infinite;
  for (int round = 0; round < 2 && best != fallback; ++round) {
    const std::vector<double> seconds = has_time() ? race(bench, subject, {fallback, best}) : std::vector{1.0, 1.0};
    gain = std::min(gain, seconds[0] / seconds[1]);
    if (gain < least_gain) best = fallback;
  }
  bench.log.line("  {:<13}{:>11} {:<20}{:<60}{}", kernel.name, subject.size, kernel.size,
                 describe(subject.kernel, best),
                 best == fallback ? "the default" : fmt::format("{:.2f} times the default's speed", gain));
  return best;
}

}  // namespace tuisku
