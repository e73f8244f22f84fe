#include "app/device_plugin/endpoint.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "app/device_plugin/api.pb.h"
#include "platform/console.h"
#include "platform/grpc/client.h"
#include "platform/unix_socket/listener.h"

namespace gpukit::device_plugin {
namespace {

constexpr std::string_view kService = "/v1beta1.DevicePlugin/";
constexpr std::chrono::seconds kPatience{10};

}  // namespace

Endpoint::Endpoint(std::string folder, std::string resource, const grpc::Methods& methods)
    : folder_(std::move(folder)),
      resource_(std::move(resource)),
      has_preference_(methods.contains("GetPreferredAllocation")) {
  for (const auto& [name, method] : methods) methods_[absl::StrCat(kService, name)] = method;
  methods_[absl::StrCat(kService, "GetDevicePluginOptions")] =
      grpc::Unary<api::Empty>([this](const api::Empty& /*request*/) {
        api::Options options;
        options.set_has_preference(has_preference_);
        return absl::StatusOr<api::Options>(options);
      });
  methods_[absl::StrCat(kService, "ListAndWatch")] =
      [this](std::string_view /*request*/, const std::shared_ptr<grpc::Stream>& stream) {
        const MutexLock lock(mutex_);
        watchers_.push_back(stream);
        stream->Send(devices_);
      };
}

void Endpoint::Offer(const std::map<std::string, bool>& devices) {
  api::DeviceList list;
  for (const auto& [id, healthy] : devices) {
    api::DeviceList::Device& device = *list.add_devices();
    device.set_id(id);
    device.set_health(healthy ? "Healthy" : "Unhealthy");
  }
  const std::string serialized = list.SerializeAsString();
  const MutexLock lock(mutex_);
  if (std::exchange(devices_, serialized) == serialized) return;
  for (const auto& watcher : watchers_) watcher->Send(devices_);
}

absl::Status Endpoint::KeepRegistered() {
  const std::string name = absl::StrReplaceAll(resource_, {{"/", "_"}}) + ".sock";
  const std::string path = folder_ + "/" + name;
  // A kubelet that starts removes the sockets of all plugins.
  if (server_ == nullptr || !server_->listener().IsAt(path)) {
    server_.reset();
    auto listener = UnixListener::Create(path, {});
    if (!listener.ok()) return listener.status();
    auto server = grpc::Server::Start(*std::move(listener), methods_);
    if (!server.ok()) return server.status();
    server_ = *std::move(server);
    next_try_ = {};
  }
  MutexLock lock(mutex_);
  std::erase_if(watchers_, [](const auto& watcher) { return watcher->ended(); });
  if (!watchers_.empty() || std::chrono::steady_clock::now() < next_try_) return absl::OkStatus();
  lock.unlock();

  api::Registration registration;
  registration.set_version("v1beta1");
  registration.set_endpoint(name);
  registration.set_resource(resource_);
  registration.mutable_options()->set_has_preference(has_preference_);
  const auto answer =
      grpc::Call<api::Empty>(folder_ + "/kubelet.sock", "/v1beta1.Registration/Register",
                             registration, DeadlineIn(kPatience));
  if (!answer.ok())
    return absl::UnavailableError(
        absl::StrCat("cannot offer ", resource_, " to the kubelet: ", answer.status().message()));
  next_try_ = std::chrono::steady_clock::now() + kPatience;
  Log("offering " + resource_);
  return absl::OkStatus();
}

}  // namespace gpukit::device_plugin
