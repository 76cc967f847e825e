// SYCL 2020, on a GPU or else on the processor: a work-group takes a tile, with its field and its chains in local
// memory.
#include <optional>
#include <sycl/sycl.hpp>

#include "kernels/models/port.hpp"

namespace tuisku::models {
namespace {

using Item = sycl::nd_item<1>;

template <class T>
T add_to(T& target, T value) {
  return sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>(target).fetch_add(value);
}

struct Atomics {
  using Ref = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::work_group>;
  static int add(int& target, int value) { return Ref(target).fetch_add(value); }
  static int swap(int& target, int value) { return Ref(target).exchange(value); }
};

class Sycl : public Port {
 public:
  explicit Sycl(int rank) {
    for (const auto type : {sycl::info::device_type::gpu, sycl::info::device_type::cpu}) {
      std::vector<sycl::device> devices;
      for (const sycl::device& device : sycl::device::get_devices(type))
        if (device.has(sycl::aspect::fp64)) devices.push_back(device);
      if (devices.empty()) continue;
      queue_.emplace(devices[rank % devices.size()], sycl::property::queue::in_order());
      total_ = sycl::malloc_device<double>(1, *queue_);
      return;
    }
  }
  ~Sycl() override {
    if (queue_) sycl::free(total_, *queue_);
  }

  [[nodiscard]] Processor processor() const override {
    return !queue_ ? Processor::absent : (queue_->get_device().is_gpu() ? Processor::gpu : Processor::cpu);
  }
  double* attach(double* host, std::size_t size) override {
    double* attached = sycl::malloc_device<double>(size, *queue_);
    if (attached == nullptr) throw std::bad_alloc();
    queue_->copy(host, attached, size).wait_and_throw();
    return attached;
  }
  void fetch(double* host, const double* attached, std::size_t size) override {
    queue_->copy(attached, host, size).wait_and_throw();
  }
  void detach(double* /*host*/, double* attached, std::size_t /*size*/) override { sycl::free(attached, *queue_); }

  void copy(Streams s) override {
    each(s.size, [=](sycl::id<1> i) { s.c[i] = s.a[i]; });
  }
  void mul(Streams s) override {
    each(s.size, [=](sycl::id<1> i) { s.c[i] = s.factor * s.a[i]; });
  }
  void add(Streams s) override {
    each(s.size, [=](sycl::id<1> i) { s.c[i] = s.a[i] + s.b[i]; });
  }
  void triad(Streams s) override {
    each(s.size, [=](sycl::id<1> i) { s.c[i] = s.a[i] + s.factor * s.b[i]; });
  }
  double dot(Streams s) override {
    const auto sum = sycl::reduction(total_, sycl::plus<>(), sycl::property::reduction::initialize_to_identity());
    queue_->parallel_for(sycl::range<1>(s.size), sum, [=](sycl::id<1> i, auto& total) { total += s.a[i] * s.b[i]; });
    double total = 0;
    fetch(&total, total_, 1);
    return total;
  }

  /// An item keeps four rows' sums in registers, and a sub-group, of any width, adds up its part of each column.
  void symv(Symv s) override {
    constexpr int items = 64, own = Symv::edge / items;
    queue_->fill(s.y, 0.0, s.order());
    each_tile<int>(s.tiles(), items, [=](Item item, int n, int me, int& /*local*/) {
      const Symv::Tile tile = s.tile(n);
      const sycl::sub_group lanes = item.get_sub_group();
      double x_rows[own], y_rows[own] = {};
      for (int r = 0; r < own; ++r) x_rows[r] = s.x[tile.row + r * items + me];
      for (int c = 0; c < Symv::edge; ++c) {
        double total = 0;
        for (int r = 0; r < own; ++r) {
          const double element = tile.values[c * Symv::edge + r * items + me];
          total += element * x_rows[r];
          y_rows[r] += element * s.x[tile.column + c];
        }
        total = sycl::reduce_over_group(lanes, total, sycl::plus<>());
        if (lanes.leader()) add_to(s.y[tile.column + c], total);
      }
      for (int r = 0; r < own; ++r) add_to(s.y[tile.row + r * items + me], y_rows[r]);
    });
  }

  /// Work-groups must divide the range, so it is rounded up to patches of a plane.
  void stencil(Stencil s) override {
    const sycl::range<3> patch(1, 8, 32), all(s.nodes, ceil_div(s.nodes, 8) * 8, ceil_div(s.nodes, 32) * 32);
    const auto kernel = [=](sycl::nd_item<3> item) {
      const int i = item.get_global_id(2), j = item.get_global_id(1);
      if (i < s.nodes && j < s.nodes) s.apply(i, j, item.get_global_id(0));
    };
    queue_->parallel_for(sycl::nd_range<3>(all, patch), kernel).wait_and_throw();
  }

  void push(Push p) override {
    each_tile<Push::Scratch>(p.tiles(), Push::page, [=](Item item, int tile, int me, Push::Scratch& shared) {
      double own[Push::cell_doubles] = {};
      Particle upcoming = p.get(Push::index(tile, me));
      p.begin(tile, me, shared);
      sycl::group_barrier(item.get_group());
      for (int first = 0; first < Push::per_tile; first += Push::page) {
        const Particle particle = upcoming;
        if (first + Push::page < Push::per_tile) upcoming = p.get(Push::index(tile, first + Push::page + me));
        p.advance<Atomics>(particle, tile, me, shared);
        sycl::group_barrier(item.get_group());
        const int leaving = shared.leaving;
        if (me == 0 && Push::must_send(leaving, first)) shared.first_slot = add_to(*p.mover_count, leaving);
        p.drain(me, shared.chains, own);
        sycl::group_barrier(item.get_group());
        if (!Push::must_send(leaving, first)) continue;
        p.send(leaving, tile, me, shared);
        sycl::group_barrier(item.get_group());
      }
      p.store(tile, me, own);
    });
  }

  void deposit(Deposition d) override {
    each_tile<Chains>(d.tiles(), Deposition::page, [=](Item item, int tile, int me, Chains& chains) {
      double own[Deposition::cell_doubles] = {};
      chains.head[me] = Chains::none;
      for (int first = 0; first < Deposition::per_tile; first += Deposition::page) {
        sycl::group_barrier(item.get_group());
        d.link<Atomics>(tile, first, me, chains);
        sycl::group_barrier(item.get_group());
        d.drain(me, chains, own);
      }
      d.store(tile, me, own);
    });
  }

 private:
  template <class Body>
  void each(std::size_t size, Body body) {
    queue_->parallel_for(sycl::range<1>(size), body).wait_and_throw();
  }

  template <class Local, class Body>
  void each_tile(std::size_t tiles, std::size_t items, Body body) {
    const auto command = [&](sycl::handler& handler) {
      const sycl::local_accessor<Local> local(1, handler);
      handler.parallel_for(sycl::nd_range<1>(tiles * items, items),
                           [=](Item item) { body(item, item.get_group(0), item.get_local_id(0), local[0]); });
    };
    queue_->submit(command).wait_and_throw();
  }

  std::optional<sycl::queue> queue_;
  double* total_ = nullptr;
};

}  // namespace
}  // namespace tuisku::models

tuisku::models::Port* tuisku_open_port(int rank) { return new tuisku::models::Sycl(rank); }
