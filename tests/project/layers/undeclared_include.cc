// Must not compile: the header belongs to a dependency of a dependency.
#include "hal/report.h"
