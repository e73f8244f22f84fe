#include "hal/linux/drm_query.h"

#include <cerrno>
#include <cstddef>
#include <cstring>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "platform/kernel.h"

namespace gpukit {
namespace {

// Runs one query. With no buffer, it only learns the size. Returns 0 or an errno.
using Ask = int (*)(const Descriptor& node, uint32_t query, void* buffer, uint32_t& size);

int AskI915(const Descriptor& node, uint32_t query, void* buffer, uint32_t& size) {
  drm_i915_query_item item = {.query_id = query,
                              .length = static_cast<int32_t>(size),
                              .data_ptr = reinterpret_cast<uintptr_t>(buffer)};
  drm_i915_query request = {.num_items = 1, .items_ptr = reinterpret_cast<uintptr_t>(&item)};
  if (const int error = Ioctl(node, DRM_IOCTL_I915_QUERY, &request); error != 0) return error;
  if (item.length < 0) return -item.length;
  size = item.length;
  return 0;
}

int AskXe(const Descriptor& node, uint32_t query, void* buffer, uint32_t& size) {
  drm_xe_device_query request = {
      .query = query, .size = size, .data = reinterpret_cast<uintptr_t>(buffer)};
  const int error = Ioctl(node, DRM_IOCTL_XE_DEVICE_QUERY, &request);
  size = request.size;
  return error;
}

// The node is not kept open, since that would pin the driver and make gpukit a client.
template <typename Record>
absl::StatusOr<std::vector<Record>> Query(const Directory& root, const Card& card, Ask ask,
                                          uint32_t query, size_t header_size) {
  if (card.nodes.size() < 2) return absl::NotFoundError("the card has no render node");
  const std::string path = "dev/dri/" + card.nodes.back();
  Descriptor node = root.OpenFile(path);
  // A container may have the host's /sys under the root, and the device in its own /dev.
  if (node.error() != 0 && IsLiveSysfs(root.Open("sys"))) node = Directory("/").OpenFile(path);
  const auto failure = [&](const char* verb, int error) {
    return absl::UnavailableError(
        absl::StrCat("cannot ", verb, " /", path, ": ", ErrorText(error)));
  };
  if (node.error() != 0) return failure("open", node.error());

  uint32_t size = 0;
  if (const int error = ask(node, query, nullptr, size); error != 0) return failure("query", error);
  if (size < header_size || size > Directory::kDefaultLimit) return failure("query", EPROTO);
  std::vector<char> answer(size);
  if (const int error = ask(node, query, answer.data(), size); error != 0) {
    return failure("query", error);
  }
  uint32_t count = 0;
  std::memcpy(&count, answer.data(), sizeof(count));
  if (count > (answer.size() - header_size) / sizeof(Record)) return failure("query", EPROTO);
  std::vector<Record> records(count);
  if (count > 0) std::memcpy(records.data(), &answer[header_size], count * sizeof(Record));
  return records;
}

}  // namespace

absl::StatusOr<DedicatedMemory> QueryMemory(const Directory& root, const Card& card) {
  uint64_t total = 0;
  uint64_t used = 0;
  if (card.driver == "i915") {
    const auto regions = Query<drm_i915_memory_region_info>(
        root, card, AskI915, DRM_I915_QUERY_MEMORY_REGIONS, kI915AnswerHeaderSize);
    if (!regions.ok()) return regions.status();
    for (const drm_i915_memory_region_info& region : *regions) {
      if (region.memory_class != I915_MEMORY_CLASS_DEVICE) continue;
      total += region.probed_size;
      used += region.probed_size - region.unallocated_size;
    }
  } else {
    const auto regions = Query<drm_xe_mem_region>(
        root, card, AskXe, DRM_XE_DEVICE_QUERY_MEM_REGIONS, kXeAnswerHeaderSize);
    if (!regions.ok()) return regions.status();
    for (const drm_xe_mem_region& region : *regions) {
      if (region.mem_class != DRM_XE_MEM_REGION_CLASS_VRAM) continue;
      total += region.total_size;
      used += region.used;
    }
  }
  // The driver always holds some memory itself, so 0 is how both say "not for you".
  return DedicatedMemory{total, used == 0 ? std::nullopt : std::optional(used)};
}

absl::StatusOr<std::vector<drm_xe_engine>> QueryXeEngines(const Directory& root, const Card& card) {
  return Query<drm_xe_engine>(root, card, AskXe, DRM_XE_DEVICE_QUERY_ENGINES, kXeAnswerHeaderSize);
}

}  // namespace gpukit
