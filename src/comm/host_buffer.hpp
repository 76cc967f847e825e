// Where device memory waits on the host for an MPI that cannot read it.
#pragma once

#include "kernels/device.hpp"

namespace tuisku {

/// Its copies are only queued: wait for the queue before reading what was fetched, or changing what is being delivered.
class HostBuffer {
 public:
  static constexpr const char* label = "tuisku::mpi::host_buffer";

  /// Returns its start. What it held may be lost.
  char* make_room(std::size_t bytes) {
    if (bytes <= bytes_.size()) return bytes_.data();
    wait_for_device();
    bytes_ = Bytes(Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string(label)), bytes + bytes / 2);
    return bytes_.data();
  }

  void fetch(const Device& queue, void* device, std::size_t offset, std::size_t bytes) const {
    if (bytes > 0) deep_copy_in_turn(queue, part(offset, bytes), DeviceBytes(static_cast<char*>(device), bytes));
  }

  void deliver(const Device& queue, void* device, std::size_t offset, std::size_t bytes) const {
    if (bytes > 0) deep_copy_in_turn(queue, DeviceBytes(static_cast<char*>(device), bytes), part(offset, bytes));
  }

 private:
  using Bytes = Kokkos::View<char*, PinnedSpace>;
  using DeviceBytes = Kokkos::View<char*, Device, Kokkos::MemoryUnmanaged>;

  [[nodiscard]] Bytes part(std::size_t offset, std::size_t bytes) const {
    return Kokkos::subview(bytes_, std::make_pair(offset, offset + bytes));
  }

  Bytes bytes_;
};

}  // namespace tuisku
