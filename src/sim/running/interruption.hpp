// When a run should stop early, and write a checkpoint.
#pragma once

#include <chrono>
#include <optional>

#include "src/comm/communicator.hpp"

namespace tuisku {

class Interruption {
 public:
  /// From here on, SIGUSR1 and SIGTERM only ask for a stop.
  Interruption();
  /// One that leaves the signals and the time limit to end the job.
  static Interruption never() { return Interruption(std::nullopt); }

  /// Keeps so many seconds free before the job's end, but at most half of its time. Once a checkpoint has been written,
  /// the longest step allows for it.
  void expect_checkpoint_of(double seconds);

  /// The reason, if any rank has had a signal or the job's end time is near. Call it after each step. Collective.
  std::optional<std::string> reason(const Communicator& comm);

 private:
  using Clock = std::chrono::system_clock;
  using Seconds = std::chrono::duration<double>;

  explicit Interruption(std::nullopt_t /*end*/) {}

  std::optional<Clock::time_point> end_, last_call_;
  Seconds margin_{}, checkpoint_{}, longest_step_{};  ///< a step's time includes its output and any checkpoint
};

}  // namespace tuisku
