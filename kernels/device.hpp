// What this rank computes on.
#pragma once

#include <chrono>
#include <optional>

#include "kernels/arrays.hpp"

namespace tuisku {

/// Starts Kokkos, before MPI, on a GPU or a share of the cores that the node's other ranks leave to this one.
void start_device(int& argc, char** argv);

/// Throws if the kernels would be wrong on this device.
void check_device();

/// The model of the host's processor.
std::string processor_model();
/// The processor's or the GPU's model; and the same with a GPU's PCI bus id.
std::string device_model();
std::string device_name();
/// The version of HIP, CUDA, SYCL or OpenMP that runs the kernels.
std::string device_runtime();
/// The bytes of a GPU's memory, or of the node's.
double device_memory();
/// Whether that is the host's memory too, as on a CPU or an MI300A.
bool device_shares_host_memory();
/// The most of a GPU's memory that has been in use, also by its runtime and by other processes.
std::optional<std::int64_t> peak_device_bytes();
void forget_peak_device_bytes();

/// A second queue, whose work a GPU does beside the default queue's, and sooner. It is the default queue on a host, and
/// before Kokkos Kernels 3.6, whose gemm knows no other.
std::shared_ptr<const Device> make_urgent_queue();

/// The time at which the device has done all that was queued before `record`. Recording does not wait.
class Moment {
 public:
  void record();
  /// Waits until this moment has come.
  [[nodiscard]] double seconds_since(const Moment& earlier) const;

 private:
#if TUISKU_CPU_VARIANT
  std::chrono::steady_clock::time_point time_;
#else
  struct Event;
  std::shared_ptr<Event> event_;
#endif
};

}  // namespace tuisku
