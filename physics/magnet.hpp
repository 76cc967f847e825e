// A magnetic field that varies in space. The velocity turns by half a step's angle before the electric kick, and again
// after it. That does no work, and leaves M as it is without a field.
#pragma once

#include "physics/push.hpp"

namespace tuisku {

/// Boris's turn about the vector t, whose length is the tangent of half the angle.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Triple<T> turned(const Triple<T>& v, const Triple<T>& t) {
  const T scale = 2 / (1 + dot(t, t));
  return v + Triple<T>{scale, scale, scale} * cross(v + cross(v, t), t);
}

template <class Kicker>
class KickBetweenTurns {
 public:
  KOKKOS_INLINE_FUNCTION KickBetweenTurns(const Species& species, const Real3& inverse_h)
      : kick_(species, inverse_h), inverse_h_(inverse_h), turn_(species.turn) {}

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION Move<T> operator()(const Triple<T>& v, const Triple<T>& gradient,
                                                 const Triple<T>& magnetic_field) const {
    const Triple<T> t = turn_ * magnetic_field;
    const Move<T> kicked = kick_(turned(v, t), gradient);
    const Triple<T> after = turned(kicked.v, t);
    return {after, inverse_h_ * after, kicked.work};
  }

 private:
  Kicker kick_;
  Real3 inverse_h_;
  double turn_;
};

}  // namespace tuisku
