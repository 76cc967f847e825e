#include "src/comm/exchange.hpp"

namespace tuisku {

template <class Real>
Exchange<Real>::Exchange(const Communicator& comm, const std::vector<Link>& links) : comm_(comm) {
  std::vector<std::vector<int>> wanted(comm.size()), kept(comm.size());
  for (const Link& link : links) {
    wanted[link.rank].push_back(link.remote);
    kept[link.rank].push_back(link.local);
  }
  const std::vector<std::vector<int>> asked = comm.all_to_all(wanted);

  std::size_t lent = 0;
  for (int rank = 0; rank < comm.size(); ++rank) lent += rank == comm.rank() ? 0 : asked[rank].size();
  const Array<Real> buffer = allocate<Real>("tuisku::exchange::buffer", lent + links.size());
  std::vector<int> owners, copies = kept[comm.rank()];
  const auto append = [](int rank, const std::vector<int>& more, std::vector<int>& indices, Real* side,
                         auto& messages) {
    if (!more.empty()) messages.push_back({rank, 0, side + indices.size(), more.size() * sizeof(Real)});
    indices.insert(indices.end(), more.begin(), more.end());
  };
  for (int rank = 0; rank < comm.size(); ++rank) {
    if (rank == comm.rank()) continue;
    append(rank, asked[rank], owners, buffer.data(), owner_messages_);
    append(rank, kept[rank], copies, buffer.data() + lent, copy_messages_);
  }
  owners.insert(owners.end(), asked[comm.rank()].begin(), asked[comm.rank()].end());

  owner_side_ = slice(buffer, 0, owners.size());
  copy_side_ = slice(buffer, lent, copies.size());
  owner_indices_ = to_device("tuisku::exchange::owners", owners);
  copy_indices_ = to_device("tuisku::exchange::copies", copies);
  owner_sums_ = plan_sum(owners);
}

template <class Real>
void Exchange<Real>::fill(const Array<Real>& owners, const Array<Real>& copies) const {
  gather(owners, owner_indices_, owner_side_);
  comm_.exchange(owner_messages_, copy_messages_);
  scatter(copy_side_, copy_indices_, copies);
}

template <class Real>
void Exchange<Real>::sum(const Array<Real>& copies, const Array<Real>& owners) const {
  gather(copies, copy_indices_, copy_side_);
  comm_.exchange(copy_messages_, owner_messages_);
  scatter_sum(owner_side_, owner_sums_, owners);
}

template class Exchange<float>;
template class Exchange<double>;

}  // namespace tuisku
