// The faults of `--inject`. They act on a rank's real work, and nothing that judges the ranks knows of them.
#pragma once

#include <string>

#include "src/comm/communicator.hpp"

namespace tuisku {

class Fault {
 public:
  enum class Place { none, slow, screen, particles, matrix, checkpoint };

  /// From `slow:RANK`, `flip:RANK` or `flip:RANK:PLACE`, or from nothing. A slow rank waits
  /// after each kernel for as long as that took. Throws a Failure on other text.
  Fault(const Communicator& comm, const std::string& text);
  Fault(const Fault&) = delete;
  Fault& operator=(const Fault&) = delete;
  ~Fault();

  /// Flips a bit of device memory, the first time that this rank passes the fault's place.
  void pass(Place place, void* data, std::size_t bit);

  /// Whether this rank has a flip still to make.
  [[nodiscard]] bool pending() const { return place_ != Place::none && place_ != Place::slow; }

 private:
  Place place_ = Place::none;
  Kokkos::Tools::Experimental::EventSet tools_;
};

}  // namespace tuisku
