#include "src/sim/running/interruption.hpp"

#include <atomic>
#include <csignal>
#include <cstdlib>

namespace tuisku {
namespace {

std::atomic<int> received{0};

extern "C" void note_signal(int number) { received = number; }

}  // namespace

Interruption::Interruption() {
  struct sigaction action {};
  action.sa_handler = note_signal;
  action.sa_flags = SA_RESTART;
  for (const int number : {SIGUSR1, SIGTERM}) sigaction(number, &action, nullptr);

  const char* text = std::getenv("TUISKU_END_TIME");  // PBS has no such variable of its own
  if (text == nullptr) text = std::getenv("SLURM_JOB_END_TIME");
  if (const std::time_t end = text != nullptr ? std::strtol(text, nullptr, 10) : 0; end > 0) {
    end_ = Clock::from_time_t(std::min<std::time_t>(end, std::time(nullptr) + 1'000'000'000));
    margin_ = std::min<Seconds>(std::chrono::minutes(3), (*end_ - Clock::now()) / 10);
  }
}

void Interruption::expect_checkpoint_of(double seconds) {
  if (end_) checkpoint_ = std::clamp<Seconds>((*end_ - Clock::now()) / 2, Seconds(0), Seconds(seconds));
}

std::optional<std::string> Interruption::reason(const Communicator& comm) {
  const Clock::time_point now = Clock::now();
  longest_step_ = std::max<Seconds>(longest_step_, now - last_call_.value_or(now));
  last_call_ = now;
  const bool late = end_ && *end_ - now < margin_ + checkpoint_ + 2 * longest_step_;
  switch (comm.max(received != 0 ? received.load() : int(late))) {
    case SIGUSR1: return "SIGUSR1";
    case SIGTERM: return "SIGTERM";
    case 1: return "the job's time limit";
    default: return std::nullopt;
  }
}

}  // namespace tuisku
