#ifndef GPUKIT_HAL_LINUX_FOLDER_STAMP_H_
#define GPUKIT_HAL_LINUX_FOLDER_STAMP_H_

#include <cstdint>
#include <optional>
#include <string>

namespace gpukit {

// A number that changes when the folder is replaced, or when an entry in it is. `name` is relative
// to the descriptor `base`, and the folder need not exist. Nothing if it has changed so lately that
// another change could get the same time. In sysfs only a change of subfolders is sure to show.
std::optional<uint64_t> FolderStamp(int base, const std::string& name);

}  // namespace gpukit

#endif  // GPUKIT_HAL_LINUX_FOLDER_STAMP_H_
