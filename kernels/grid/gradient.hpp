// The electric field at the nodes.
#pragma once

#include "kernels/grid/block.hpp"

namespace tuisku {

/// Along one axis and on the touched nodes, by centred differences. In that field no charge pulls on itself, as one
/// does in the exact gradient that particles feel. 16 bytes a node.
void field_at_nodes(const Block& block, int axis, const Array<double>& potential, const Array<double>& field);

}  // namespace tuisku
