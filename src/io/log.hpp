// What the root prints while a command runs.
#pragma once

#include <fmt/ranges.h>

#include <chrono>

#include "src/io/report.hpp"

namespace tuisku {

class Log {
 public:
  explicit Log(const Communicator& comm) : root_(comm.is_root()) {}

  template <class... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) const {
    write(fmt::format(format, std::forward<Args>(args)...) + "\n");
  }
  void write(const std::string& text) const;

  void machine(const Communicator& comm) const;
  void phases(const Json& seconds) const;
  void warning(const Warning& warning) const { line("Warning ({}): {}", warning.name, warning.message); }
  void checks(const std::vector<Check>& checks) const;

 private:
  bool root_;
};

/// A bar that redraws itself on a terminal; in a job log, a line at each tenth of the run and at least each minute.
class Progress {
 public:
  Progress(const Log& log, std::int64_t first_step, std::int64_t steps);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void update(std::int64_t step, int iterations);

 private:
  using Clock = std::chrono::steady_clock;

  Log log_;
  std::int64_t first_step_, steps_;
  bool terminal_, bar_open_ = false;
  Clock::time_point start_ = Clock::now(), shown_ = start_;
};

std::string format_bytes(double bytes);

}  // namespace tuisku
