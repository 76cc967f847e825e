#include "src/accept/health.hpp"

namespace tuisku {

HealthWatch::HealthWatch(std::function<GpuHealth()> read)
    : read_(std::move(read)), first_(read_ ? read_() : GpuHealth{}) {}

void HealthWatch::sample() {
  if (!read_) return;
  const GpuHealth now = read_();
  worst_.celsius = std::fmax(worst_.celsius, now.celsius);
  worst_.megahertz = std::fmin(worst_.megahertz, now.megahertz);
}

void HealthWatch::report(const Communicator& comm, Findings& findings) const {
  const GpuHealth now = read_ ? read_() : GpuHealth{};
  findings.health = comm.all_gather(std::vector<GpuHealth>{
      {worst_.celsius, worst_.megahertz, now.corrected - first_.corrected, now.uncorrected - first_.uncorrected}});
  for (int rank = 0; rank < comm.size(); ++rank) {
    const double errors = findings.health[rank].uncorrected;
    if (std::isnan(errors)) continue;
    findings.check({"memory errors that were not corrected", std::max(errors, 0.0), 0, 0});
    if (errors > 0) findings.blame(rank, true, fmt::format("memory: {} errors that its GPU could not correct", errors));
  }
}

}  // namespace tuisku
