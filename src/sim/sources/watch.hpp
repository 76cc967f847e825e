// A source that space charge limits is right only where the grid resolves its curvature.
#pragma once

#include "src/base/warning.hpp"
#include "src/deck/settings.hpp"
#include "src/io/history.hpp"

namespace tuisku {

/// For a thin source that takes back much of what it emits. It needs the averaged rows.
std::optional<Warning> thin_source_warning(const Settings& deck, const Table& rows);

}  // namespace tuisku
