#ifndef GPUKIT_EXPORTERS_TOP_DETAILS_H_
#define GPUKIT_EXPORTERS_TOP_DETAILS_H_

#include <vector>

#include "exporters/top/item.h"
#include "exporters/top/page.h"

namespace gpukit::top {

// All that is known of a GPU, where each value came from, and why the others are missing.
std::vector<Section> Details(const Item& item);

}  // namespace gpukit::top

#endif  // GPUKIT_EXPORTERS_TOP_DETAILS_H_
