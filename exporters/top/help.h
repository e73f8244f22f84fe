#ifndef GPUKIT_EXPORTERS_TOP_HELP_H_
#define GPUKIT_EXPORTERS_TOP_HELP_H_

#include <vector>

#include "exporters/top/page.h"

namespace gpukit::top {

// The keys and the marks.
std::vector<Section> Help();

}  // namespace gpukit::top

#endif  // GPUKIT_EXPORTERS_TOP_HELP_H_
