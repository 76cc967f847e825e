#include "src/comm/exchange.hpp"

namespace tuisku {
namespace {

/// Joins the other ranks' lists, and makes a buffer for them with a message for each rank's part.
template <class Real>
std::vector<int> join(const std::vector<std::vector<int>>& lists, int own_rank, Array<Real>& buffer,
                      std::vector<Message>& messages) {
  std::vector<int> joined;
  for (int rank = 0; rank < int(lists.size()); ++rank) {
    if (rank == own_rank || lists[rank].empty()) continue;
    joined.insert(joined.end(), lists[rank].begin(), lists[rank].end());
    messages.push_back({rank, 0, nullptr, lists[rank].size() * sizeof(Real)});
  }
  buffer = allocate<Real>("tuisku::exchange::buffer", joined.size());
  place_in_turn(messages, buffer.data());
  return joined;
}

}  // namespace

template <class Real>
Exchange<Real>::Exchange(const Communicator& comm, const std::vector<Link>& links) : comm_(comm) {
  std::vector<std::vector<int>> wanted(comm.size()), kept(comm.size());
  for (const Link& link : links) {
    wanted[link.rank].push_back(link.remote);
    kept[link.rank].push_back(link.local);
  }
  const int me = comm.rank();
  std::vector<int> owners = join(comm.all_to_all(wanted), me, lent_, lent_messages_);
  owners.insert(owners.end(), wanted[me].begin(), wanted[me].end());
  owners_ = to_device("tuisku::exchange::owners", owners);
  local_copies_ = to_device("tuisku::exchange::copies", kept[me]);
  remote_copies_ = to_device("tuisku::exchange::copies", join(kept, me, borrowed_, borrowed_messages_));
  sums_ = plan_sum(owners, kept[me]);
}

template <class Real>
void Exchange<Real>::start_fill(const Array<Real>& owners, const Array<Real>& copies, Batch* batch) const {
  pack_and_copy(owners, owners_, lent_, local_copies_, copies, batch);
  comm_.start_exchange(lent_messages_, borrowed_messages_, pending_);
}

template <class Real>
void Exchange<Real>::finish_fill(const Array<Real>& copies) const {
  comm_.finish_exchange(pending_);
  unpack(borrowed_, remote_copies_, copies);
}

template <class Real>
void Exchange<Real>::start_sum(const Array<Real>& copies) const {
  drain(copies, remote_copies_, borrowed_);
  comm_.start_exchange(borrowed_messages_, lent_messages_, pending_);
}

template <class Real>
void Exchange<Real>::finish_sum(const Array<Real>& copies, const Array<Real>& owners, bool add, Batch* batch) const {
  comm_.finish_exchange(pending_);
  scatter_sum(lent_, copies, sums_, owners, add, batch);
}

template class Exchange<float>;
template class Exchange<double>;

}  // namespace tuisku
