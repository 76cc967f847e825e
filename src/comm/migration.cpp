#include "src/comm/migration.hpp"

#include <numeric>

namespace tuisku {

Migration::Migration(const Domain& domain)
    : comm_(domain.comm()),
      out_(allocate<PackedMover>("tuisku::migration::out", 0)),
      in_(allocate<PackedMover>("tuisku::migration::in", 0)) {
  const Partition& partition = domain.partition();
  for (int direction = 0; direction < Router::directions; ++direction) {
    const Int3 step = Box{{-1, -1, -1}, {2, 2, 2}}[direction];
    bool leaves_rank = step != Int3{};
    for (int a = 0; a < 3; ++a) leaves_rank = leaves_rank && (step[a] == 0 || partition.parts()[a] > 1);
    if (!leaves_rank) continue;
    if (const auto to = partition.neighbour(comm_.rank(), step))
      count_sends_.push_back({*to, direction, nullptr, sizeof(int)});
    if (const auto from = partition.neighbour(comm_.rank(), {-step[0], -step[1], -step[2]}))
      count_receives_.push_back({*from, direction, nullptr, sizeof(int)});
  }
}

void Migration::run(const Router& router, MoverBuffer& movers, int first_slot) {
  if (comm_.size() == 1 || router.species == 0) return;
  for (int unread = first_slot;;) {
    sort_by_direction(movers, unread, router);
    deep_copy_in_turn(HostSpan<int>(first_.data(), first_.size()), slice(movers.first, 0, first_.size()));
    if (comm_.max(first_.back()) == 0) return;
    unread = movers.size;
    hop(router, movers);
  }
}

void Migration::hop(const Router& router, MoverBuffer& movers) {
  reserve(out_, first_.back());
  pack(movers, first_.back(), out_);
  for (int direction = 0; direction < Router::directions; ++direction)
    leaving_[direction] = first_[direction + 1] - first_[direction];
  for (Message& m : count_sends_) m.data = &leaving_[m.tag];
  for (Message& m : count_receives_) m.data = &arriving_[m.tag];
  comm_.exchange_on_host(count_sends_, count_receives_);

  const int arrivals = std::accumulate(arriving_.begin(), arriving_.end(), 0);
  reserve(in_, arrivals);
  sends_.clear();
  receives_.clear();
  for (const Message& m : count_sends_)
    if (leaving_[m.tag] > 0)
      sends_.push_back({m.rank, m.tag, out_.data() + first_[m.tag], leaving_[m.tag] * sizeof(PackedMover)});
  for (const Message& m : count_receives_)
    if (arriving_[m.tag] > 0) receives_.push_back({m.rank, m.tag, nullptr, arriving_[m.tag] * sizeof(PackedMover)});
  place_in_turn(receives_, in_.data());
  comm_.start_exchange(sends_, receives_, pending_);
  comm_.finish_exchange(pending_);
  unpack(in_, arrivals, router, movers);
}

}  // namespace tuisku
