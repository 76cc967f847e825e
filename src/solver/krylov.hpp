// Conjugate gradients and restarted GMRES, both flexible, so that the preconditioner may be inexact.
#pragma once

#include "kernels/grid/algebra.hpp"
#include "src/comm/communicator.hpp"

namespace tuisku {

/// A takes solutions to residuals and the preconditioner takes them back. A residual's product with either kind of
/// vector, summed over the ranks, counts each unknown once.
class LinearSystem {
 public:
  virtual ~LinearSystem() = default;
  virtual void apply(const Vector& x, const Vector& y) const = 0;
  /// `magnitude` is the norm of r.
  virtual void precondition(const Vector& r, double magnitude, const Vector& z) const = 0;
};

struct Convergence {
  int iterations = 0;
  double residual = 0;  ///< the true residual's norm over the right-hand side's
};

class Krylov {
 public:
  enum class Method { cg, gmres };
  static constexpr int restart_length = 30;
  /// How many vectors a solver holds.
  static constexpr int vectors(Method method) { return method == Method::cg ? 4 : 4 + 2 * restart_length; }

  /// A solver built for GMRES can also do CG.
  Krylov(const Communicator& comm, std::size_t size, Method method);

  /// Improves x until the true residual is within the tolerance or the iterations are spent. A guess that is worse
  /// than zero is dropped.
  Convergence solve(Method method, const LinearSystem& system, const Vector& b, const Vector& x, double tolerance,
                    int max_iterations) const;

 private:
  /// Both start from the residual in r_, of the given norm, and return the iterations that they took.
  int cg(const LinearSystem& system, const Vector& x, double residual, double goal, int budget) const;
  int gmres(const LinearSystem& system, const Vector& x, double residual, double goal, int budget) const;
  [[nodiscard]] double norm(const Vector& v) const { return std::sqrt(comm_.sum(dot(v, v))); }

  Communicator comm_;
  Vector r_, w_, z_, p_;
  Vector basis_, directions_, coefficients_;
};

}  // namespace tuisku
