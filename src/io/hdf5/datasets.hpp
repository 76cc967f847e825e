// How a run's data lie in the datasets of a shared file. No rank handles more than its own part.
#pragma once

#include "kernels/particles/store/listing.hpp"
#include "src/io/hdf5/shared_file.hpp"

namespace tuisku {

/// Nodes are indexed [x][y][z], the one order that every reader of openPMD takes rightly.
Extents node_shape(const Mesh& mesh);
Slab owned_slab(const Block& block);

/// Calls visit(node) for the owned nodes, in the order of their slab.
template <class Visit>
void for_each_owned(const Block& block, Visit visit) {
  const Box& box = block.owned;
  for (int i = box.low[0]; i < box.high[0]; ++i)
    for (int j = box.low[1]; j < box.high[1]; ++j)
      for (int k = box.low[2]; k < box.high[2]; ++k) visit(Int3{i, j, k});
}

/// Stores value(values, node), where `values` is the host's copy of the field at the time of writing.
template <class Value>
void add_nodes(SharedFile& file, const std::string& path, const Block& block, const Array<double>& field, Value value) {
  file.dataset(path, node_shape(block.mesh));
  file.fill([=](SlabWriter& writer) {
    const auto values = on_host(field);
    std::vector<double> slab;
    slab.reserve(block.owned.size());
    for_each_owned(block, [&](const Int3& node) { slab.push_back(value(values.data(), node)); });
    writer.write(path, owned_slab(block), slab.data());
  });
}

/// A stretch of a one-dimensional dataset.
struct Stretch {
  std::int64_t first, count, total;

  /// This rank's `count` after those of the ranks before it. Collective.
  static Stretch in_turn(const Communicator& comm, std::int64_t count);

  [[nodiscard]] Slab slab() const { return {{first}, {count}}; }
};

/// A stretch in batches that are small beside the particles' store. All ranks have the same number.
class Batches {
 public:
  Batches(const Communicator& comm, const Stretch& whole);

  [[nodiscard]] std::int64_t count() const { return count_; }
  [[nodiscard]] std::int64_t longest() const { return std::min(length_, whole_.count); }
  [[nodiscard]] Stretch operator[](std::int64_t n) const;

 private:
  Stretch whole_;
  std::int64_t length_, count_;
};

/// `count` lists of one length, one after another, from this rank's stretch of each.
void add_lists(SharedFile& file, const std::string& path, int count, const Stretch& own, std::vector<double> values);

/// One value from each rank.
template <class T>
void add_by_rank(SharedFile& file, const std::string& path, T value) {
  const int rank = file.comm().rank();
  file.dataset(path, {file.comm().size()}, element_of<T>);
  file.fill([=](SlabWriter& writer) { writer.write(path, {{rank}, {1}}, &value); });
}

/// Each rank's array after those of the ranks before it. Returns this rank's stretch. Collective.
Stretch add_in_turn(SharedFile& file, const std::string& path, const Array<double>& values);

/// The same for the columns of a list of particles, as offset + scale · particle.
Stretch add_particles(SharedFile& file, const std::array<std::string, particle_columns>& paths,
                      const ParticleList& list, const Particle& scale, const Particle& offset);

}  // namespace tuisku
