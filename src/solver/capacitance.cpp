#include "src/solver/capacitance.hpp"

#include <fmt/format.h>

#include "kernels/dense/tile_algebra.hpp"
#include "src/base/failure.hpp"
#include "src/solver/green_table.hpp"
#include "src/solver/inverse.hpp"
#include "src/solver/krylov.hpp"

namespace tuisku {
namespace {

std::variant<SymmetricMatrix<float>, SymmetricMatrix<double>> build(const ProcessGrid& grid, const Mesh& mesh,
                                                                    const std::vector<SurfacePoint>& points,
                                                                    const std::vector<std::string>& names,
                                                                    const CapacitanceOptions& options) {
  const MatrixTiles<double> tiles = grid.make_tiles<double>();
  GreenTable table = make_green_table(mesh);
  for (int a = 0; a < 3; ++a) {
    const auto [low, high] = std::minmax_element(points.begin(), points.end(),
                                                 [=](const auto& p, const auto& q) { return p.x[a] < q.x[a]; });
    table.green.wraps[a] = mesh.periodic(a) && !mesh.flat(a) && high->x[a] - low->x[a] > 0.75 * (mesh.cells[a] - 1);
  }
  fill_potential_matrix(tiles, to_device("tuisku::capacitance::points", points), table.green);
  if (const auto row = invert_negated(grid, tiles))
    throw Failure(Status::error, fmt::format("the capacitance matrix is not positive definite at conductor '{}'; make "
                                             "the cells nearer to cubes, or move it away from other surfaces",
                                             names[points[*row].conductor]));
  const SymvMode mode{SymvMode{}.variant, options.reproducible};
  if (options.single_precision) return SymmetricMatrix<float>(grid, tiles, -1, mode);
  return SymmetricMatrix<double>(grid, tiles, -1, mode);
}

}  // namespace

Capacitance::Capacitance(const Domain& domain, const PointOwners& owners, const std::vector<SurfacePoint>& points,
                         const std::vector<std::string>& names, const Vector& z, const CapacitanceOptions& options)
    : comm_(domain.comm()),
      c_(build(owners.grid(), owners.lattice().unit_cell(domain.mesh()), points, names, options)),
      copies_(owners.copies().size()),
      z_(z) {
  for (Vector* v : {&root_permittivity_, &screening_, &cg_.x, &cg_.r, &cg_.z, &cg_.v, &cg_.p, &cg_.w})
    *v = zeros<double>("tuisku::capacitance::vector", z.size());
  set_plasma(cg_.r);
}

void Capacitance::set_plasma(const Vector& susceptibility) {
  multiply(1, z_, susceptibility, 0, screening_);
  copy(susceptibility, root_permittivity_);
  add_constant(1, root_permittivity_);
  take_square_root(root_permittivity_);
  std::array totals{sum(susceptibility), double(z_.size())};
  comm_.sum_each(totals);
  // More steps than these save no iteration: one up to ε = 2.7, three at the ε = 13 of a surface at ω_p dt = 10.
  steps_ = totals[0] == 0 ? 0 : 1 + int(std::log2(1 + totals[0] / totals[1]) * 0.7);
}

void Capacitance::apply_in_vacuum(const Vector& potential, const Vector& charge) const {
  std::visit([&](const auto& matrix) { matrix.apply_to_each(potential, charge, copies_); }, c_);
}

void Capacitance::apply(const Vector& potential, const Vector& charge) const {
  if (steps_ == 0) return apply_in_vacuum(potential, charge);
  multiply(1, root_permittivity_, potential, 0, cg_.r);
  set_zero(cg_.x);
  CgSteps steps(comm_, cg_);
  for (int step = 0; step < steps_; ++step) {
    apply_in_vacuum(cg_.r, cg_.z);
    copy(cg_.r, cg_.v);  // C⁻¹ z
    multiply(1, screening_, cg_.z, 1, cg_.v);
    steps.take();
  }
  multiply(1, root_permittivity_, cg_.x, 0, charge);
}

}  // namespace tuisku
