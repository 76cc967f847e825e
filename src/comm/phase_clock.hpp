// Wall time by phase.
#pragma once

#include <array>

#include "kernels/device.hpp"

namespace tuisku {

enum class Phase { idle, setup, output, particles, sparse, symv, mpi_wait };
inline constexpr int phase_count = int(Phase::mpi_wait) + 1;

struct PhaseTimes {
  std::array<double, phase_count> by_phase{};

  [[nodiscard]] double seconds(Phase phase) const { return by_phase[int(phase)]; }
  /// Whole steps: everything but set-up and output.
  [[nodiscard]] double loop_seconds() const;
};

/// Each moment belongs to the innermost open phase, except that set-up and output keep all that they contain.
///
/// A change of phase does not wait for a GPU. It is queued with the kernels, and takes effect when the GPU comes to it.
/// So of a wait for MPI, only the part that outlasts the GPU's work counts as such.
class PhaseClock {
 public:
  /// Opens a phase, and a Kokkos profiling region, until the end of the scope.
  class Scope {
   public:
    Scope(PhaseClock& clock, Phase phase, const char* region);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    PhaseClock& clock_;
    Phase outer_;
  };

  /// Up to the last change of phase, which this waits for.
  [[nodiscard]] PhaseTimes times();
  [[nodiscard]] long entries(Phase phase) const { return entries_[int(phase)]; }
  [[nodiscard]] bool in_step() const { return current_ >= Phase::particles; }

 private:
  void switch_to(Phase phase);
  void count_oldest();

  struct Change {
    Moment moment;
    Phase to;
  };
  /// A ring, so long that the device has passed the oldest change when its place is needed.
  std::array<Change, 128> changes_{};
  std::size_t made_ = 0, counted_ = 0;
  PhaseTimes times_;
  std::array<long, phase_count> entries_{};
  Phase current_ = Phase::idle;
};

}  // namespace tuisku
