// Stands in for the compiler's header: the same names, in SIMDe's portable C.
#pragma once

#include <simde/arm/neon.h>
