#include "kernels/particles/surfaces/wires.hpp"

#include "kernels/particles/cell_field.hpp"

namespace tuisku {

void measure_line_charges(const Array<WireStation>& stations, const Array<Real3>& points, const Layout& layout,
                          const Array<double>& potential, const Array<double>& of_conductors,
                          const Array<double>& charges) {
  for_each_piece(
      "tuisku::wires::line_charges", int(stations.size()), KOKKOS_LAMBDA(int n) {
        const WireStation& station = stations(n);
        double fall = station.points * of_conductors(station.conductor) + station.motion;
        for (int k = 0; k < station.points; ++k) {
          const Real3 x = points(station.first_point + k), corner{std::floor(x[0]), std::floor(x[1]), std::floor(x[2])};
          fall -= cell_potential(coefficients_in(pointer(potential), layout, cell_of(corner)).data(), x - corner);
        }
        charges(station.number) = station.capacitance * fall;
      });
}

}  // namespace tuisku
