#include "src/comm/phase_clock.hpp"

namespace tuisku {

PhaseClock::Scope::Scope(PhaseClock& clock, Phase phase, const char* region) : clock_(clock), outer_(clock.current_) {
  if (outer_ != Phase::setup && outer_ != Phase::output) {
    clock.switch_to(phase);
    ++clock.entries_[int(phase)];
  }
  Kokkos::Profiling::pushRegion(region);
}

PhaseClock::Scope::~Scope() {
  clock_.switch_to(outer_);
  Kokkos::Profiling::popRegion();
}

double PhaseTimes::loop_seconds() const {
  return seconds(Phase::particles) + seconds(Phase::sparse) + seconds(Phase::symv) + seconds(Phase::mpi_wait);
}

PhaseTimes PhaseClock::times() {
  while (counted_ + 1 < made_) count_oldest();
  return times_;
}

void PhaseClock::switch_to(Phase phase) {
  if (phase == current_) return;
  if (made_ - counted_ == changes_.size()) count_oldest();
  Change& change = changes_[made_++ % changes_.size()];
  change.moment.record();
  change.to = current_ = phase;
}

void PhaseClock::count_oldest() {
  const Change& start = changes_[counted_++ % changes_.size()];
  times_.by_phase[int(start.to)] += changes_[counted_ % changes_.size()].moment.seconds_since(start.moment);
}

}  // namespace tuisku
