// How hot loops address an array. A plain pointer lets the compiler keep it in a register, but escapes Kokkos' bounds
// checks. So where those are on, a Pointer carries its array's bounds with it.
#pragma once

#include <Kokkos_Core.hpp>

namespace tuisku {

#ifdef KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK

template <class T>
struct Pointer {
  T* array;
  std::ptrdiff_t size, offset;

  /// `count` elements from index i, which must all lie in the array.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION T* span(std::ptrdiff_t i, std::ptrdiff_t count) const {
    if (offset + i < 0 || offset + i + count > size) Kokkos::abort("tuisku: an index is out of its array's bounds");
    return array + offset + i;
  }
  KOKKOS_INLINE_FUNCTION T& operator[](std::ptrdiff_t i) const { return *span(i, 1); }
  KOKKOS_INLINE_FUNCTION Pointer operator+(std::ptrdiff_t i) const { return {array, size, offset + i}; }
  KOKKOS_INLINE_FUNCTION explicit operator bool() const { return array != nullptr; }
  template <class U, class = std::enable_if_t<std::is_same_v<U, const T>>>
  KOKKOS_INLINE_FUNCTION operator Pointer<U>() const {
    return {array, size, offset};
  }
};

template <class T>
KOKKOS_INLINE_FUNCTION Pointer<T> pointer(const Kokkos::View<T*>& array) {
  return {array.data(), std::ptrdiff_t(array.size()), 0};
}
template <class T, int Size>
KOKKOS_INLINE_FUNCTION Pointer<const T> pointer(const T (&array)[Size]) {
  return {array, Size, 0};
}
template <class T>
KOKKOS_INLINE_FUNCTION T* span(Pointer<T> from, std::ptrdiff_t count) {
  return from.span(0, count);
}
template <class T>
KOKKOS_INLINE_FUNCTION T* address(Pointer<T> at) {
  return at.array + at.offset;
}

#else

template <class T>
using Pointer = T*;

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T* pointer(const Kokkos::View<T*>& array) {
  return array.data();
}
template <class T, int Size>
KOKKOS_FORCEINLINE_FUNCTION const T* pointer(const T (&array)[Size]) {
  return array;
}
/// A plain pointer to `count` elements, for vector loads. All of them are checked.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T* span(T* from, std::ptrdiff_t /*count*/) {
  return from;
}
/// Never checked, since a prefetch may reach past an array.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T* address(T* at) {
  return at;
}

#endif

}  // namespace tuisku
