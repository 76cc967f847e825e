#include "kernels/grid/box_copy.hpp"

namespace tuisku {

template <class Real>
void copy_box(const Box& box, double scale, const Layout& from_layout, const Array<Real>& from, const Layout& to_layout,
              const Array<float>& to) {
  // A host's thread takes a row.
  const int length = device_is_host ? box.extent()[0] : 1;
  const Pointer<const Real> in = pointer(from);
  const Pointer<float> out = pointer(to);
  const auto factor = Real(scale);
  for_each_piece(
      "tuisku::grid::copy_box", box.empty() ? 0 : int(box.size() / length), KOKKOS_LAMBDA(int piece) {
        const Int3 first = box[std::int64_t{piece} * length];
        const Pointer<const Real> source = in + from_layout(first);
        const Pointer<float> target = out + to_layout(first);
        for (int i = 0; i < length; ++i) target[i] = float(factor * source[i]);
      });
}

template void copy_box(const Box&, double, const Layout&, const Array<float>&, const Layout&, const Array<float>&);
template void copy_box(const Box&, double, const Layout&, const Array<double>&, const Layout&, const Array<float>&);

}  // namespace tuisku
