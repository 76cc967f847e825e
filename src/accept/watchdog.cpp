#include "src/accept/watchdog.hpp"

#include <fstream>
#include <iostream>

#include "src/base/failure.hpp"
#include "src/comm/waiting.hpp"

namespace tuisku {

Watchdog::Watchdog(int rank, int ranks, std::filesystem::path marks, double limit_seconds,
                   std::function<void(const std::vector<int>&)> tell)
    : rank_(rank),
      ranks_(ranks),
      marks_(std::move(marks)),
      limit_(limit_seconds),
      tell_(std::move(tell)),
      thread_([this] { watch(); }) {}

Watchdog::~Watchdog() {
  {
    const std::lock_guard lock(mutex_);
    done_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void Watchdog::watch() {
  constexpr int ticks = 20;  // in the time limit
  std::error_code ignored;
  std::unique_lock lock(mutex_);
  unsigned long seen = Waiting::changes;
  for (int still = 0; !wake_.wait_for(lock, std::chrono::duration<double>(limit_ / ticks), [this] { return done_; });) {
    if (const unsigned long now = Waiting::changes; now != seen) {
      if (still >= ticks / 2) std::filesystem::remove(mark(rank_), ignored);
      seen = now;
      still = 0;
      continue;
    }
    const bool waiting = seen % 2 == 1;
    if (++still == ticks / 2 && waiting) {
      std::filesystem::create_directory(marks_, ignored);
      std::ofstream(mark(rank_)).put('\n');
    }
    // A rank that is itself stuck speaks only if no other has. Making the directory settles who does.
    if (still < (waiting ? ticks : 3 * ticks / 2)) continue;
    const bool first = std::filesystem::create_directories(marks_ / "told", ignored);
    if (!first && std::filesystem::exists(marks_ / "told", ignored)) {
      // The teller may be on a node that is cut off, and then nothing that it prints arrives.
      if (rank_ == 0 || rank_ == ranks_ - 1)
        std::cerr << "No progress on rank " + std::to_string(rank_) + ". The job ends; see its report.\n";
      std::this_thread::sleep_for(std::chrono::duration<double>(limit_));  // an exit would have the teller killed
      std::_Exit(int(Status::invalid));
    }
    std::vector<int> hung;
    for (int rank = 0; rank < ranks_; ++rank)
      if (!std::filesystem::exists(mark(rank), ignored)) hung.push_back(rank);
    try {
      tell_(hung);
    } catch (const std::runtime_error& error) {
      std::cerr << error.what() << '\n';
    }
    std::_Exit(int(Status::invalid));
  }
}

}  // namespace tuisku
