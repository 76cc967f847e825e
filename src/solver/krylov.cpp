#include "src/solver/krylov.hpp"

namespace tuisku {
namespace {

/// GMRES's small least-squares problem, kept triangular by Givens rotations.
class LeastSquares {
 public:
  explicit LeastSquares(double residual) : rhs_{residual} {}

  /// Takes the next column of the Hessenberg matrix, and returns the norm of the residual that is left.
  double add(std::vector<double> column) {
    const std::size_t j = columns_.size();
    for (std::size_t i = 0; i < j; ++i) rotate(rotations_[i], column[i], column[i + 1]);
    const double length = std::hypot(column[j], column[j + 1]);
    rotations_.push_back({column[j] / length, column[j + 1] / length});
    column[j] = length;
    rhs_.push_back(0);
    rotate(rotations_[j], rhs_[j], rhs_[j + 1]);
    columns_.push_back(std::move(column));
    return std::abs(rhs_.back());
  }

  [[nodiscard]] std::vector<double> solution() const {
    std::vector<double> y(rhs_.begin(), rhs_.end() - 1);
    for (std::size_t j = y.size(); j-- > 0;) {
      y[j] /= columns_[j][j];
      for (std::size_t i = 0; i < j; ++i) y[i] -= columns_[j][i] * y[j];
    }
    return y;
  }

 private:
  struct Givens {
    double cosine, sine;
  };
  static void rotate(Givens g, double& a, double& b) {
    std::tie(a, b) = std::pair(g.cosine * a + g.sine * b, g.cosine * b - g.sine * a);
  }

  std::vector<std::vector<double>> columns_;
  std::vector<Givens> rotations_;
  std::vector<double> rhs_;
};

}  // namespace

Krylov::Krylov(const Communicator& comm, std::size_t size, Method method)
    : comm_(comm),
      r_(zeros<double>("tuisku::krylov::r", size)),
      w_(zeros<double>("tuisku::krylov::w", size)),
      z_(zeros<double>("tuisku::krylov::z", size)),
      p_(zeros<double>("tuisku::krylov::p", size)) {
  if (method == Method::cg) return;
  basis_ = allocate<double>("tuisku::krylov::basis", size * restart_length);
  directions_ = allocate<double>("tuisku::krylov::directions", size * restart_length);
  coefficients_ = zeros<double>("tuisku::krylov::coefficients", restart_length);
}

Convergence Krylov::solve(Method method, const LinearSystem& system, const Vector& b, const Vector& x, double tolerance,
                          int max_iterations) const {
  const double reference = norm(b), goal = tolerance * reference;
  for (int iterations = 0;;) {
    system.apply(x, r_);
    axpby(1, b, -1, r_);
    double residual = norm(r_);
    if (iterations == 0 && !(residual < reference)) {
      Kokkos::deep_copy(x, 0.0);
      Kokkos::deep_copy(r_, b);
      residual = reference;
    }
    if (reference == 0) return {};
    if (!(residual > goal) || iterations == max_iterations) return {iterations, residual / reference};
    const int budget = max_iterations - iterations;
    iterations += method == Method::cg ? cg(system, x, residual, goal, budget)
                                       : gmres(system, x, residual, goal, std::min(budget, restart_length));
  }
}

// Each direction is made conjugate to the one before explicitly (Notay 2000), which an inexact preconditioner needs.
int Krylov::cg(const LinearSystem& system, const Vector& x, double residual, double goal, int budget) const {
  double curvature = 0;
  for (int iteration = 1;; ++iteration) {
    system.precondition(r_, residual, z_);
    axpby(1, z_, iteration == 1 ? 0 : -comm_.sum(dot(z_, w_)) / curvature, p_);
    system.apply(p_, w_);
    std::vector<double> products{dot(p_, w_), dot(p_, r_)};
    comm_.sum_each(products);
    curvature = products[0];
    const double step = products[1] / curvature;
    axpby(step, p_, 1, x);
    axpby(-step, w_, 1, r_);
    residual = norm(r_);
    if (!(residual > goal) || iteration == budget) return iteration;
  }
}

// Classical Gram–Schmidt takes one reduction for the whole basis. What orthogonality it loses, the true residual
// shows, and a restart mends.
int Krylov::gmres(const LinearSystem& system, const Vector& x, double residual, double goal, int budget) const {
  const std::size_t size = x.size();
  LeastSquares problem(residual);
  double length = residual;
  int j = 0;
  while (j < budget && residual > goal) {
    const Vector v = slice(basis_, j * size, size), z = slice(directions_, j * size, size);
    scale(1 / length, r_, v);
    system.precondition(v, 1, z);
    system.apply(z, r_);
    const Vector h = slice(coefficients_, 0, ++j);
    project(basis_, r_, h);
    comm_.sum_each(h);
    combine(-1, basis_, h, r_);
    std::vector<double> column = to_host(h);
    column.push_back(length = norm(r_));
    residual = problem.add(std::move(column));
  }
  const Vector y = slice(coefficients_, 0, j);
  copy_to_device(y, problem.solution());
  combine(1, directions_, y, x);
  return j;
}

}  // namespace tuisku
