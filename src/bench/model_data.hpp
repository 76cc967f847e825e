// How the programming models' problems fill their arrays.
#pragma once

#include "physics/random.hpp"
#include "src/bench/model_problems.hpp"

namespace tuisku::models {

using Addresses = std::vector<double*>;

inline constexpr double not_written = std::numeric_limits<double>::quiet_NaN();

/// On all threads, so that each page of memory lies near the core that will use it.
template <class Value>
HostArray tabulate(std::size_t size, Value value) {
  const std::string label = "tuisku::models::data";
  HostArray array =
      device_is_host ? HostArray(Kokkos::create_mirror_view(allocate<double>(label, size))) : HostArray(label, size);
  launch(label.c_str(), HostRange(0, size), [&](std::int64_t i) { array(i) = value(i); });
  return array;
}

inline double noise(int stream, std::int64_t i) { return Random(stream).branch(i).uniform(); }

inline HostArray noise_array(int stream, std::size_t size, double least) {
  return tabulate(size, [=](std::int64_t i) { return least + noise(stream, i); });
}

Problem push_problem(int edge);
Problem deposit_problem(int edge);

}  // namespace tuisku::models
