// Numbers that kernels find, for later kernels and for the host.
#pragma once

#include "kernels/arrays.hpp"

namespace tuisku {

/// Where a kernel puts them.
template <class T>
struct Outlet {
  T *on_device, *on_host;

  KOKKOS_FORCEINLINE_FUNCTION void put(int n, T value) const { on_device[n] = on_host[n] = value; }
};

/// A kernel writes each to the device's memory and straight to the host's, so none needs a copy. Reading waits for the
/// device only if the host has not done so since, so one wait serves all that were asked for before it.
template <class T>
class Readings {
 public:
  Readings() = default;
  Readings(const std::string& label, std::size_t count)
      : on_device_(zeros<T>(label, count)), on_host_(label, count), asked_at_(std::make_shared<std::uint64_t>(never)) {}

  /// For a kernel that is queued before the next wait.
  [[nodiscard]] Outlet<T> outlet(std::size_t first = 0) const {
    *asked_at_ = device_waits;
    return {on_device_.data() + first, on_host_.data() + first};
  }
  [[nodiscard]] const Array<T>& on_device() const { return on_device_; }

  [[nodiscard]] std::vector<T> read() const {
    if (*asked_at_ == device_waits) wait_for_device();
    return {on_host_.data(), on_host_.data() + on_host_.size()};
  }

 private:
  static constexpr std::uint64_t never = ~std::uint64_t{0};

  Array<T> on_device_;
  Kokkos::View<T*, PinnedSpace> on_host_;
  std::shared_ptr<std::uint64_t> asked_at_;  ///< `device_waits` then; copies share it, as they do the arrays
};

using Sums = Readings<double>;

}  // namespace tuisku
