// One process's totals by label, and the start of its timeline.
#pragma once

#include <chrono>
#include <string_view>
#include <thread>
#include <unordered_map>

#include "src/profiler/tool/summary.hpp"

namespace tuisku::profiler {

/// A `Label` that does not own its text.
struct Names {
  Kind kind;
  std::string_view name, space = {}, source = {}, source_space = {};
};

/// Threads may take turns in it; each has its own nest of open spans.
class Recorder {
 public:
  explicit Recorder(std::size_t most_events) : most_events_(most_events) { timeline_.events.reserve(most_events); }

  void begin(const Names& names, std::int64_t bytes);
  /// Ends this thread's innermost span, if it has one.
  void end();

  void allocate(std::string_view space, std::string_view name, const void* address, std::int64_t bytes);
  void release(const void* address);

  /// Ends the spans that are still open, and gives the timeline away.
  Summary summarize(int rank, bool with_timeline);

  std::map<std::string, std::string> metadata;

 private:
  struct Total {
    Label label;
    std::int32_t number;
    std::int64_t calls = 0, time = 0, self_time = 0, bytes = 0;
    std::int64_t peak = 0, at_peak = 0, peak_seen = 0;  ///< of memory, where `bytes` are those held now
    Total* space = nullptr;
  };
  struct Span {
    Total* total;
    std::int64_t start, inner;
    std::size_t event;
  };
  struct Thread {
    std::thread::id id;
    std::int32_t number;
    std::vector<Span> open;
  };
  struct Block {
    Total* total;
    std::int64_t bytes;
  };

  Total& find(const Names& names);
  Thread& this_thread();
  void end(Thread& thread);
  void hold(Total& total, std::int64_t change);
  void record(const Event& event);
  [[nodiscard]] std::int64_t now() const;

  std::size_t most_events_;
  std::chrono::steady_clock::time_point origin_ = std::chrono::steady_clock::now();
  std::string key_;  ///< kept, so that a look-up allocates nothing
  std::unordered_map<std::string, Total> totals_;
  std::vector<Thread> threads_;
  std::unordered_map<const void*, Block> blocks_;
  Timeline timeline_{};
};

}  // namespace tuisku::profiler
