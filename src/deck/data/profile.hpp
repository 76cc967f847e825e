// A species' density over the box, as the deck's formula gives it.
#pragma once

#include <memory>
#include <string>

#include "physics/real3.hpp"

namespace tuisku {

/// Positions are in cells. It is for one thread of the host.
class Profile {
 public:
  /// Throws std::invalid_argument if the formula has a mistake, or a sample of its values is no density.
  Profile(const std::string& formula, const Real3& origin, const Real3& size, const Int3& cells);
  Profile(const Profile&) = delete;
  Profile& operator=(const Profile&) = delete;
  ~Profile();

  /// Throws std::invalid_argument if it is negative, too large or not a number there.
  [[nodiscard]] double at(const Real3& x) const;
  [[nodiscard]] double in_cell(const Int3& cell) const { return at(to_real(cell) + Real3{0.5, 0.5, 0.5}); }
  /// These take about so many of the cells, spread evenly, and pass over a value that is no density.
  [[nodiscard]] double mean_in(const Box& cells, double samples = 4096, const Real3& from_middles = {}) const;
  [[nodiscard]] double peak() const { return peak_; }

 private:
  struct Parser;

  template <class Visit>
  void sample(const Box& cells, double samples, Visit visit) const;
  [[nodiscard]] double unchecked(const Real3& x) const;

  std::unique_ptr<Parser> parser_;
  Real3 origin_, edges_;
  double peak_ = 0;
};

}  // namespace tuisku
