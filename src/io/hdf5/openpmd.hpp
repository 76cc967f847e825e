// One step's file in openPMD 1.1. All values are stored in SI.
#pragma once

#include "src/io/hdf5/datasets.hpp"

namespace tuisku {

/// Powers of metres, kilograms, seconds and amperes.
using Dimension = std::array<double, 4>;

namespace dimension {
inline constexpr Dimension none{}, length{1}, area{2}, density{-3}, mass{0, 1}, momentum{1, 1, -1}, current{0, 0, 0, 1},
    charge{0, 0, 1, 1}, charge_density{-3, 0, 1, 1}, potential{2, 1, -3, -1}, electric_field{1, 1, -3, -1},
    magnetic_field{0, 1, -2, -1}, energy{2, 1, -2}, rate{0, 0, -1}, energy_density{-1, 1, -2}, power_density{-1, 1, -3},
    rate_density{-3, 0, -1};
}

/// The standard allows only ASCII letters, digits and _ in a record's name. Each other byte becomes _, and a name that
/// is then taken gets a number.
std::vector<std::string> record_names(const std::vector<std::string>& names);

class OpenPmdFile {
 public:
  struct Frame {
    std::int64_t step;
    double dt;
    Real3 origin, spacing;
  };

  struct Record {
    std::string name;
    Dimension dimension;
    double steps_later = 0;  ///< than the file's time
    SharedFile::Attributes more = {};
  };

  /// A macro-particle stands for `weight` real ones of this charge and mass.
  struct Kind {
    std::string record, name;
    double charge, mass, weight;
    double velocity;  ///< the store's unit of it
  };

  OpenPmdFile(const Communicator& comm, const Block& block, const Frame& frame);

  /// Stores value(values, node, component) at the nodes; see `add_nodes`. Without a field, every value is NaN.
  template <class Value>
  void mesh(const Record& record, int components, const Array<double>* field, Value value) {
    const std::vector<std::string> paths = describe_mesh(record, components);
    for (int c = 0; c < components; ++c) {
      if (field == nullptr)
        constant(paths[c], std::nan(""), node_shape(block_.mesh));
      else
        add_nodes(file_, paths[c], block_, *field,
                  [=](const double* values, const Int3& node) { return value(values, node, c); });
    }
  }

  /// Positions are half a step later than momenta. Collective.
  void particles(const Kind& kind, const ParticleList& list);

  /// Each rank's points after those of the ranks before it, in cell coordinates, as a species of particles without
  /// mass.
  void points(const std::string& record, const std::string& name, const std::vector<Real3>& positions,
              const std::vector<std::pair<Record, std::vector<double>>>& values);

  /// Writes `directory`/openpmd/data_STEP.h5, and the file by which ParaView finds the series. Collective.
  void write(const std::filesystem::path& directory, bool collective);

 private:
  /// Both return the paths of the components.
  std::vector<std::string> describe(const std::string& group, const Record& record, int components);
  std::vector<std::string> describe_mesh(const Record& record, int components);
  /// What every species has. `own` are this rank's particles, and `patch` is the box of cells that holds them.
  void describe_species(const std::string& group, const std::string& name, double weight, const Stretch& own,
                        const Box& patch);
  void constant(const std::string& path, double value, const Extents& shape);

  SharedFile file_;
  Block block_;
  Frame frame_;
  std::string base_;
};

/// Collective.
bool has_openpmd(const Communicator& comm, const std::filesystem::path& directory, std::int64_t step);

/// Removes the files of the steps after `step`. Collective.
void remove_openpmd_after(const Communicator& comm, const std::filesystem::path& directory, std::int64_t step);

}  // namespace tuisku
