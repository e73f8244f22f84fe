#include "app/device_plugin/resources.h"

#include <algorithm>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "app/device_plugin/api.pb.h"
#include "guest/container/pod.h"
#include "platform/size.h"

namespace gpukit::device_plugin {
namespace {

// An id is "GPU::N", as with NVIDIA's plugin, so that monitors can tell the GPU.
std::string GpuOf(const std::string& id) { return id.substr(0, id.find("::")); }

Slices Count(const auto& ids) {
  Slices counts;
  for (const std::string& id : ids) ++counts[GpuOf(id)];
  return counts;
}

absl::StatusOr<api::Choices> Prefer(const Slices& sizes, const api::PreferenceRequest& request) {
  api::Choices choices;
  for (const api::PreferenceRequest::Container& container : request.containers()) {
    std::set<std::string> free(container.available().begin(), container.available().end());
    free.insert(container.kept().begin(), container.kept().end());
    Slices wanted =
        PlaceSlices(sizes, Count(free), Count(container.kept()), std::max(container.count(), 0));
    api::Choices::Container& choice = *choices.add_containers();
    const auto take = [&](const std::string& id) {
      if (uint32_t& left = wanted[GpuOf(id)]; left > 0 && free.erase(id) != 0) {
        --left;
        choice.add_ids(id);
      }
    };
    std::ranges::for_each(container.kept(), take);
    std::ranges::for_each(container.available(), take);
  }
  return choices;
}

absl::StatusOr<api::Allocations> Allocate(const Slices& sizes, uint64_t slice_bytes,
                                          const api::Choices& request) {
  api::Allocations allocations;
  for (const api::Choices::Container& container : request.containers()) {
    const Slices chosen = Count(container.ids());
    if (!IsPlacement(sizes, chosen)) {
      return absl::ResourceExhaustedError(absl::StrCat(
          "no GPU of this node has ", container.ids_size(), " slices of ", FormatSize(slice_bytes),
          " free; a request is split only if it exceeds a GPU, and then into equal parts"));
    }
    api::Allocations::Container& allocation = *allocations.add_containers();
    const auto annotate = [&](const char* key, const std::string& value) {
      api::Allocations::Annotation& annotation = *allocation.add_annotations();
      annotation.set_key(key);
      annotation.set_value(value);
    };
    annotate(container::kMemoryAnnotation, absl::StrCat(chosen.begin()->second * slice_bytes));
    annotate(
        container::kGpusAnnotation,
        absl::StrJoin(chosen, ",", [](std::string* out, const auto& one) { *out += one.first; }));
  }
  return allocations;
}

// The tenant gets its share from the kubelet's list.
grpc::Methods ShareMethods() {
  return {{"Allocate", grpc::Unary<api::Choices>([](const api::Choices& request) {
             api::Allocations allocations;
             for (int i = 0; i < request.containers_size(); ++i) allocations.add_containers();
             return absl::StatusOr<api::Allocations>(allocations);
           })}};
}

}  // namespace

Resources::Resources(const std::string& kubelet_folder, uint64_t slice_bytes)
    : memory_(kubelet_folder, kMemoryResource, MemoryMethods(slice_bytes)),
      share_(kubelet_folder, kShareResource, ShareMethods()) {}

Slices Resources::sizes() const {
  const MutexLock lock(mutex_);
  return sizes_;
}

grpc::Methods Resources::MemoryMethods(uint64_t slice_bytes) {
  return {
      {"GetPreferredAllocation", grpc::Unary<api::PreferenceRequest>([this](const auto& request) {
         return Prefer(sizes(), request);
       })},
      {"Allocate", grpc::Unary<api::Choices>([this, slice_bytes](const auto& request) {
         return Allocate(sizes(), slice_bytes, request);
       })}};
}

void Resources::Offer(const Slices& sizes, const std::set<std::string>& failed) {
  std::map<std::string, bool> slices, shares;
  for (const auto& [gpu, count] : sizes) {
    for (uint32_t i = 0; i < count; ++i) slices[absl::StrCat(gpu, "::", i)] = !failed.contains(gpu);
    // The kubelet chooses these apart from the slices, so they name no GPU.
    for (uint32_t i = 0; i < kSharesOfGpu; ++i)
      shares.emplace(absl::StrCat("share::", shares.size()), !failed.contains(gpu));
  }
  {
    const MutexLock lock(mutex_);
    sizes_ = sizes;
  }
  memory_.Offer(slices);
  share_.Offer(shares);
}

absl::Status Resources::KeepRegistered() {
  absl::Status status = memory_.KeepRegistered();
  status.Update(share_.KeepRegistered());
  return status;
}

}  // namespace gpukit::device_plugin
