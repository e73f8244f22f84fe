// What KFD, amdgpu's compute driver, tells every user. Its queues bypass DRM's statistics.

#ifndef GPUKIT_HAL_LINUX_KFD_H_
#define GPUKIT_HAL_LINUX_KFD_H_

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "platform/file.h"

namespace gpukit {

// A GPU, or one of its compute partitions.
struct KfdNode {
  uint32_t gpu_id = 0;
  std::string card;       // Its PCI address.
  std::string partition;  // Empty unless the card has several.
};

struct KfdUse {
  KfdNode node;
  int64_t pid = 0;
  std::optional<uint64_t> memory_bytes;
};

struct KfdState {
  std::vector<KfdNode> nodes;
  std::set<int64_t> pids;    // ROCm opens every GPU,
  std::vector<KfdUse> uses;  // and has a queue or memory only on these.
};

// Wakes no GPU.
KfdState ReadKfd(const Directory& root);

}  // namespace gpukit

#endif  // GPUKIT_HAL_LINUX_KFD_H_
