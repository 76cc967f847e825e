#include "src/io/checkpoint/handover.hpp"

namespace tuisku {

bool Handover::lists(const std::string& name, int /*count*/, const Stretch& /*own*/, std::vector<double>& values) {
  if (!reading_) lists_[name] = values;
  if (lists_.count(name) == 0) return false;
  values = lists_[name];
  return true;
}

bool Handover::nodes(const std::string& name, const Array<double>& field) {
  const Block block = (reading_ ? to_ : from_).block(comm_.rank());
  if (!reading_) {
    const std::vector<double> values = to_host(field);
    ByRank<double> out;
    for (const Piece& piece : to_.pieces(block.owned))
      for_each_index(piece.nodes,
                     [&, &list = out[piece.rank]](const Int3& node) { list.push_back(values[block.layout(node)]); });
    nodes_[name] = comm_.deliver(out);
    return true;
  }
  const auto received = nodes_.extract(name);
  if (received.empty()) return false;
  std::vector<double> values(field.size());
  for (const Piece& piece : from_.pieces(block.owned)) {
    const double* next = received.mapped()[piece.rank].data();
    for_each_index(piece.nodes, [&](const Int3& node) { values[block.layout(node)] = *next++; });
  }
  copy_to_device(field, values);
  return true;
}

}  // namespace tuisku
