// Kokkos' callbacks, which a program may set for itself. No tool's library is loaded.
#pragma once

#include <cstdint>
#include <string>

namespace Kokkos::Tools {

inline bool profileLibraryLoaded() { return false; }
inline void declareMetadata(const std::string&, const std::string&) {}

namespace Experimental {

struct EventSet {
  using Begin = void (*)(const char*, std::uint32_t, std::uint64_t*);
  using End = void (*)(std::uint64_t);
  Begin begin_parallel_for, begin_parallel_reduce, begin_parallel_scan;
  End end_parallel_for, end_parallel_reduce, end_parallel_scan;
  void (*begin_deep_copy)(int, const char*, const void*, int, const char*, const void*, std::uint64_t);
  void (*allocate_data)(int, const char*, const void*, std::uint64_t);
  void (*profile_event)(const char*), (*push_region)(const char*);
  void (*end_deep_copy)(), (*pop_region)();
};
inline EventSet callbacks{};
inline EventSet get_callbacks() { return callbacks; }
inline void set_callbacks(const EventSet& set) { callbacks = set; }

// With no tuning tool, the rest of that interface is never called.
inline bool have_tuning_tool() { return false; }
enum ValueType { kokkos_value_int64 };
enum StatisticalCategory { kokkos_value_ratio, kokkos_value_ordinal };
enum CandidateValueType { kokkos_value_unbounded, kokkos_value_set };
struct VariableInfo {
  int type, category, valueQuantity, candidates;
};
struct VariableValue {
  struct {
    std::int64_t int_value;
  } value;
};
inline constexpr auto unused = [](const auto&...) { return 0; };
inline constexpr auto declare_input_type = unused, declare_output_type = unused, make_candidate_set = unused,
                      set_input_values = unused, request_output_values = unused, get_new_context_id = unused,
                      begin_context = unused, end_context = unused;
inline VariableValue make_variable_value(std::size_t, std::int64_t value) { return {{value}}; }

}  // namespace Experimental
}  // namespace Kokkos::Tools

namespace emulator {

using Kokkos::Tools::Experimental::callbacks;

template <class Callback, class... Arguments>
void tell(Callback callback, Arguments... arguments) {
  if (callback != nullptr) callback(arguments...);
}

}  // namespace emulator

namespace Kokkos::Profiling {

inline void markEvent(const char* name) { emulator::tell(emulator::callbacks.profile_event, name); }
inline void pushRegion(const char* name) { emulator::tell(emulator::callbacks.push_region, name); }
inline void popRegion() { emulator::tell(emulator::callbacks.pop_region); }

}  // namespace Kokkos::Profiling
