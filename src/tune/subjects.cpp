#include "src/tune/subjects.hpp"

#include "src/bench/test_system.hpp"
#include "src/bench/uniform_plasma.hpp"

namespace tuisku {
namespace {

Communicator alone() { return Communicator(MPI_COMM_SELF); }

/// The benchmarks' plasma on this rank alone, once all ranks have room for so many copies of it.
UniformPlasma own_plasma(const Communicator& comm, std::int64_t edge, std::int64_t particles_per_cell, int copies) {
  require_room(comm, copies * std::pow(edge, 3) * (70.0 * double(particles_per_cell) + 700));
  return {alone(), edge, int(particles_per_cell)};
}

/// That plasma, and a rough potential.
struct Testbed {
  Testbed(const Communicator& comm, std::int64_t edge, std::int64_t particles_per_cell, int copies)
      : setup(own_plasma(comm, edge, particles_per_cell, copies)),
        potential(setup.domain.field("tuisku::tune::potential", setup.domain.block().owned, [](const Int3& node) {
          return 0.05 * std::sin(dot(to_real(node), Real3{0.7, 1.3, 2.1}));
        })) {
    setup.domain.fill(potential);
  }

  UniformPlasma setup;
  Vector potential;
};

}  // namespace

template <class Stored>
Subject symv_subject(const Communicator& comm, std::int64_t order) {
  require_room(comm, 1.2 * (triangle_bytes<double>(order) + triangle_bytes<float>(order)));
  const ProcessGrid grid(alone(), order);
  const MatrixTiles<double> tiles = grid.make_tiles<double>();
  fill_test_matrix(tiles);
  const auto matrix = std::make_shared<SymmetricMatrix<Stored>>(grid, tiles, 1);
  const TestSystem system(grid.map.owned_entries(0), order, stored_test_entry<Stored>);
  const Vector x = to_device("tuisku::tune::x", system.x), y = zeros<double>("tuisku::tune::y", order);
  return {symv_tunable(precision_of<Stored>),
          std::int64_t(matrix->bytes()),
          precision_names[int(precision_of<Stored>)],
          triangle_bytes<Stored>(order),
          4 * std::numeric_limits<RealFor<Stored>>::epsilon() * std::sqrt(double(order)),
          [=] {
            const auto call = [=] { matrix->apply(x, y); };
            call();
            return Attempt{call, relative_error(alone(), to_host(y), system.product)};
          }};
}

template Subject symv_subject<Bfloat16>(const Communicator&, std::int64_t);
template Subject symv_subject<float>(const Communicator&, std::int64_t);
template Subject symv_subject<double>(const Communicator&, std::int64_t);

Subject deposit_subject(const Communicator& comm, std::int64_t particles_per_cell, std::int64_t particles) {
  constexpr int most_attempts = 5;  // that are alive at once
  const auto edge =
      std::max<std::int64_t>(4, std::lround(std::cbrt(double(particles) / double(particles_per_cell + 4)) / 4) * 4);
  const auto bed = std::make_shared<Testbed>(comm, edge, particles_per_cell, most_attempts);
  const auto expected = std::make_shared<std::vector<double>>();
  const auto attempt = [=] {
    const UniformPlasma& setup = bed->setup;
    const auto plasma = std::make_shared<Plasma>(setup.domain, setup.problem, setup.bodies);
    const auto call = [plasma, bed] {
      plasma->push(bed->potential);
      plasma->finish_step();
    };
    call();
    std::vector<double> found = to_host(plasma->sources().current);
    for (const double entry : to_host(plasma->sources().response.entries)) found.push_back(entry);
    if (expected->empty()) *expected = found;
    return Attempt{call, relative_error(alone(), found, *expected)};
  };
  attempt();
  return {Tunable::deposit,
          particles_per_cell,
          "double",
          2.0 * sizeof(Particle) * std::pow(edge, 3) * double(particles_per_cell),
          1e-12,
          attempt};
}

// An iteration's passes over the finest grid: the operator once, and the smoother's stencil five times.
Subject stencil_subject(const Communicator& comm, std::int64_t edge) {
  const auto bed = std::make_shared<Testbed>(comm, edge, 1, 1);
  const Domain& domain = bed->setup.domain;
  const Block block = domain.block();
  Plasma plasma(domain, bed->setup.problem, bed->setup.bodies);
  plasma.deposit(bed->setup.problem.deposit);
  const Response response = plasma.sources().response;
  const Vector own_cells = domain.field("tuisku::tune::own_cells", block.cells, [](const Int3&) { return 1; }),
               x = bed->potential, y = domain.field("tuisku::tune::y");
  const std::vector<double> values = to_host(x);
  const Array<float> in = to_device("tuisku::tune::x", std::vector<float>(values.begin(), values.end())),
                     out = zeros<float>("tuisku::tune::y", x.size());
  const LevelSystem level{block, to_device("tuisku::tune::permittivity", std::vector<float>(x.size(), 1)), in};
  const auto call = [=] {
    apply_operator(block, block.touched, own_cells, &response, implicit_weight, x, y);
    for (int n = 0; n < 5; ++n) sweep(level, block.unknown, 1, in, out);
  };
  const auto answer = [=] {
    set_zero(y);
    set_zero(out);
    call();
    std::vector<double> found = to_host(y);
    for (const float value : to_host(out)) found.push_back(value);
    return found;
  };
  return {Tunable::stencil,
          block.layout.size(),
          "double",
          (128 + 5 * 16) * std::pow(edge, 3),
          device_is_host ? 0 : 1e-6,
          [=, expected = answer()] {
            return Attempt{call, relative_error(alone(), answer(), expected)};
          }};
}

}  // namespace tuisku
