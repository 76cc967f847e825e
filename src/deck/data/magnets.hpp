// A magnetic field that varies in space. Everything is in the deck's units.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "physics/real3.hpp"

namespace tuisku {

struct Dipole {
  Real3 center, moment;
};

/// One turn of thin wire. Its field at the centre is along the axis if the current is positive.
struct Coil {
  Real3 center, axis;
  double radius, current;
};

struct FieldFile {
  std::string key, file, record;  ///< the first is its place in the deck
};

/// The deck's parts of such a field.
struct Magnets {
  std::vector<Dipole> dipoles;
  std::vector<Coil> coils;
  std::vector<FieldFile> files;

  [[nodiscard]] bool any() const { return !dipoles.empty() || !coils.empty() || !files.empty(); }
};

/// A field on a grid of its own, along x, y and z, or along r, nothing and z about the z axis.
struct FieldMap {
  struct Component {
    Int3 count{1, 1, 1};
    Real3 first{}, spacing{1, 1, 1};
    Triple<std::int64_t> stride{};
    std::vector<double> values{};

    /// Linear between the values, and level beyond them.
    [[nodiscard]] double at(const Real3& x) const;
  };

  bool is_cylindrical = false;
  Triple<Component> components;
  std::uint64_t checksum = 0;

  [[nodiscard]] Real3 at(const Real3& x) const;
};

/// The sum of all parts, the uniform ones too.
struct AppliedField {
  Real3 uniform;
  Magnets magnets;
  std::vector<FieldMap> maps;  ///< of its files
  double permeability;
  double core;  ///< within this of a dipole or a coil's wire, the field grows no further

  /// At the nodes outside the solids: the most that it is, where, and its most over its least at the next nodes.
  double strongest = 0, steepness = 1;
  Real3 place{};

  [[nodiscard]] Real3 at(const Real3& x) const;
};

}  // namespace tuisku
