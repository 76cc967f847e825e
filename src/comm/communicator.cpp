#include "src/comm/communicator.hpp"

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <numeric>

#include "kernels/device.hpp"
#include "src/base/failure.hpp"
#include "src/comm/waiting.hpp"

namespace tuisku {
namespace {

int message_size(std::size_t bytes) {
  if (bytes > std::size_t(std::numeric_limits<int>::max()))
    throw std::length_error("a message of more than 2 GiB between two ranks; use more ranks");
  return int(bytes);
}

std::size_t total_bytes(const std::vector<Message>& messages) {
  std::size_t bytes = 0;
  for (const Message& m : messages) bytes += m.bytes;
  return bytes;
}

std::vector<int> starts(const std::vector<int>& counts) {
  std::vector<int> first(counts.size() + 1);
  std::partial_sum(counts.begin(), counts.end(), first.begin() + 1);
  return first;
}

}  // namespace

Runtime::Runtime(int& argc, char**& argv) {
  start_device(argc, argv);
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
}

Runtime::~Runtime() {
  MPI_Finalize();
  Kokkos::finalize();
}

char* place_in_turn(std::vector<Message>& messages, void* start) {
  char* place = static_cast<char*>(start);
  for (Message& m : messages) m.data = std::exchange(place, place + m.bytes);
  return place;
}

void PendingExchange::forget_requests() {
  for (MPI_Request& request : requests)
    if (persistent) MPI_Request_free(&request);
  requests.clear();
}

Communicator::Communicator(MPI_Comm comm)
    : comm_(std::make_shared<MPI_Comm>(comm)), shared_(std::make_shared<Shared>()) {
  MPI_Comm_rank(comm, &rank_);
  MPI_Comm_size(comm, &size_);
}

Communicator Communicator::split(int colour, int key) const {
  MPI_Comm comm = MPI_COMM_NULL;
  const Waiting waiting;
  MPI_Comm_split(*comm_, colour, key, &comm);
  return adopt(comm);
}

Communicator Communicator::node() const {
  MPI_Comm comm = MPI_COMM_NULL;
  const Waiting waiting;
  MPI_Comm_split_type(*comm_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &comm);
  return adopt(comm);
}

Communicator Communicator::adopt(MPI_Comm comm) const {
  Communicator part(comm);
  part.shared_ = shared_;
  part.comm_.reset(new MPI_Comm(comm), [](MPI_Comm* handle) {
    // Freeing is collective, and a rank that unwinds alone must reach its abort.
    if (std::uncaught_exceptions() == 0) MPI_Comm_free(handle);
    delete handle;
  });
  return part;
}

Communicator Communicator::alone() const {
  Communicator self(MPI_COMM_SELF);
  self.shared_ = shared_;
  return self;
}

int Communicator::ranks_on_device() const {
  return node().split(int(std::hash<std::string>()(device_name()) % INT_MAX), 0).size();
}

void Communicator::count_collective(std::size_t bytes) const {
  if (!clock().in_step()) return;
  ++shared_->traffic.collectives;
  shared_->traffic.collective_bytes += double(bytes);
}

void Communicator::reduce(void* data, std::size_t count, MPI_Datatype type, MPI_Op op) const {
  if (size_ == 1 || count == 0) return;
  int element_bytes = 0;
  MPI_Type_size(type, &element_bytes);
  count_collective(count * element_bytes);
  const PhaseClock::Scope scope(clock(), Phase::mpi_wait, "tuisku::mpi::allreduce");
  const Waiting waiting;
  MPI_Allreduce(MPI_IN_PLACE, data, message_size(count), type, op, *comm_);
}

void Communicator::on_device(const Device& queue, void* data, std::size_t bytes,
                             const std::function<void(void*)>& call) const {
  if (size_ == 1 || bytes == 0) return;
  HostBuffer& stage = shared_->stage;
  void* const readable = staged() ? stage.make_room(bytes) : data;
  if (staged()) stage.fetch(queue, data, 0, bytes);
  wait_for(queue);
  call(readable);
  if (staged()) stage.deliver(queue, data, 0, bytes);
}

void Communicator::advance(MPI_Request& request) {
  int done = 0;
  if (request != MPI_REQUEST_NULL) MPI_Test(&request, &done, MPI_STATUS_IGNORE);
}

void Communicator::wait(MPI_Request& request) const {
  const PhaseClock::Scope scope(clock(), Phase::mpi_wait, "tuisku::mpi::wait");
  const Waiting waiting;
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

std::int64_t Communicator::sum_before(std::int64_t value) const {
  std::int64_t through = 0;
  const Waiting waiting;
  MPI_Scan(&value, &through, 1, MPI_INT64_T, MPI_SUM, *comm_);
  return through - value;
}

void Communicator::barrier() const {
  const Waiting waiting;
  MPI_Barrier(*comm_);
}

void Communicator::broadcast(std::string& text, int root) const {
  std::size_t length = text.size();
  broadcast_on_host(&length, sizeof length, root);
  text.resize(length);
  broadcast_on_host(text.data(), length, root);
}

void Communicator::broadcast_on_host(void* data, std::size_t bytes, int root) const {
  const Waiting waiting;
  MPI_Bcast(data, message_size(bytes), MPI_CHAR, root, *comm_);
}

void Communicator::broadcast(const Device& queue, double* device_data, std::size_t count, int root) const {
  on_device(queue, device_data, count * sizeof(double), [&](void* data) {
    const Waiting waiting;
    MPI_Bcast(data, message_size(count), MPI_DOUBLE, root, *comm_);
  });
}

void Communicator::all_gather(const Device& queue, double* device_data, const std::vector<int>& counts,
                              int piece_size) const {
  const std::vector<int> first = starts(counts);
  on_device(queue, device_data, sizeof(double) * first.back() * piece_size, [&](void* data) {
    MPI_Datatype piece = MPI_DATATYPE_NULL;
    MPI_Type_contiguous(piece_size, MPI_DOUBLE, &piece);
    MPI_Type_commit(&piece);
    const Waiting waiting;
    MPI_Allgatherv(MPI_IN_PLACE, 0, piece, data, counts.data(), first.data(), piece, *comm_);
    MPI_Type_free(&piece);
  });
}

std::vector<std::string> Communicator::from_every_rank(const std::string& text) const {
  const std::vector<char> all = all_gather(std::vector<char>(text.c_str(), text.c_str() + text.size() + 1));
  std::vector<std::string> texts;
  for (std::size_t at = 0; at < all.size(); at += texts.back().size() + 1) texts.emplace_back(all.data() + at);
  return texts;
}

void Communicator::all_to_all(const Array<double>& halves) const {
  const int each = message_size(halves.size() / 2 / size_);
  on_device(Device(), halves.data(), sizeof(double) * halves.size(), [&](void* data) {
    const Waiting waiting;
    MPI_Alltoall(data, each, MPI_DOUBLE, static_cast<double*>(data) + halves.size() / 2, each, MPI_DOUBLE, *comm_);
  });
}

std::vector<std::string> Communicator::gather(const std::string& text) const {
  const int length = message_size(text.size());
  std::vector<int> lengths(is_root() ? size_ : 0);
  const Waiting waiting;
  MPI_Gather(&length, 1, MPI_INT, lengths.data(), 1, MPI_INT, 0, *comm_);
  const std::vector<int> first = starts(lengths);
  std::string all(first.back(), '\0');
  MPI_Gatherv(text.data(), length, MPI_CHAR, all.data(), lengths.data(), first.data(), MPI_CHAR, 0, *comm_);
  std::vector<std::string> texts;
  for (std::size_t r = 0; r < lengths.size(); ++r) texts.push_back(all.substr(first[r], lengths[r]));
  return texts;
}

void Communicator::all_gather(const void* own, std::size_t bytes, void* all) const {
  const int length = message_size(bytes);
  std::vector<int> lengths(size_);
  const Waiting waiting;
  MPI_Allgather(&length, 1, MPI_INT, lengths.data(), 1, MPI_INT, *comm_);
  MPI_Allgatherv(own, length, MPI_BYTE, all, lengths.data(), starts(lengths).data(), MPI_BYTE, *comm_);
}

// The non-blocking consensus of Hoefler, Siebert and Lumsdaine (2010): a rank enters a barrier once its sends have been
// received, and listens until that barrier ends.
void Communicator::deliver(const std::vector<Message>& sends,
                           const std::function<void*(int, std::size_t)>& place_for) const {
  constexpr int tag = 1000;
  std::vector<MPI_Request> requests;
  for (const Message& m : sends) {
    if (m.rank == rank_)
      std::memcpy(place_for(rank_, m.bytes), m.data, m.bytes);
    else
      MPI_Issend(m.data, message_size(m.bytes), MPI_BYTE, m.rank, tag, *comm_, &requests.emplace_back());
  }
  if (size_ == 1) return;
  const Waiting waiting;
  MPI_Request barrier = MPI_REQUEST_NULL;
  for (int sent = 0, done = 0; done == 0;) {
    int arrived = 0, bytes = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, tag, *comm_, &arrived, &status);
    if (arrived != 0) {
      MPI_Get_count(&status, MPI_BYTE, &bytes);
      MPI_Recv(place_for(status.MPI_SOURCE, bytes), bytes, MPI_BYTE, status.MPI_SOURCE, tag, *comm_, MPI_STATUS_IGNORE);
    } else if (sent == 0) {
      MPI_Testall(int(requests.size()), requests.data(), &sent, MPI_STATUSES_IGNORE);
      if (sent != 0) MPI_Ibarrier(*comm_, &barrier);
    } else {
      MPI_Test(&barrier, &done, MPI_STATUS_IGNORE);
    }
  }
  MPI_Barrier(*comm_);  // or a rank that is still listening could hear the next delivery
}

void Communicator::post(const std::vector<Message>& sends, const std::vector<Message>& receives,
                        PendingExchange& pending) const {
  if (clock().in_step()) {
    shared_->traffic.messages += double(sends.size());
    shared_->traffic.bytes += double(total_bytes(sends));
  }
  const PhaseClock::Scope scope(clock(), Phase::mpi_wait, "tuisku::mpi::post");
  std::vector<MPI_Request>& requests = pending.requests;
  if (requests.empty()) {
    const auto receive = pending.persistent ? MPI_Recv_init : MPI_Irecv;
    const auto send = pending.persistent ? MPI_Send_init : MPI_Isend;
    for (const Message& m : receives)
      receive(m.data, message_size(m.bytes), MPI_BYTE, m.rank, m.tag, *comm_, &requests.emplace_back());
    for (const Message& m : sends)
      send(m.data, message_size(m.bytes), MPI_BYTE, m.rank, m.tag, *comm_, &requests.emplace_back());
    for (const std::vector<Message>* messages : {&sends, &receives})
      for (const Message& m : *messages)
        if (pending.persistent) shared_->traffic.partners.insert(m.rank);
  }
  if (pending.persistent) MPI_Startall(int(requests.size()), requests.data());
}

void Communicator::wait(PendingExchange& pending) const {
  if (pending.requests.empty()) return;
  const PhaseClock::Scope scope(clock(), Phase::mpi_wait, "tuisku::mpi::exchange");
  const Waiting waiting;
  MPI_Waitall(int(pending.requests.size()), pending.requests.data(), MPI_STATUSES_IGNORE);
  if (!pending.persistent) pending.requests.clear();
}

void Communicator::exchange_on_host(const std::vector<Message>& sends, const std::vector<Message>& receives) const {
  post(sends, receives, shared_->on_host);
  wait(shared_->on_host);
}

void Communicator::start_exchange(const std::vector<Message>& sends, const std::vector<Message>& receives,
                                  PendingExchange& pending) const {
  if (sends.empty() && receives.empty()) return;
  if (std::exchange(pending.staged, staged()) != staged()) pending.forget_requests();
  if (staged()) {
    char* const stage = pending.stage.make_room(total_bytes(sends) + total_bytes(receives));
    place_in_turn(pending.receives = receives, place_in_turn(pending.sends = sends, stage));
    if (!sends.empty()) pending.stage.fetch(Device(), sends[0].data, 0, total_bytes(sends));
    if (!receives.empty()) pending.destination = receives[0].data;
  }
  wait_for_device();  // for what is to be sent
  staged() ? post(pending.sends, pending.receives, pending) : post(sends, receives, pending);
}

void Communicator::finish_exchange(PendingExchange& pending) const {
  wait(pending);
  if (pending.destination != nullptr)
    pending.stage.deliver(Device(), std::exchange(pending.destination, nullptr), total_bytes(pending.sends),
                          total_bytes(pending.receives));
}

std::string Communicator::first_given(std::string own) const {
  if (const int first = min(own.empty() ? size_ : rank_); first < size_) broadcast(own, first);
  return own;
}

void Communicator::fail_together(const std::string& own_error) const {
  if (const std::string error = first_given(own_error); !error.empty()) throw Failure(Status::error, error);
}

void Communicator::on_root(const std::function<void()>& work) const {
  std::string message;
  try {
    if (is_root()) work();
  } catch (const std::exception& error) {
    message = error.what();
  }
  broadcast(message);
  if (!message.empty()) throw Failure(Status::error, message);
}

void Communicator::fail_alone(const std::string& message) const {
  std::fprintf(stderr, "rank %d: %s\n", rank_, message.c_str());
  MPI_Abort(*comm_, int(Status::error));
  std::abort();
}

}  // namespace tuisku
