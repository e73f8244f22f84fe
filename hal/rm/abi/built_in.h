#ifndef GPUKIT_HAL_RM_ABI_BUILT_IN_H_
#define GPUKIT_HAL_RM_ABI_BUILT_IN_H_

#include <string_view>

namespace gpukit::rm {

// The tables of all pinned releases, as Tables::Parse takes them.
std::string_view BuiltInTables();

}  // namespace gpukit::rm

#endif  // GPUKIT_HAL_RM_ABI_BUILT_IN_H_
