#include "src/accept/trials.hpp"

#include <numeric>

#include "kernels/dense/stream.hpp"
#include "src/bench/test_system.hpp"
#include "src/sim/stepping/simulation.hpp"

namespace tuisku {
namespace {

/// The largest |value|, or infinity if one is not a number.
double largest_error(const Vector& difference) {
  return std::isnan(sum(difference)) ? std::numeric_limits<double>::infinity() : largest_magnitude(difference);
}

Trial bandwidth_trial(std::int64_t length) {
  const auto constant = [&](double value) {
    Vector array = zeros<double>("tuisku::accept::triad", length);
    add_constant(value, array);
    return array;
  };
  // Every sum is exact, and the mantissas have bits of both kinds.
  constexpr double b_value = 0x1.5555555555p0, c_value = 0x1.3333333333p0;
  const Vector a = constant(0), b = constant(b_value), c = constant(c_value);
  return {"bandwidth",
          "GB/s",
          24e-9 * double(length),
          [=] { stream_triad(b, 2, c, a); },
          [=] {
            add_constant(-(b_value + 2 * c_value), a);
            return largest_error(a);
          },
          0};
}

Trial symv_trial(std::int64_t order, Fault& fault) {
  const Communicator alone(MPI_COMM_SELF);
  const ProcessGrid grid(alone, order);
  const MatrixTiles<double> tiles = grid.make_tiles<double>();
  fill_test_matrix(tiles);
  const auto matrix = std::make_shared<SymmetricMatrix<double>>(grid, tiles, 1);
  const TestSystem system(grid.map.owned_entries(0), order);
  const Vector x = to_device("tuisku::accept::x", system.x),
               expected = to_device("tuisku::accept::expected", system.product),
               y = zeros<double>("tuisku::accept::y", order);
  return {"symv",
          "GB/s",
          1e-9 * triangle_bytes<double>(order),
          [=, &fault] {
            matrix->apply(x, y);
            fault.pass(Fault::Place::screen, tiles.tile(0) + 5, 30);
          },
          [=] {
            axpby(-1, expected, 1, y);
            return largest_error(y) / largest_magnitude(expected);
          },
          1e-12};
}

/// Small whole numbers, so that the product is exact in any order.
Trial gemm_trial(int tiles) {
  std::vector<double> a(tile_size), b(tiles * tile_size), product(b.size());
  for (std::int64_t n = 0; n < tile_size; ++n) a[n] = double(n * 37 % 1009 - 504);
  for (std::size_t n = 0; n < b.size(); ++n) b[n] = double(std::int64_t(n) % tile_size * 53 % 997 - 498);
  for (std::int64_t j = 0; j < tile_order; ++j)
    for (std::int64_t k = 0; k < tile_order; ++k)
      for (std::int64_t i = 0; i < tile_order; ++i)
        product[j * tile_order + i] += a[k * tile_order + i] * b[j * tile_order + k];
  for (std::size_t n = tile_size; n < product.size(); ++n) product[n] = product[n - tile_size];
  const Vector left = to_device("tuisku::accept::a", a), right = to_device("tuisku::accept::b", b),
               expected = to_device("tuisku::accept::expected", product),
               c = zeros<double>("tuisku::accept::c", b.size());
  return {
      "gemm",
      "Gflop/s",
      2e-9 * tiles * tile_size * tile_order,
      [=] { tile_product(Device(), 1, left.data(), Transposed::no, right.data(), Transposed::no, 0, c.data(), tiles); },
      [=] {
        axpby(-1, expected, 1, c);
        return largest_error(c);
      },
      0};
}

/// Each step checks itself, and the closed box must keep its energy.
Trial steps_trial(const Workload& load) {
  struct Box {
    explicit Box(const Workload& load) : plan(closed_box(alone, load)) {}
    double energy() { return simulation.observe().total_energy(); }

    Communicator alone{MPI_COMM_SELF};
    Plan plan;
    Domain domain{alone, plan.partition};
    Audit audit{alone, plan.problem.solver.tolerance};
    Simulation simulation{domain, plan.problem, plan.bodies, audit};
    double first_energy = energy();
  };
  const auto box = std::make_shared<Box>(load);
  return {"steps",
          "M particle-steps/s",
          1e-6 * double(box->simulation.particles()),
          [=] { box->simulation.step(); },
          [=] { return std::abs(box->energy() / box->first_energy - 1); },
          1e-8,
          [=] { return box->simulation.plasma().kinetic_energy(); }};
}

/// A kernel of one element, and the wait for it.
Trial launch_trial() {
  const Vector counter = zeros<double>("tuisku::accept::counter", 1);
  const auto calls = std::make_shared<double>(0);
  return {"launch",
          "k launches/s",
          1e-3,
          [=] {
            add_constant(1, counter);
            wait_for_device();
            ++*calls;
          },
          [=] { return std::abs(element(counter, 0) - *calls); },
          0};
}

/// To the host's pinned memory, and back to another array.
Trial host_device_trial(std::int64_t length) {
  std::vector<double> values(length);
  std::iota(values.begin(), values.end(), 1 / 3.0);
  const Vector from = to_device("tuisku::accept::from", values), to = zeros<double>("tuisku::accept::to", length);
  const std::size_t bytes = sizeof(double) * length;
  HostBuffer buffer;
  buffer.make_room(bytes);
  return {"host_device",
          "GB/s",
          2e-9 * double(bytes),
          [=] {
            buffer.fetch(Device(), from.data(), 0, bytes);
            buffer.deliver(Device(), to.data(), 0, bytes);
          },
          [=] {
            axpby(-1, from, 1, to);
            return largest_error(to);
          },
          0};
}

}  // namespace

std::vector<std::function<Trial()>> trials(const Workload& load, Fault& fault) {
  std::vector<std::function<Trial()>> all{
      [=] { return bandwidth_trial(load.triad_length); }, [=, &fault] { return symv_trial(load.symv_order, fault); },
      [=] { return gemm_trial(load.gemm_tiles); }, [=] { return steps_trial(load); }};
  const std::int64_t copied = std::min<std::int64_t>(load.triad_length / 8, 1 << 25);
  if (!device_is_host) all.insert(all.end(), {launch_trial, [=] { return host_device_trial(copied); }});
  return all;
}

}  // namespace tuisku
