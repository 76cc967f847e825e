// The data that every programming model works on, and its answers by plain loops that share no formula with them.
#pragma once

#include <functional>

#include "kernels/arrays.hpp"
#include "kernels/models/port.hpp"

namespace tuisku::models {

using HostArray = Array<double>::host_mirror_type;

struct Problem {
  std::int64_t n;  ///< elements, the matrix's order, cells along an edge, or particles
  double bytes;    ///< that a call must read and write
  std::vector<HostArray> inputs;
  HostArray expected;  ///< NaN where a kernel must not write
  /// Given the port's addresses of the inputs, and then of the answer.
  std::function<void(Port&, const std::vector<double*>&)> call;
  bool answers_to_host = false;  ///< the answer's address is then the host's
  /// For a kernel that works in place. They come before each call and after the last, and are not timed.
  std::function<void(Port&, const std::vector<double*>&)> rewind = nullptr, finish = nullptr;
  /// For an answer in no fixed order: its size, and what of it must equal `expected`.
  std::size_t answer_size = expected.size();
  std::function<HostArray(const HostArray&)> digest = [](const HostArray& answer) { return answer; };
};

/// Each is made for an edge, and its largest array has about edge³ doubles.
const std::vector<std::pair<std::string, std::function<Problem(int edge)>>>& problems();

/// All NaN.
HostArray blank_array(std::size_t size);

/// The largest difference over the largest expected value; infinite where only one of the two is NaN.
double largest_error(const HostArray& found, const HostArray& expected);

}  // namespace tuisku::models
