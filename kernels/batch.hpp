// Small kernels, joined into one launch.
//
// A launch costs a GPU more than a few thousand elements of work do. So while a Batch is open, a small kernel waits.
// Before the next launch, copy or wait, one team runs all that have waited, with a barrier after each. A host runs a
// small kernel at once on the calling thread, which is sooner than it could wake the others.
//
// A kernel that can wait is a *task*: a plain value of a type that batch.cpp lists. See `submit` in launch.hpp.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

namespace tuisku {

/// A block of 16³ cells takes one team about as long as a launch takes.
inline constexpr std::int64_t most_batched_elements = 5000;

/// Open while it lives; they may nest. Tasks hold bare pointers, so an array that one uses must outlive the batch, or
/// the next wait for the device.
class Batch {
 public:
  Batch();
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;
  ~Batch();
};

/// Whether a task on so many elements should wait.
bool joins_batch(std::int64_t elements);

template <class Task>
void add_to_batch(const Task& task);

/// Launches the tasks that wait.
void flush_batch();

/// A series of tasks that never changes, kept on the device. Tasks of any size join it.
class Replay {
 public:
  /// `work` must do nothing but submit tasks. On a GPU it is called only the first time.
  void run(const std::function<void()>& work);

 private:
  struct Recording;
  std::shared_ptr<const Recording> recording_;
};

}  // namespace tuisku
