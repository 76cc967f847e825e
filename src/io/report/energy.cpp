#include "src/io/report/energy.hpp"

#include <fmt/format.h>

#include <numeric>

#include "src/io/report/provenance.hpp"

namespace tuisku {

EnergyMeter::EnergyMeter(const Communicator& comm, EnergySource source, std::chrono::milliseconds period)
    : comm_(comm), node_(comm.node()), source_(std::move(source)) {
  const std::vector<EnergyCounter> seen = std::exchange(source_.counters, {});
  std::vector<std::size_t> ids(seen.size());
  for (std::size_t n = 0; n < seen.size(); ++n) ids[n] = std::hash<std::string>()(seen[n].id);
  const std::vector<std::size_t> all = node_.all_gather(ids);
  const auto earlier = all.begin() + node_.sum_before(std::int64_t(ids.size()));
  for (std::size_t n = 0; n < seen.size(); ++n)
    if (std::find(all.begin(), earlier, ids[n]) == earlier) source_.counters.push_back(seen[n]);
  readings_.resize(source_.counters.size());
  joules_.resize(readings_.size());
  if (readings_.empty()) return;
  thread_ = std::thread([this, period] {
    std::unique_lock lock(mutex_);
    while (!wake_.wait_for(lock, period, [this] { return done_; }))
      if (running_) read();
  });
}

EnergyMeter::~EnergyMeter() {
  {
    const std::lock_guard lock(mutex_);
    done_ = true;
  }
  wake_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void EnergyMeter::set_running(bool running) {
  if (running == running_) return;
  const std::lock_guard lock(mutex_);
  read();
  running_ = running;
  has_run_ = true;
}

void EnergyMeter::read() {
  for (std::size_t n = 0; n < readings_.size(); ++n) {
    const EnergyCounter& counter = source_.counters[n];
    const std::optional<double> now = counter.joules();
    if (!now) {
      source_.missing = counter.id + " could not be read";
      return;
    }
    const double used = *now - std::exchange(readings_[n], *now);
    if (!running_) continue;
    if (used < 0 && counter.range == 0) source_.missing = counter.id + " was reset";
    joules_[n] += used < 0 ? used + counter.range : used;
  }
}

Energy EnergyMeter::total() {
  pause();
  if (comm_.min(int(has_run_)) == 0) return {};
  const std::string first = comm_.first_given(source_.name);
  const double joules = std::reduce(joules_.begin(), joules_.end());
  const bool moved = node_.sum(joules) > 0;
  std::string fault = source_.missing;
  if (fault.empty() && source_.name != first)
    fault = fmt::format("the source is {}, and elsewhere {}", source_.name, first);
  if (fault.empty() && !moved) fault = source_.name + " did not advance";
  for (std::size_t n = 0; n < joules_.size() && fault.empty(); ++n)
    if (source_.counters[n].must_advance && readings_[n] > 0 && joules_[n] == 0)
      fault = source_.counters[n].id + " did not advance";
  const std::string missing = comm_.first_given(fault.empty() ? "" : fmt::format("on {}: {}", host_name(), fault));
  if (!missing.empty()) return {std::nullopt, "", missing};
  return {comm_.sum(joules), first, ""};
}

}  // namespace tuisku
