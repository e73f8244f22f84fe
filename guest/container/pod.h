// What the device plugin and the runtime wrapper agree on.

#ifndef GPUKIT_GUEST_CONTAINER_POD_H_
#define GPUKIT_GUEST_CONTAINER_POD_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace gpukit::container {

// The device plugin puts these on a container that has been given slices. They only narrow: the
// pod's tenant is what bounds it.
inline constexpr char kMemoryAnnotation[] = "gpukit.dev/memory";
inline constexpr char kGpusAnnotation[] = "gpukit.dev/gpus";

inline constexpr std::string_view kPodTenantPrefix = "pod_";

// Neither part can hold a '_'. A name that is too long for a tenant ends in its FNV-1a hash.
inline std::string PodTenant(std::string_view space, std::string_view pod) {
  constexpr size_t kMostLength = 63;
  std::string name = absl::StrCat(kPodTenantPrefix, space, "_", pod);
  if (name.size() <= kMostLength) return name;
  uint64_t hash = 0xcbf29ce484222325;
  for (const char c : name) hash = (hash ^ static_cast<uint8_t>(c)) * 0x100000001b3;
  return absl::StrFormat("%s_%016x", name.substr(0, kMostLength - 17), hash);
}

}  // namespace gpukit::container

#endif  // GPUKIT_GUEST_CONTAINER_POD_H_
