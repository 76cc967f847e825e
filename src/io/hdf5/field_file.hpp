// A magnetic field from another program's openPMD file.
#pragma once

#include "src/deck/data/magnets.hpp"

namespace tuisku {

/// A record of the earliest iteration in a file's bytes, in units of so many metres and teslas. Throws
/// std::runtime_error with what is wrong.
FieldMap parse_field_file(const std::string& bytes, const std::string& record, double metres, double teslas);

}  // namespace tuisku
