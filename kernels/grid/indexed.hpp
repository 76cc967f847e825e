// Moving values by lists of indices: the packing and unpacking of every exchange.
#pragma once

#include "kernels/arrays.hpp"

namespace tuisku {

/// For each distinct target, what adds to it, in a fixed order: slots of a buffer, and as ~index elements of an array.
struct SumPlan {
  Array<int> targets, first, slots;
};

/// Plans to[targets[n]] += buffer[n], except that the last ones come from the elements that `copies` lists.
SumPlan plan_sum(const std::vector<int>& targets, const std::vector<int>& copies = {});

/// Copies the elements that `sources` lists: the first to `buffer` until it is full, and the rest to their `targets`.
template <class T>
void pack_and_copy(const Array<T>& from, const Array<int>& sources, const Array<T>& buffer, const Array<int>& targets,
                   const Array<T>& to);

/// Moves the elements that `sources` lists to `buffer`, and leaves zeros.
template <class T>
void drain(const Array<T>& from, const Array<int>& sources, const Array<T>& buffer);

/// to[targets[n]] = buffer[n]
template <class T>
void unpack(const Array<T>& buffer, const Array<int>& targets, const Array<T>& to);

/// Adds the plan's terms to each target, and leaves zeros in `copies`.
template <class T>
void scatter_sum(const Array<T>& buffer, const Array<T>& copies, const SumPlan& plan, const Array<T>& to);
/// Replaces each target by the sum of its terms, and leaves `copies` alone.
void set_to_sums(const Array<float>& buffer, const Array<float>& copies, const SumPlan& plan, const Array<float>& to);

/// to[indices[n]] = 0
void clear(const Array<int>& indices, const Array<double>& to);

}  // namespace tuisku
