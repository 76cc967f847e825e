// The memory's speed, measured with the kernels of McCalpin's STREAM and one that only reads.
#pragma once

#include "kernels/arrays.hpp"

namespace tuisku {

/// c = a. 16 bytes an element.
void stream_copy(const Array<double>& a, const Array<double>& c);
/// b = s c. 16 bytes an element.
void stream_scale(double s, const Array<double>& c, const Array<double>& b);
/// c = a + b. 24 bytes an element.
void stream_add(const Array<double>& a, const Array<double>& b, const Array<double>& c);
/// a = b + s c. 24 bytes an element.
void stream_triad(const Array<double>& b, double s, const Array<double>& c, const Array<double>& a);
/// Σ a, as fast as memory can be read: the SYMV's limit. 8 bytes an element.
double stream_read(const Array<double>& a);

}  // namespace tuisku
