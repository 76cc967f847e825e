// What Kokkos is asked to do, heard through its tools interface.
#pragma once

#include <Kokkos_Core.hpp>
#include <map>
#include <string>

namespace tuisku {

/// Listens while it lives, in place of any other tool; there is at most one. Kokkos fences every kernel meanwhile, so
/// each has its own time, and their sum is more than a GPU would otherwise take.
class LaunchLog {
 public:
  struct Entry {
    long calls = 0;
    double seconds = 0;
  };

  LaunchLog();
  LaunchLog(const LaunchLog&) = delete;
  LaunchLog& operator=(const LaunchLog&) = delete;
  ~LaunchLog();

  /// The kernels, copies and fills whose labels start with a prefix. A copy or fill has its destination's label.
  [[nodiscard]] Entry total(const std::string& prefix = "") const;

  /// Where the host waits for the device: reductions, scans, copies to and from the host, and fences.
  long synchronisations = 0;
  long allocations = 0;
  long reductions_over_ranks = 0, exchanges = 0;

 private:
  void begin(const char* label);
  void end();

  Kokkos::Tools::Experimental::EventSet others_;
  std::map<std::string, Entry> entries_;
  Entry* open_ = nullptr;
  int depth_ = 0;  ///< Kokkos does some copies and fills by kernels of its own
  Kokkos::Timer timer_;
};

}  // namespace tuisku
