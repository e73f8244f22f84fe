// Divides GPUs' memory among pods, in equal slices.

#ifndef GPUKIT_POLICY_SLICES_H_
#define GPUKIT_POLICY_SLICES_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace gpukit {

// What a node offers for each GPU, and so the most that a pod gets on one.
inline constexpr uint32_t kSharesOfGpu = 100;

// Numbers of slices, by GPU.
using Slices = std::map<std::string, uint32_t>;

// Where `count` slices go. They lie on one GPU, the fullest that has room, unless no GPU of `sizes`
// is that large: then they lie on as few as can take equal parts. `free` includes `kept`, which
// must be among them. Empty if they do not fit.
Slices PlaceSlices(const Slices& sizes, const Slices& free, const Slices& kept, uint32_t count);

// Whether PlaceSlices could have chosen so many GPUs, with such parts.
bool IsPlacement(const Slices& sizes, const Slices& chosen);

// What the containers of one pod hold together.
struct PodHolding {
  Slices memory;
  uint32_t share = 0;
};

struct PodGrant {
  std::vector<std::string> gpus;
  uint32_t slices = 0;  // On each of them.
  std::optional<uint32_t> share;

  bool operator==(const PodGrant&) const = default;
};

// For the pods that hold memory. Once any of them has a share, one that has none gets its
// percentage of its GPU's memory.
std::map<std::string, PodGrant> GrantPods(const Slices& sizes,
                                          const std::map<std::string, PodHolding>& pods);

}  // namespace gpukit

#endif  // GPUKIT_POLICY_SLICES_H_
