// The query ioctls of i915_drm.h and xe_drm.h, Linux 6.12.

#ifndef GPUKIT_HAL_LINUX_INTEL_ABI_H_
#define GPUKIT_HAL_LINUX_INTEL_ABI_H_

#include <cstdint>

namespace gpukit {

struct drm_i915_query {
  uint32_t num_items;
  uint32_t flags;
  uint64_t items_ptr;
};

struct drm_i915_query_item {
  uint64_t query_id;
  int32_t length;  // A negative errno on failure.
  uint32_t flags;
  uint64_t data_ptr;
};

struct drm_i915_memory_region_info {
  uint16_t memory_class;
  uint16_t memory_instance;
  uint32_t rsvd0;
  uint64_t probed_size;
  uint64_t unallocated_size;
  uint64_t rsvd1[8];
};

struct drm_xe_device_query {
  uint64_t extensions;
  uint32_t query;
  uint32_t size;
  uint64_t data;
  uint64_t reserved[2];
};

struct drm_xe_mem_region {
  uint16_t mem_class;
  uint16_t instance;
  uint32_t min_page_size;
  uint64_t total_size;
  uint64_t used;
  uint64_t cpu_visible_size;
  uint64_t cpu_visible_used;
  uint64_t reserved[6];
};

struct drm_xe_engine {
  uint16_t engine_class;
  uint16_t engine_instance;
  uint16_t gt_id;
  uint16_t pad;
  uint64_t reserved[3];
};

static_assert(sizeof(drm_i915_query) == 16 && sizeof(drm_i915_query_item) == 24 &&
              sizeof(drm_i915_memory_region_info) == 88 && sizeof(drm_xe_device_query) == 40 &&
              sizeof(drm_xe_mem_region) == 88 && sizeof(drm_xe_engine) == 32);

inline constexpr uint32_t DRM_IOCTL_I915_QUERY = 0xc0106479;
inline constexpr uint32_t DRM_I915_QUERY_MEMORY_REGIONS = 4;
inline constexpr uint16_t I915_MEMORY_CLASS_DEVICE = 1;

inline constexpr uint32_t DRM_IOCTL_XE_DEVICE_QUERY = 0xc0286440;
inline constexpr uint32_t DRM_XE_DEVICE_QUERY_ENGINES = 0;
inline constexpr uint32_t DRM_XE_DEVICE_QUERY_MEM_REGIONS = 1;
inline constexpr uint16_t DRM_XE_MEM_REGION_CLASS_VRAM = 1;

// Each answer is a 32-bit count, padding up to this size, and then that many records.
inline constexpr uint32_t kI915AnswerHeaderSize = 16;
inline constexpr uint32_t kXeAnswerHeaderSize = 8;

}  // namespace gpukit

#endif  // GPUKIT_HAL_LINUX_INTEL_ABI_H_
