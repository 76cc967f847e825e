// MPI, for values on the host and arrays on the device.
#pragma once

#include <mpi.h>

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "kernels/readings.hpp"
#include "src/comm/host_buffer.hpp"
#include "src/comm/phase_clock.hpp"

namespace tuisku {

/// Starts the device and then MPI, the order that Cray's GPU transport needs, and ends both.
class Runtime {
 public:
  Runtime(int& argc, char**& argv);
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime();
};

/// Bytes on the device, to or from one rank.
struct Message {
  int rank, tag;
  void* data;
  std::size_t bytes;
};

/// Lays messages one after another from `start`, and returns their end.
char* place_in_turn(std::vector<Message>& messages, void* start);

/// An exchange under way. One that is kept and used again allocates nothing.
struct PendingExchange {
  /// A persistent one must always be given the same messages, whose requests MPI then keeps.
  explicit PendingExchange(bool persistent = false) : persistent(persistent) {}
  PendingExchange(PendingExchange&&) = default;
  PendingExchange& operator=(PendingExchange&&) = delete;
  ~PendingExchange() { forget_requests(); }

  void forget_requests();

  bool persistent, staged = false;
  std::vector<MPI_Request> requests;
  HostBuffer stage;
  std::vector<Message> sends, receives;  ///< in the stage
  void* destination = nullptr;           ///< of the staged receives
};

/// What a rank has sent in its steps: messages to one rank, and its parts in sums and maxima.
struct Traffic {
  double messages = 0, bytes = 0, collectives = 0, collective_bytes = 0;
  std::set<int> partners;  ///< in persistent exchanges
};

/// Lists of things for some ranks, or from them.
template <class T>
using ByRank = std::map<int, std::vector<T>>;

/// A cheap handle. Copies and splits share one clock, to which they charge their waiting.
class Communicator {
 public:
  explicit Communicator(MPI_Comm comm = MPI_COMM_WORLD);

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool is_root() const { return rank_ == 0; }
  [[nodiscard]] MPI_Comm handle() const { return *comm_; }
  [[nodiscard]] PhaseClock& clock() const { return shared_->clock; }
  [[nodiscard]] const Traffic& traffic() const { return shared_->traffic; }
  [[nodiscard]] Communicator split(int colour, int key) const;
  /// This rank by itself. Unlike a split, it needs no other.
  [[nodiscard]] Communicator alone() const;
  /// The ranks that share this one's node. Collective.
  [[nodiscard]] Communicator node() const;
  /// How many ranks share this one's GPU or, without GPUs, its node. Collective.
  [[nodiscard]] int ranks_on_device() const;

  /// Whether device arrays go through buffers on the host. See gpu_aware.hpp.
  [[nodiscard]] bool staged() const { return shared_->staged; }
  void set_staged(bool staged) const { shared_->staged = staged; }

  template <class T>
  [[nodiscard]] T sum(T value) const {
    reduce(&value, 1, type_of<T>(), MPI_SUM);
    return value;
  }
  template <class T>
  [[nodiscard]] T max(T value) const {
    reduce(&value, 1, type_of<T>(), MPI_MAX);
    return value;
  }
  template <class T>
  [[nodiscard]] T min(T value) const {
    reduce(&value, 1, type_of<T>(), MPI_MIN);
    return value;
  }
  template <class T>
  void sum_each(std::vector<T>& values) const {
    reduce(values.data(), values.size(), type_of<T>(), MPI_SUM);
  }
  template <class T, std::size_t N>
  void sum_each(std::array<T, N>& values) const {
    reduce(values.data(), N, type_of<T>(), MPI_SUM);
  }
  template <class T>
  void sum_each(const Array<T>& values) const {
    on_device(Device(), values.data(), values.size() * sizeof(T),
              [&](void* data) { sum_in_place(static_cast<T*>(data), values.size()); });
  }
  /// Of what each rank's kernels have found.
  template <class T>
  [[nodiscard]] std::vector<T> totals(const Readings<T>& readings) const {
    std::vector<T> values = readings.read();
    sum_each(values);
    return values;
  }
  /// Of memory that MPI can read.
  template <class T>
  void sum_in_place(T* data, std::size_t count) const {
    reduce(data, count, type_of<T>(), MPI_SUM);
  }

  /// The sum over the ranks before this one.
  [[nodiscard]] std::int64_t sum_before(std::int64_t value) const;

  /// Starts a sum in place, of memory that MPI can read. See BackgroundSums.
  template <class T>
  [[nodiscard]] MPI_Request start_sum(T* data, int count) const {
    MPI_Request request = MPI_REQUEST_NULL;
    count_collective(count * sizeof(T));
    MPI_Iallreduce(MPI_IN_PLACE, data, count, type_of<T>(), MPI_SUM, *comm_, &request);
    return request;
  }
  static void advance(MPI_Request& request);
  void wait(MPI_Request& request) const;

