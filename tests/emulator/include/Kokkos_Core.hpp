#pragma once

#include <Kokkos_Macros.hpp>

#include "tests/emulator/launch.hpp"
