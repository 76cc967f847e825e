// device.hpp under SYCL.
#include "kernels/device.hpp"

#ifdef KOKKOS_ENABLE_SYCL

#include <stdexcept>

#include "kernels/warp.hpp"

namespace tuisku {
namespace {

const sycl::device& sycl_device() {
  static const sycl::device chosen = Device().sycl_queue().get_device();
  return chosen;
}

std::optional<std::int64_t> peak_bytes;

}  // namespace

// SYCL does not say which threads share a sub-group.
void check_device() {
  constexpr int threads = 2 * warp_lanes;
  const Array<int> totals = allocate<int>("tuisku::device::warp_totals", threads);
  launch(
      "tuisku::device::try_warps", Teams<threads>(1, threads),
      KOKKOS_LAMBDA(const Team& team) { totals(team.team_rank()) = warp_total(team.team_rank()); });
  const std::vector<int> found = to_host(totals);
  for (int thread = 0; thread < threads; ++thread)
    if (found[thread] != warp_lanes * (thread - thread % warp_lanes) + warp_lanes * (warp_lanes - 1) / 2)
      throw std::runtime_error("the sub-groups of " + device_model() +
                               " are not 32 neighbouring threads of a team, as the kernels need");
}

std::string device_model() { return sycl_device().get_info<sycl::info::device::name>(); }

std::string device_name() {
  if (!sycl_device().has(sycl::aspect::ext_intel_pci_address)) return device_model();
  return device_model() + " " + sycl_device().get_info<sycl::ext::intel::info::device::pci_address>();
}

std::string device_runtime() { return "SYCL, driver " + sycl_device().get_info<sycl::info::device::driver_version>(); }

double device_memory() { return double(sycl_device().get_info<sycl::info::device::global_mem_size>()); }

bool device_shares_host_memory() { return sycl_device().is_cpu(); }

void note_device_memory() {
  if (!sycl_device().has(sycl::aspect::ext_intel_free_memory)) return;
  const auto free = std::int64_t(sycl_device().get_info<sycl::ext::intel::info::device::free_memory>());
  peak_bytes = std::max(peak_bytes.value_or(0), std::int64_t(device_memory()) - free);
}

std::optional<std::int64_t> peak_device_bytes() { return peak_bytes; }

void forget_peak_device_bytes() { peak_bytes.reset(); }

std::shared_ptr<const Device> make_urgent_queue() {
  const sycl::property_list urgent{sycl::property::queue::in_order(),
                                   sycl::ext::oneapi::property::queue::priority_high()};
  return std::make_shared<Device>(sycl::queue(Device().sycl_queue().get_context(), sycl_device(), urgent));
}

/// Kokkos' queue does not time its events, so a task in the queue reads the host's clock.
struct Moment::Event {
  sycl::event passed;
  std::chrono::steady_clock::time_point time;
};

void Moment::record() {
  flush_batch();
  event_ = std::make_shared<Event>();
  const std::weak_ptr<Event> event = event_;
  event_->passed = Device().sycl_queue().submit([&](sycl::handler& commands) {
    commands.host_task([event] {
      if (const auto wanted = event.lock()) wanted->time = std::chrono::steady_clock::now();
    });
  });
}

double Moment::seconds_since(const Moment& earlier) const {
  event_->passed.wait_and_throw();
  return std::chrono::duration<double>(event_->time - earlier.event_->time).count();
}

}  // namespace tuisku

#endif
