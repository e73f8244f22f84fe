// NVIDIA's device files and the GPUs behind them. All that a guest needs to know of either.

#ifndef GPUKIT_HAL_RM_NODE_H_
#define GPUKIT_HAL_RM_NODE_H_

#include <cstdint>
#include <string>

namespace gpukit::rm {

// /dev/nvidiactl, /dev/nvidiaN or /dev/nvidia-uvm.
struct Node {
  enum class Kind : uint8_t { kControl, kGpu, kUvm };

  Kind kind = Kind::kControl;
  uint32_t minor = 0;  // The N of a GPU, which need not be its index.

  bool operator==(const Node&) const = default;
};

struct GpuInfo {
  uint32_t minor = 0;
  uint32_t gpu_id = 0;      // Identifies the GPU in RM calls.
  std::string pci_address;  // "0000:01:00.0".
  std::string uuid;         // "GPU-12345678-...".
  std::string name;

  bool operator==(const GpuInfo&) const = default;
};

// 16 bytes, as GpuInfo::uuid.
inline std::string UuidText(const uint8_t* uuid) {
  std::string text = "GPU";
  for (int i = 0; i < 16; ++i) {
    if (i == 0 || i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    for (const int shift : {4, 0}) text += "0123456789abcdef"[(uuid[i] >> shift) & 15];
  }
  return text;
}

}  // namespace gpukit::rm

#endif  // GPUKIT_HAL_RM_NODE_H_
