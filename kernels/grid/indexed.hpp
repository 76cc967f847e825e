// Moving values by lists of indices: the packing and unpacking of every exchange.
#pragma once

#include "kernels/portability.hpp"

namespace tuisku {

/// For each distinct target, the buffer slots that add to it, in a fixed order.
struct SumPlan {
  Array<int> targets, first, slots;
};

/// buffer[n] = from[indices[n]]
template <class T>
void gather(const Array<T>& from, const Array<int>& indices, const Array<T>& buffer);
/// to[indices[n]] = buffer[n]
template <class T>
void scatter(const Array<T>& buffer, const Array<int>& indices, const Array<T>& to);
/// to[target] += scale · its slots of the buffer
template <class T>
void scatter_sum(const Array<T>& buffer, const SumPlan& plan, const Array<T>& to, T scale = 1);
/// to[indices[n]] = 0
template <class T>
void clear(const Array<int>& indices, const Array<T>& to);

/// Plans to[targets[n]] += buffer[n].
SumPlan plan_sum(const std::vector<int>& targets);

}  // namespace tuisku
