// This rank's block of the grid, with its halo.
#pragma once

#include "kernels/grid/reductions.hpp"
#include "src/comm/exchange.hpp"

namespace tuisku {

class Domain {
 public:
  Domain(const Communicator& comm, Partition partition)
      : comm_(comm),
        partition_(std::move(partition)),
        block_(partition_.block(comm.rank())),
        halo_(comm, links_of(partition_.copies(comm.rank(), block_.layout.box), block_.layout)),
        halo_sum_(comm, touched_links()) {}

  [[nodiscard]] const Communicator& comm() const { return comm_; }
  [[nodiscard]] const Partition& partition() const { return partition_; }
  [[nodiscard]] const Block& block() const { return block_; }
  [[nodiscard]] const Mesh& mesh() const { return block_.mesh; }
  [[nodiscard]] std::size_t nodes() const { return block_.layout.size(); }

  /// Of the touched nodes that are copies.
  [[nodiscard]] std::vector<Link> touched_links() const {
    return links_of(partition_.copies(comm_.rank(), block_.touched), block_.layout);
  }

  /// Fills the copies of a potential from their owners.
  void fill(const Vector& potential) const { halo_.fill(potential, potential); }
  /// Moves the charge that this rank's cells gave to other ranks' nodes over to their owners.
  void sum(const Vector& charge) const { halo_sum_.sum(charge, charge); }

  /// The same, with `meanwhile` run while the messages travel. It may write all nodes but those of other ranks.
  template <class Work>
  void sum(const Vector& charge, Work meanwhile) const {
    halo_sum_.start_sum(charge);
    meanwhile();
    halo_sum_.finish_sum(charge, charge);
  }

  [[nodiscard]] Vector field(const std::string& label) const { return zeros<double>(label, nodes()); }
  /// A field that is value(node) in a box of nodes, and zero elsewhere. For set-up.
  template <class Value>
  [[nodiscard]] Vector field(const std::string& label, const Box& box, Value value) const {
    std::vector<double> values(nodes());
    for_each_index(box, [&](const Int3& node) { values[block_.layout(node)] = value(node); });
    return to_device(label, values);
  }
  /// ∫ S_i at the owned nodes.
  [[nodiscard]] Vector node_volumes(const std::string& label) const {
    return field(label, block_.owned, [this](const Int3& node) { return mesh().node_volume(node); });
  }

 private:
  Communicator comm_;
  Partition partition_;
  Block block_;
  Exchange<double> halo_, halo_sum_;
};

}  // namespace tuisku
