// How a run ends, and the failures that all ranks meet together.
#pragma once

#include <stdexcept>

namespace tuisku {

enum class Status { valid = 0, error = 1, invalid = 2, interrupted = 3, slow = 5 };

/// Thrown on every rank at once, so that all unwind and one prints. Any other exception is one rank's alone: that
/// rank names itself and aborts the job.
struct Failure : std::runtime_error {
  Failure(Status status, const std::string& message) : std::runtime_error(message), status(status) {}
  Status status;
};

}  // namespace tuisku
