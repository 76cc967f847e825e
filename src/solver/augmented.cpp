#include "src/solver/augmented.hpp"

namespace tuisku {
namespace {

/// W Z, the share of 1/Z that goes into K
constexpr double share_in_k = 0.5;

constexpr Gmres::Form rounds_form{8}, sweeps_form{15, false};
static_assert(rounds_form.vectors() + sweeps_form.vectors() + 2 <= Fallback::vectors);

/// Either stops early once the residual is this share of the one that it was given.
constexpr double rounds_gain = 0.1, sweeps_gain = 0.03;

}  // namespace

struct AugmentedPreconditioner::Sweeps : LinearSystem {
  const AugmentedPreconditioner& k;

  explicit Sweeps(const AugmentedPreconditioner& k) : k(k) {}
  void apply(const Vector& x, const Vector& y) const override { k.apply(x, y); }
  void precondition(const Vector& r, double /*magnitude*/, const Vector& z) const override {
    divide(r, k.diagonal_, z);
    k.domain_.fill(z);
  }
};

struct AugmentedPreconditioner::Rounds : Sweeps {
  using Sweeps::Sweeps;

  void precondition(const Vector& r, double magnitude, const Vector& z) const override {
    const Vector left = k.sweeps_->residual();
    k.multigrid_.cycle(r, magnitude, z, k.conductors_ != nullptr);
    k.apply(z, left);
    // The cycle knows nothing of the Hall part, and can overshoot by more than the sweeps would mend.
    const double factor = std::min(1.0, magnitude / k.norm_of(left));
    scale(factor, z, z);
    axpby(1, r, -factor, left);
    const double residual = k.norm_of(left), enough = sweeps_gain * magnitude;
    if (residual > enough) k.sweeps_->run(Sweeps(k), z, residual, [=](double now) { return now > enough; });
  }
};

void AugmentedPreconditioner::add_screening(const Vector& diagonal) const {
  if (!on_nodes_.has_diagonal()) return;
  axpby(1, on_nodes_.screening(), 1, diagonal);
  on_nodes_.clear_walls(diagonal);
}

void AugmentedPreconditioner::prepare(const Gmres::Memory& memory) {
  const std::size_t nodes = domain_.nodes(), points = conductors_ != nullptr ? conductors_->surface().size() : 0;
  Gmres::Memory rest = memory;
  const auto take = [&](std::size_t elements) { return std::exchange(rest, rest.after(elements)); };
  rounds_.emplace(domain_.comm(), take(rounds_form.vectors() * nodes), nodes, rounds_form);
  sweeps_.emplace(domain_.comm(), take(sweeps_form.vectors() * nodes), nodes, sweeps_form);
  for (Vector* v : {&diagonal_, &source_}) *v = slice(take(nodes).vectors, 0, nodes);
  for (Vector* v : {&mismatch_, &charge_}) *v = slice(take(points).vectors, 0, points);
  for (const Vector& v : {sweeps_->residual(), diagonal_, mismatch_, charge_}) set_zero(v);

  on_nodes_.diagonal(diagonal_);
  add_screening(diagonal_);
  if (conductors_ == nullptr) return;
  // The row sums of RᵀW R stand in for it, in the diagonal and in the cycle. The cycle so holds a floating conductor at
  // zero too, and leaves its rise to GMRES.
  set_zero(source_);
  conductors_->surface().add_deposited(share_in_k, conductors_->surface().inverse_z(), source_);
  domain_.sum(source_);
  on_nodes_.clear_walls(source_);
  axpby(1, source_, 1, diagonal_);
  add_screening(source_);
  multigrid_.set_diagonal(source_, true);
}

void AugmentedPreconditioner::add_surface_charge(const Vector& y) const {
  conductors_->local_charge(mismatch_, charge_);
  conductors_->surface().add_deposited(share_in_k, charge_, y);
  domain_.sum(y);
}

void AugmentedPreconditioner::apply(const Vector& x, const Vector& y) const {
  if (conductors_ != nullptr) {
    on_nodes_.apply_unsummed(x, y);
    set_zero(mismatch_);
    conductors_->surface().add_interpolated(1, x, mismatch_);
    add_surface_charge(y);
  } else {
    on_nodes_.apply(x, y);
  }
  on_nodes_.clear_walls(y);
}

double AugmentedPreconditioner::norm_of(const Vector& charge) const {
  return std::sqrt(domain_.comm().sum(dot(charge, charge)));
}

void AugmentedPreconditioner::solve_on_grid(int rounds, const Vector& potential) const {
  const Vector left = rounds_->residual();
  set_zero(potential);
  copy(source_, left);
  while (true) {
    const double residual = norm_of(left);
    if (residual == 0) return;
    bool more = true;
    rounds_->run(Rounds(*this), potential, residual, [&](double now) {
      more = --rounds > 0 && now > rounds_gain;
      return more;
    });
    if (!more) return;
    apply(potential, left);
    axpby(1, source_, -1, left);
  }
}

void AugmentedPreconditioner::precondition(const Vector& r, int rounds, const Vector& z) const {
  const std::size_t nodes = domain_.nodes(), points = r.size() - nodes;
  const Vector potential = slice(z, 0, nodes), sigma = slice(z, nodes, points);
  const auto take_second_row = [&] { scale(1 / domain_.mesh().cell_volume(), slice(r, nodes, points), mismatch_); };
  copy(slice(r, 0, nodes), source_);
  if (conductors_ != nullptr) {
    take_second_row();
    add_surface_charge(source_);
    on_nodes_.clear_walls(source_);
  }
  solve_on_grid(rounds, potential);
  if (conductors_ == nullptr) return;

  take_second_row();
  conductors_->surface().add_interpolated(-1, potential, mismatch_);
  conductors_->local_charge(mismatch_, charge_);
  if (conductors_->has_ground() && !on_nodes_.is_screened())
    conductors_->precondition(mismatch_, {}, sigma);
  else
    conductors_->precondition(mismatch_, sigma);
  axpby(share_in_k, charge_, 1 - share_in_k, sigma);
}

}  // namespace tuisku
