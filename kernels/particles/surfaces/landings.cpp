#include "kernels/particles/surfaces/landings.hpp"

namespace tuisku {

void book_landings(const Impacts& impacts, const Insulators& insulators) {
  for_each_impact(
      "tuisku::dielectrics::book", impacts,
      KOKKOS_LAMBDA(const Impact& impact, Route& /*route*/) { insulators.book(impact, 1); });
}

void take_landings(const Insulators& insulators, double quantum, const Array<double>& charge) {
  const Pointer<std::int64_t> landed = insulators.landed;
  for_each_piece(
      "tuisku::dielectrics::take", int(charge.size()), KOKKOS_LAMBDA(int n) {
        charge(n) = quantum * double(landed[n]);
        landed[n] = 0;
      });
}

}  // namespace tuisku
