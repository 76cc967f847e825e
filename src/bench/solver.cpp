// The solver's passes over the finest grid, and whole solves, on the equation of a real implicit step.
#include "src/bench/uniform_plasma.hpp"
#include "src/profiler/launch_log.hpp"

namespace tuisku {
namespace {

/// A Jacobi sweep and a residual in single precision must give what the operator gives in double.
double smoother_error(const Domain& domain, const LevelSystem& level, const Vector& own_cells, const Vector& x) {
  const Block& block = domain.block();
  const std::vector<double> values = to_host(x);
  const Array<float> in = to_device("tuisku::bench::x", std::vector<float>(values.begin(), values.end())),
                     out = zeros<float>("tuisku::bench::y", x.size());
  const Vector expected = domain.field("tuisku::bench::expected"), found = domain.field("tuisku::bench::found");
  apply_operator(block, block.touched, own_cells, nullptr, 0, x, expected);
  domain.sum(expected);
  const double size = domain.comm().max(largest_magnitude(expected));

  residual(level, block.unknown, in, out);  // −L x, as b is zero
  convert(1, out, found);
  axpby(1, expected, 1, found);
  double error = largest_magnitude(found);
  const double diagonal = 8 * element_stiffness(block.mesh)[0];
  sweep(level, block.unknown, 1, in, out);  // x − L x / diag L
  convert(diagonal, out, found);
  multiply(-diagonal, own_cells, x, 1, found);
  axpby(1, expected, 1, found);
  error = std::max(error, largest_magnitude(found));
  return domain.comm().max(error) / size;
}

}  // namespace

void bench_solver(Bench& bench) {
  const Communicator& comm = bench.comm;
  const std::int64_t edge = edge_of(bench, 128, 128);
  if (edge < 2) throw Failure(Status::error, "--n is the cells along an edge here, and must be 2 or more");
  const UniformPlasma setup(comm, edge, 8);
  const Domain& domain = setup.domain;
  const Block& block = domain.block();
  Plasma plasma(domain, setup.problem, setup.bodies);
  plasma.deposit(setup.problem.deposit);
  const Response& response = plasma.sources().response;
  const Vector charge = plasma.sources().current;
  domain.sum(charge);

  FieldSolver solver(domain, {}, setup.bodies.set, true);
  Field field = solver.make_field("tuisku::bench::field");
  Convergence convergence;
  const auto solve = [&] {
    set_zero(field.unknowns);
    convergence = solver.solve({charge, {}, &response, implicit_weight}, field, setup.problem.solver.tolerance, 200);
  };
  solve();

  const Multigrid multigrid(domain);
  multigrid.set_plasma(implicit_weight, response.strength);
  const auto single = [&](float value) {
    return to_device("tuisku::bench::level", std::vector(domain.nodes(), value));
  };
  const LevelSystem level{block, single(1), single(0)};
  const Array<float> in = single(1), out = single(0);
  const auto vector = [&] { return domain.field("tuisku::bench::vector"); };
  const Vector own_cells = domain.field("tuisku::bench::own_cells", block.cells, [](const Int3&) { return 1; });
  const CgVectors cg{vector(), vector(), vector(), vector(), vector(), vector()};
  const Vector y = vector(), curvatures = zeros<double>("tuisku::bench::curvatures", 2);
  const Sums sums("tuisku::bench::products", products::count);
  RoundedOperator rounded;
  round_operator(block, own_cells, response, implicit_weight, rounded);

  // Bytes and operations a node, for cubes. A cycle has four sweeps, a residual and two transfers on levels that total
  // 8/7.
  const auto nodes = double(product(block.mesh.cells));
  const auto timing = [&](const char* name, const char* precision, double bytes, double operations = 0) {
    return KernelTiming{name, "tuisku", edge, precision, 0, 0, bytes * nodes, operations * nodes};
  };
  constexpr double cycle_bytes = 8 + 12 + 8.0 / 7 * (12 + 4 * 16 + 10.5 + 14.5),
                   iteration_bytes = cycle_bytes + 64 + 112;
  // A solve rounds the operator, takes two true residuals, and has one iteration or more in double precision.
  constexpr double once_bytes = 164 + 2 * (128 + 24) + (128 - 64);
  std::vector<KernelTiming> phases = bench.race({
      {timing("apply", "double", 128, 139),
       [&] { apply_operator(block, block.touched, own_cells, &response, implicit_weight, field.potential, y); }},
      {timing("apply_rounded", "single", 64, 79), [&] { apply_rounded(block, block.touched, rounded, 1, in, y); }},
      {timing("apply_vacuum", "double", 24, 58),
       [&] { apply_operator(block, block.touched, own_cells, nullptr, 0, field.potential, y); }},
      {timing("sweep", "single", 16, 70), [&] { sweep(level, block.unknown, 1, in, out); }},
      {timing("residual", "single", 16, 59), [&] { residual(level, block.unknown, in, out); }},
      {timing("cycle", "single", cycle_bytes), [&] { multigrid.cycle(charge, 1, y); }},
      {timing("cg_products", "double", 32, 18), [&] { cg_products(cg, sums.outlet()); }},
      {timing("cg_update", "double", 80, 8), [&] { cg_update(cg, sums.on_device(), curvatures, 0); }},
      {timing("solve", "double", iteration_bytes * convergence.iterations + once_bytes), solve},
      triad_contender(bench),
  });
  const KernelTiming triad = phases.back();
  phases.pop_back();
  bench.report.checks.push_back({"solver residual", convergence.residual, 0, setup.problem.solver.tolerance});
  bench.report.checks.push_back({"smoother", smoother_error(domain, level, own_cells, field.potential), 0, 1e-4});

  const LaunchLog log;
  solve();
  const auto per_solve = [&](const char* name, long count) {
    return bench.report.counts[name] = double(comm.max(std::int64_t{count}));
  };
  const double reductions = per_solve("reductions_per_solve", log.reductions_over_ranks);
  const double launches = per_solve("launches_per_solve", log.total().calls);
  const double waits = per_solve("synchronisations_per_solve", log.synchronisations);
  bench.log.line("\nsolver: {}³ cells; triad {:.1f} GB/s", edge, triad.gb_per_s());
  print_phases(bench.log, phases, triad);
  bench.log.line("  A solve from zero: {} iterations, {} launches, {} synchronisations, {} reductions over ranks.",
                 convergence.iterations, launches, waits, reductions);
}

}  // namespace tuisku
