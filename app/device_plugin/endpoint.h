// Offers one resource to the kubelet, and again after each of its restarts.

#ifndef GPUKIT_APP_DEVICE_PLUGIN_ENDPOINT_H_
#define GPUKIT_APP_DEVICE_PLUGIN_ENDPOINT_H_

#include <chrono>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "platform/grpc/server.h"
#include "platform/mutex.h"

namespace gpukit::device_plugin {

// One thread calls it, and the methods run on another.
class Endpoint {
 public:
  // `folder` has the kubelet's socket. `methods` are Allocate and, if there is one,
  // GetPreferredAllocation, by those names.
  Endpoint(std::string folder, std::string resource, const grpc::Methods& methods);

  // Whether each device is healthy, by its id.
  void Offer(const std::map<std::string, bool>& devices);

  // Listens and registers, unless the kubelet is watching.
  absl::Status KeepRegistered();

 private:
  const std::string folder_;
  const std::string resource_;
  const bool has_preference_;
  grpc::Methods methods_;
  std::chrono::steady_clock::time_point next_try_;

  Mutex mutex_;
  std::string devices_ GUARDED_BY(mutex_);  // Serialized.
  std::vector<std::shared_ptr<grpc::Stream>> watchers_ GUARDED_BY(mutex_);

  std::unique_ptr<grpc::Server> server_;
};

}  // namespace gpukit::device_plugin

#endif  // GPUKIT_APP_DEVICE_PLUGIN_ENDPOINT_H_
