// Kokkos' views and copies, for contiguous arrays of up to two dimensions.
#pragma once

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <utility>

#include "tests/emulator/runtime.hpp"
#include "tests/emulator/tools.hpp"

namespace emulator {

/// Shared by the host's views. As on a GPU, those in a kernel are not counted, and freeing waits for the device.
class Allocation {
 public:
  Allocation() = default;
  Allocation(const std::string& label, std::size_t bytes, bool on_host, bool pinned)
      : record_(new Record{label, on_host ? std::calloc(bytes + 1, 1) : allocate(label, bytes), 1}) {
    if (pinned) pin(record_->data, bytes);
    tell(callbacks.allocate_data, 0, label.c_str(), record_->data, bytes);
  }
  Allocation(const Allocation& other) : record_(running == nullptr ? other.record_ : nullptr) {
    if (record_ != nullptr) ++record_->users;
  }
  Allocation& operator=(Allocation other) {
    std::swap(record_, other.record_);
    return *this;
  }
  ~Allocation() {
    if (record_ != nullptr) leave(record_);
  }

  [[nodiscard]] void* data() const { return record_->data; }
  [[nodiscard]] std::string label() const { return record_ != nullptr ? record_->label : ""; }

 private:
  struct Record {
    std::string label;
    void* data;
    int users;
  };

  [[gnu::noinline]] static void leave(Record* record) {
    if (--record->users > 0) return;
    finish_all();
    pin(record->data, 0);
    on_device(record->data) ? release(record->data) : std::free(record->data);
    delete record;
  }

  Record* record_ = nullptr;
};

}  // namespace emulator

namespace Kokkos {

struct LayoutLeft {};
struct MemoryUnmanaged {};
inline constexpr struct {
} WithoutInitializing;

template <class Tag>
std::string view_alloc(Tag, const std::string& label) {
  return label;
}

/// On the device it starts poisoned, and on the host as zeros.
template <class Data, class... Properties>
struct View {
  using value_type = std::remove_pointer_t<std::remove_pointer_t<Data>>;
  using device_type = Cuda;
  using array_layout = LayoutLeft;
  using host_mirror_type = View<Data, HostSpace>;
  static constexpr bool on_host =
      (... || (std::is_same_v<Properties, HostSpace> || std::is_same_v<Properties, CudaHostPinnedSpace>));

  emulator::Allocation allocation;
  value_type* values = nullptr;
  std::size_t rows = 0, columns = 1;

  View() = default;
  View(const std::string& label, std::size_t size)
      : allocation(label, size * sizeof(value_type), on_host, (... || std::is_same_v<Properties, CudaHostPinnedSpace>)),
        values(static_cast<value_type*>(allocation.data())),
        rows(size) {}
  View(value_type* data, std::size_t rows, std::size_t columns = 1) : values(data), rows(rows), columns(columns) {}
  /// A host's view may name its layout or not.
  template <class Other, std::enable_if_t<on_host && std::is_same_v<Other, View<Data, HostSpace>>, int> = 0>
  View(const Other& other)
      : allocation(other.allocation), values(other.values), rows(other.rows), columns(other.columns) {}

  [[nodiscard]] value_type* data() const { return values; }
  [[nodiscard]] std::size_t size() const { return rows * columns; }
  [[nodiscard]] std::string label() const { return allocation.label(); }
  value_type& operator()(std::size_t i) const {
    if (i >= rows) outside();
    return values[i];
  }

  [[noreturn, gnu::noinline]] static void outside() { emulator::fail("an index is outside its view"); }
  /// For a copy.
  [[nodiscard]] auto* reach() const {
    using T = std::remove_const_t<value_type>;
    return on_host ? const_cast<T*>(values) : static_cast<T*>(emulator::engine_address(values, size() * sizeof(T)));
  }
};

template <class Data, class... P>
View<Data, P...> subview(View<Data, P...> view, std::pair<std::size_t, std::size_t> range) {
  if (range.first > range.second || range.second > view.rows) view.outside();
  view.values += range.first;
  view.rows = range.second - range.first;
  return view;
}

template <class Data, class... P>
View<Data, P...> subview(const View<Data, P...>& view, std::size_t index) {
  return subview(view, {index, index + 1});
}

template <class To, class... P, class From, class... Q>
void deep_copy(const Cuda& space, const View<To, P...>& to, const View<From, Q...>& from) {
  if (to.size() != from.size()) emulator::fail("a copy's two views differ in size");
  emulator::tell(emulator::callbacks.begin_deep_copy, 0, to.label().c_str(), to.data(), 0, from.label().c_str(),
                 from.data(), to.size() * sizeof(*to.data()));
  space.cuda_stream()->emplace_back(
      [target = to.reach(), source = from.reach(), size = to.size()] { std::copy_n(source, size, target); });
  emulator::tell(emulator::callbacks.end_deep_copy);
}

template <class T, class... P>
void deep_copy(const Cuda& space, const View<T*, P...>& to, const T& value) {
  emulator::tell(emulator::callbacks.begin_deep_copy, 0, to.label().c_str(), to.data(), 0, "Scalar", &value,
                 to.size() * sizeof(T));
  space.cuda_stream()->emplace_back(
      [target = to.reach(), size = to.size(), value] { std::fill_n(target, size, value); });
  emulator::tell(emulator::callbacks.end_deep_copy);
}

template <class To, class... P, class From>
void deep_copy(const View<To, P...>& to, const From& from) {
  fence();
  deep_copy(Cuda(), to, from);
  fence();
}

template <class T>
std::enable_if_t<std::is_arithmetic_v<T>> deep_copy(T& value, const View<T*>& from) {
  deep_copy(View<T*, HostSpace>(&value, 1), from);
}

template <class Data>
View<Data, HostSpace> create_mirror_view(const View<Data>& view) {
  return {"mirror", view.size()};
}

template <class Data>
View<Data, HostSpace> create_mirror_view_and_copy(HostSpace, const View<Data>& view) {
  View<Data, HostSpace> mirror = create_mirror_view(view);
  deep_copy(mirror, view);
  return mirror;
}

}  // namespace Kokkos
