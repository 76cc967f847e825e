// The arrays that every kernel works on.
#pragma once

#include <sys/mman.h>

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "kernels/launch.hpp"

namespace tuisku {

template <class T>
using Array = Kokkos::View<T*>;
template <class T>
using HostSpan = Kokkos::View<T*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;

/// Keeps `peak_device_bytes` of device.hpp up to date.
void note_device_memory();

/// An array left unset. On a host, large ones ask for huge pages, which spares the streaming kernels TLB misses.
template <class T>
Array<T> allocate(const std::string& label, std::size_t size) {
  Array<T> array(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), size);
  constexpr std::size_t huge_page = std::size_t{1} << 21;
  void* start = array.data();
  std::size_t bytes = size * sizeof(T);
  if (device_is_host && std::align(huge_page, huge_page, start, bytes) != nullptr)
    madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
  note_device_memory();
  return array;
}

/// Puts a copy, or a fill with zeros, into the batch if it is small. Returns whether it was.
template <class T>
bool batch_words(const T* from, const Array<T>& to) {
  if (sizeof(T) % 4 != 0 || !joins_batch(std::int64_t(to.size()))) return false;
  submit("", Words{{int(to.size() * sizeof(T) / 4)}, from, to.data()}, std::int64_t(to.size()));
  return true;
}

/// Like a kernel, these two are only queued on a GPU.
template <class T>
void set_zero(const Array<T>& array) {
  if (array.size() > 0 && !batch_words<T>(nullptr, array)) deep_copy_in_turn(Device(), array, T{});
}

template <class T>
void copy(const Array<T>& from, const Array<T>& to) {
  if (to.size() > 0 && !batch_words<T>(from.data(), to)) deep_copy_in_turn(Device(), to, from);
}

template <class T>
Array<T> zeros(const std::string& label, std::size_t size) {
  Array<T> array = allocate<T>(label, size);
  set_zero(array);
  return array;
}

template <class T>
Array<T> slice(const Array<T>& array, std::size_t first, std::size_t size) {
  return Kokkos::subview(array, std::make_pair(first, first + size));
}

template <class T>
void copy_to_device(const Array<T>& array, const std::vector<T>& values) {
  if (!values.empty()) deep_copy_in_turn(array, HostSpan<const T>(values.data(), values.size()));
}

template <class T>
Array<T> to_device(const std::string& label, const std::vector<T>& values) {
  Array<T> array = allocate<T>(label, values.size());
  copy_to_device(array, values);
  return array;
}

template <class T>
std::vector<T> to_host(const Array<T>& array) {
  std::vector<T> values(array.size());
  if (!values.empty()) deep_copy_in_turn(HostSpan<T>(values.data(), values.size()), array);
  return values;
}

inline constexpr double spare_capacity = 1.25;

/// Makes room for `size` elements, times `spare_capacity`, and keeps the first `kept`. On a GPU those wait on the host,
/// so that the device never holds both arrays.
template <class T>
void reserve(Array<T>& array, std::size_t size, std::size_t kept = 0) {
  if (size <= array.size()) return;
  flush_batch();
  const std::string label = array.label();
  Kokkos::View<T*, typename Array<T>::array_layout, Kokkos::HostSpace> values;
  if (kept > 0) values = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), slice(array, 0, kept));
  array = {};
  array = allocate<T>(label, std::size_t(spare_capacity * double(size)));
  if (kept > 0) deep_copy_in_turn(slice(array, 0, kept), values);
}

/// The array itself where the host can read it, and otherwise a copy.
template <class T>
auto on_host(const Array<T>& array) {
  flush_batch();
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), array);
}

template <class T>
T element(const Array<T>& array, std::size_t index) {
  T value{};
  deep_copy_in_turn(value, Kokkos::subview(array, index));
  return value;
}

}  // namespace tuisku
