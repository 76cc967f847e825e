// From the deck's shapes to patches in the program's units.
#pragma once

#include "src/comm/memory.hpp"
#include "src/deck/deck.hpp"
#include "src/geometry/tree.hpp"
#include "src/sim/problem.hpp"

namespace tuisku {

class ShapeReader {
 public:
  /// Collective.
  ShapeReader(const Communicator& comm, const Deck& deck)
      : comm_(comm),
        memory_(comm),
        folder_(deck.file.parent_path()),
        origin_(deck.grid.origin),
        scale_(1 / unit_length(deck)) {}

  /// Throws a Failure for a bad STL file. A good one's checksum goes to `file_checksum`. Collective.
  [[nodiscard]] std::vector<Patch> patches_of(const ShapeSettings& shape, std::uint64_t* file_checksum = nullptr) const;
  [[nodiscard]] Real3 place(const Real3& x) const { return scale_ * (x - origin_); }
  [[nodiscard]] double length(double given) const { return scale_ * given; }

 private:
  [[nodiscard]] std::vector<Patch> patches_of_file(const shapes::Stl& stl, std::uint64_t* file_checksum) const;

  Communicator comm_;
  MemoryLimits memory_;
  std::filesystem::path folder_;
  Real3 origin_;
  double scale_;
};

/// A shape in one plane has no inside.
bool is_sheet(const std::vector<Patch>& patches);

}  // namespace tuisku
