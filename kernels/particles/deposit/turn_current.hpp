// What a magnetic field that varies adds to the deposit.
#pragma once

#include "kernels/particles/magnetic_field.hpp"
#include "kernels/particles/store/store.hpp"

namespace tuisku {

/// Adds to J what the first half of the step's turn does to each velocity. 48 bytes a particle.
void add_turn_current(const Block& block, const MagneticField& field, const Store& store,
                      Pointer<const Species> species, const Array<double>& current);

}  // namespace tuisku
