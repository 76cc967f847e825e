#include "src/sim/magnets/magnets.hpp"

#include "kernels/particles/deposit/turn_current.hpp"

namespace tuisku {

Real3 applied_field_at(const Problem& problem, const Int3& node) {
  const Mesh& mesh = problem.mesh;
  const Real3 x = to_real(node) * mesh.active() + 0.5 * (Real3{1, 1, 1} - mesh.active());
  return problem.applied_field->at(problem.origin + problem.units.length * (x * mesh.h));
}

Gyration::Gyration(const Domain& domain, const Problem& problem) : domain_(domain) {
  const Block& block = domain.block();
  std::vector<double> values(std::max<std::size_t>(1, 3 * domain.nodes()));
  for_each_index(block.touched, [&](const Int3& node) {
    const Real3 field = applied_field_at(problem, node);
    for (int a = 0; a < 3; ++a) values[a * domain.nodes() + block.layout(node)] = field[a];
  });
  components_ = to_device("tuisku::magnets::field", values);
}

void Gyration::before_solve(const ParticleStep& step, const Vector& current) {
  const PhaseClock::Scope scope(domain_.comm().clock(), Phase::particles, "tuisku::magnets");
  add_turn_current(domain_.block(), view(), step.store, step.books.species, current);
}

}  // namespace tuisku
