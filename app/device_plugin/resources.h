// The two resources that a pod can ask for: slices of GPU memory, and a share of compute.

#ifndef GPUKIT_APP_DEVICE_PLUGIN_RESOURCES_H_
#define GPUKIT_APP_DEVICE_PLUGIN_RESOURCES_H_

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "app/device_plugin/endpoint.h"
#include "platform/mutex.h"
#include "policy/slices.h"

namespace gpukit::device_plugin {

inline constexpr char kMemoryResource[] = "gpukit.dev/gpu-memory";
inline constexpr char kShareResource[] = "gpukit.dev/gpu-share";

// One thread calls it.
class Resources {
 public:
  Resources(const std::string& kubelet_folder, uint64_t slice_bytes);

  // GPUs are named by their PCI addresses. The slices of those that have `failed` are withdrawn.
  void Offer(const Slices& sizes, const std::set<std::string>& failed);

  absl::Status KeepRegistered();

 private:
  Slices sizes() const;
  grpc::Methods MemoryMethods(uint64_t slice_bytes);

  mutable Mutex mutex_;
  Slices sizes_ GUARDED_BY(mutex_);
  Endpoint memory_;
  Endpoint share_;
};

}  // namespace gpukit::device_plugin

#endif  // GPUKIT_APP_DEVICE_PLUGIN_RESOURCES_H_
