// Energy to solution: what all nodes use while the time steps run.
#pragma once

#include <condition_variable>
#include <thread>

#include "src/comm/communicator.hpp"
#include "src/io/report/energy_counters.hpp"

namespace tuisku {

struct Energy {
  std::optional<double> joules;
  std::string source;
  std::string missing = "there was no time step to measure";  ///< why there are no joules
};

/// Each counter is read by the first of a node's ranks that sees it.
class EnergyMeter {
 public:
  /// A thread reads the counters once a period, so that none wraps around unseen. RAPL's can in four minutes.
  /// Collective.
  explicit EnergyMeter(const Communicator& comm, EnergySource source = best_energy_source(),
                       std::chrono::milliseconds period = std::chrono::seconds(10));
  EnergyMeter(const EnergyMeter&) = delete;
  EnergyMeter& operator=(const EnergyMeter&) = delete;
  ~EnergyMeter();

  /// It starts paused. Each of these costs nothing if it changes nothing.
  void resume() { set_running(true); }
  void pause() { set_running(false); }

  /// Pauses, and adds up the nodes. There are no joules unless all of them gave some, from one source. Collective.
  Energy total();

 private:
  void set_running(bool running);
  /// Under the lock. While running, counts what was used since the reading before.
  void read();

  Communicator comm_, node_;
  EnergySource source_;
  std::vector<double> readings_, joules_;  ///< of each counter
  bool running_ = false, has_run_ = false, done_ = false;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::thread thread_;
};

}  // namespace tuisku