  void barrier() const;
  void broadcast(std::string& text, int root = 0) const;
  void broadcast_on_host(void* data, std::size_t bytes, int root = 0) const;
  /// After the work of one queue, and without waiting for any other.
  void broadcast(const Device& queue, double* device_data, std::size_t count, int root) const;
  /// Likewise. Rank r has `counts[r]` of the pieces, which lie rank after rank, and afterwards has them all.
  void all_gather(const Device& queue, double* device_data, const std::vector<int>& counts, int piece_size) const;
  /// Every rank's text, on the root.
  [[nodiscard]] std::vector<std::string> gather(const std::string& text) const;
  /// Every rank's values, rank after rank, on all ranks.
  template <class T>
  [[nodiscard]] std::vector<T> all_gather(const std::vector<T>& own) const {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<T> all(sum(std::int64_t(own.size())));
    all_gather(own.data(), own.size() * sizeof(T), all.data());
    return all;
  }
  [[nodiscard]] std::vector<double> from_every_rank(double value) const { return all_gather(std::vector{value}); }
  [[nodiscard]] std::vector<std::string> from_every_rank(const std::string& text) const;
  /// Sends an equal part of the array's first half to each rank, and receives theirs into the second.
  void all_to_all(const Array<double>& halves) const;
  /// Sends each list to its rank, and returns what was sent here. Only ranks that have something to say to each other
  /// talk. For set-up and output.
  template <class T>
  [[nodiscard]] ByRank<T> deliver(const ByRank<T>& lists) const {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<Message> sends;
    for (const auto& [rank, list] : lists)
      if (!list.empty()) sends.push_back({rank, 0, const_cast<T*>(list.data()), list.size() * sizeof(T)});
    ByRank<T> received;
    deliver(sends, [&](int rank, std::size_t bytes) {
      received[rank].resize(bytes / sizeof(T));
      return static_cast<void*>(received[rank].data());
    });
    return received;
  }

  /// Sends and receives device memory. The sends lie one after another, as do the receives, so that each side is
  /// staged in one copy. An exchange waits for the device once, at its start.
  void start_exchange(const std::vector<Message>& sends, const std::vector<Message>& receives,
                      PendingExchange& pending) const;
  void finish_exchange(PendingExchange& pending) const;

  /// Sends and receives bytes on the host, and waits for all of it.
  void exchange_on_host(const std::vector<Message>& sends, const std::vector<Message>& receives) const;

  /// The lowest rank's text that is not empty, if there is one, on all ranks.
  [[nodiscard]] std::string first_given(std::string own) const;
  /// Throws the first error given as a Failure.
  void fail_together(const std::string& own_error) const;

  /// Runs `work` on the root. If it throws there, all ranks throw a Failure with its message.
  void on_root(const std::function<void()>& work) const;
  /// For a failure that the other ranks do not know of: prints it with this rank's number, and ends the job.
  [[noreturn]] void fail_alone(const std::string& message) const;

 private:
  struct Shared {
    PhaseClock clock;
    Traffic traffic;
    bool staged = !device_is_host;
    HostBuffer stage;
    PendingExchange on_host;
  };

  template <class T>
  static MPI_Datatype type_of() {
    static_assert(std::is_floating_point_v<T> || std::is_same_v<T, int> || (std::is_integral_v<T> && sizeof(T) == 8));
    if (std::is_floating_point_v<T>) return sizeof(T) == 8 ? MPI_DOUBLE : MPI_FLOAT;
    if (std::is_unsigned_v<T>) return MPI_UINT64_T;
    return sizeof(T) == 8 ? MPI_INT64_T : MPI_INT;
  }
  /// Takes over a part of this communicator.
  [[nodiscard]] Communicator adopt(MPI_Comm comm) const;
  void reduce(void* data, std::size_t count, MPI_Datatype type, MPI_Op op) const;
  void count_collective(std::size_t bytes) const;
  void all_gather(const void* own, std::size_t bytes, void* all) const;
  void deliver(const std::vector<Message>& sends, const std::function<void*(int, std::size_t)>& place_for) const;
  void post(const std::vector<Message>& sends, const std::vector<Message>& receives, PendingExchange& pending) const;
  void wait(PendingExchange& pending) const;
  /// Lets a collective call change device bytes in place, through the stage if need be.
  void on_device(const Device& queue, void* data, std::size_t bytes, const std::function<void(void*)>& call) const;

  std::shared_ptr<MPI_Comm> comm_;
  std::shared_ptr<Shared> shared_;
  int rank_ = 0, size_ = 1;
};

/// The lists one after another.
template <class T>
std::vector<T> joined(const ByRank<T>& lists) {
  std::vector<T> all;
  for (const auto& [rank, list] : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

}  // namespace tuisku
