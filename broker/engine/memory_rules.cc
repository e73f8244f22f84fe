#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "broker/engine/create.h"
#include "broker/engine/pin.h"
#include "broker/engine/rules.h"
#include "hal/rm/constants/constants.h"
#include "platform/mutex.h"

namespace gpukit::broker {
namespace {

using Part = Exchange::Part;

constexpr uint64_t kKiB = 1024;
constexpr uint64_t kMiB = 1024 * kKiB;

// Whether RM_ALLOC_MEMORY of system memory arms its file: unless NVOS02_FLAGS_MAPPING is NO_MAP.
bool MapsAtOnce(uint64_t flags) { return flags >> 30 != 1; }

Verdict NeedPages(Reach reach) { return reach == Reach::kNone ? Verdict(OutOfReach()) : Verdict(); }

Denial NoSize() { return {"it has no size", rm::NV_ERR_INVALID_ARGUMENT}; }

// From the fields that NV_MEMORY_ALLOCATION_PARAMS and NVOS32_PARAMETERS have in common.
MemoryPlan PlanMemory(Exchange& exchange, Part part, const std::string& prefix, bool video) {
  constexpr uint64_t kHugePages[] = {2 * kMiB, 2 * kMiB, 512 * kMiB, 256 * kKiB * kMiB};
  const Params params = exchange.Sent(part);
  MemoryPlan plan{.kind = video ? Resource::Kind::kVideoMemory : Resource::Kind::kPinnedMemory,
                  .part = part,
                  .size_field = prefix + "size"};
  const uint64_t size = params.Get64(plan.size_field);
  const uint64_t page_attr = (params.Get64(prefix + "attr") >> 23) & 3;  // NVOS32_ATTR_PAGE_SIZE.
  uint64_t page = SmallestPage(plan.kind);
  if (page_attr == 2) page = 64 * kKiB;
  if (page_attr == 3) page = kHugePages[(params.Get64(prefix + "attr2") >> 20) & 3];
  plan.least = RoundUp(size, page);

  if (page_attr == 0 && video && size >= 2 * kMiB) page = 2 * kMiB;
  if ((params.Get64(prefix + "flags") & rm::NVOS32_ALLOC_FLAGS_ALIGNMENT_FORCE) != 0) {
    page = std::max(page, params.Get64(prefix + "alignment"));
  }
  plan.most = RoundUp(plan.least, page);
  return plan;
}

// The class decides where the memory is, whatever its attributes say.
Verdict AllocByClass(Exchange& exchange, bool video) {
  if (exchange.Bytes(kParams).empty()) return NoSize();
  ObjectPlan plan = PlanObject(exchange);
  plan.memory = PlanMemory(exchange, kParams, "", video);
  return Create(exchange, plan);
}

Verdict PinFromHeap(Exchange& exchange) {
  const Params argument = exchange.Sent(kArgument);
  exchange.Substitute(
      kArgument, "data.AllocOsDesc.flags",
      argument.Get64("data.AllocOsDesc.flags") | rm::NVOS32_ALLOC_FLAGS_MEMORY_HANDLE_PROVIDED);
  const bool read_only = ((argument.Get64("data.AllocOsDesc.attr2") >> 22) & 1) != 0;
  return Pin(
      exchange,
      {"hObjectParent", "data.AllocOsDesc.hMemory", argument.Get("data.AllocOsDesc.hMemory")},
      {"data.AllocOsDesc.descriptor", "data.AllocOsDesc.limit"}, !read_only);
}

Denial NotFabric() { return {"hObject is not fabric memory", rm::NV_ERR_NOT_SUPPORTED}; }

}  // namespace

Verdict ScreenAllocMemory(const rm::Walk& walk, Reach reach) {
  const Params argument = walk.Argument();
  const uint64_t memory_class = argument.Get("params.hClass");
  if (memory_class == rm::NV01_MEMORY_SYSTEM_OS_DESCRIPTOR) return NeedPages(reach);
  if (memory_class != rm::NV01_MEMORY_SYSTEM) return Unserved("this class of memory is");
  return MapsAtOnce(argument.Get("params.flags")) ? NeedPages(reach) : Verdict();
}

Verdict ScreenHeap(const rm::Walk& walk, Reach reach) {
  switch (walk.Argument().Get("function")) {
    case rm::NVOS32_FUNCTION_ALLOC_SIZE:
    case rm::NVOS32_FUNCTION_ALLOC_SIZE_RANGE:
    case rm::NVOS32_FUNCTION_FREE:
    case rm::NVOS32_FUNCTION_INFO:
      return {};
    case rm::NVOS32_FUNCTION_ALLOC_OS_DESCRIPTOR:
      // The other kinds are the kernel's own.
      if (walk.Argument().Get("data.AllocOsDesc.descriptorType") != 0) {
        return Denial{"its descriptor is not a virtual address", rm::NV_ERR_NOT_SUPPORTED};
      }
      return NeedPages(reach);
    default:
      return Unserved("this heap function is");
  }
}

Verdict AllocVideoMemory(Exchange& exchange) { return AllocByClass(exchange, true); }
Verdict AllocSystemMemory(Exchange& exchange) { return AllocByClass(exchange, false); }

Verdict AllocMemory(Exchange& exchange) {
  const Params argument = exchange.Sent(kArgument);
  const uint64_t flags = argument.Get64("params.flags");
  const uint64_t last = argument.Get64("params.limit");
  ObjectPlan plan{"params.hObjectParent",
                  "params.hObjectNew",
                  argument.Get("params.hObjectNew"),
                  {rm::NV01_MEMORY_SYSTEM}};
  if (argument.Get64("params.hClass") == rm::NV01_MEMORY_SYSTEM_OS_DESCRIPTOR) {
    const bool read_only = ((flags >> 21) & 1) != 0;  // NVOS02_FLAGS_ALLOC_USER_READ_ONLY.
    return Pin(exchange, plan, {"params.pMemory", "params.limit"}, !read_only);
  }
  const uint64_t size = RoundUp(std::min(last, UINT64_MAX - 1) + 1, kPageBytes);
  plan.memory = MemoryPlan{.least = size, .most = size};
  Arming arming(exchange);
  if (MapsAtOnce(flags)) {
    if (Verdict verdict = arming.Begin()) return verdict;
    plan.arming = &arming;
  }
  return Create(exchange, plan);
}

Verdict VidHeapControl(Exchange& exchange) {
  const Params argument = exchange.Sent(kArgument);
  const uint64_t function = argument.Get64("function");
  if (function == rm::NVOS32_FUNCTION_INFO) return HeapInfo(exchange);
  if (function == rm::NVOS32_FUNCTION_ALLOC_OS_DESCRIPTOR) return PinFromHeap(exchange);
  if (function == rm::NVOS32_FUNCTION_FREE) {
    argument.FieldOf("data.Free.hMemory");
    Object* const object = exchange.ObjectIn("data.Free.hMemory");
    if (object == exchange.client()->root) {
      return Denial{"a client is not memory", rm::NV_ERR_INVALID_OBJECT_HANDLE};
    }
    return FreeObject(exchange, object);
  }

  const std::string prefix =
      function == rm::NVOS32_FUNCTION_ALLOC_SIZE ? "data.AllocSize." : "data.AllocSizeRange.";
  const std::string handle_field = prefix + "hMemory";
  const uint64_t flags = argument.Get64(prefix + "flags");
  ObjectPlan plan{"hObjectParent", handle_field, 0, {rm::NV50_MEMORY_VIRTUAL}};
  if ((flags & rm::NVOS32_ALLOC_FLAGS_MEMORY_HANDLE_PROVIDED) != 0) {
    plan.handle = argument.Get(handle_field);
  }
  exchange.Substitute(kArgument, prefix + "flags",
                      flags | rm::NVOS32_ALLOC_FLAGS_MEMORY_HANDLE_PROVIDED);

  // As the driver's _rmVidHeapControlAllocCommon.
  if ((flags & rm::NVOS32_ALLOC_FLAGS_VIRTUAL) == 0) {
    const bool video =
        rm::AttrLocation(argument.Get(prefix + "attr")) == rm::NVOS32_ATTR_LOCATION_VIDMEM;
    plan.is.object_class = video ? rm::NV01_MEMORY_LOCAL_USER : rm::NV01_MEMORY_SYSTEM;
    plan.memory = PlanMemory(exchange, kArgument, prefix, video);
  }
  return Create(exchange, plan);
}

Verdict AllocFabricMemory(Exchange& exchange) {
  if (exchange.Bytes(kParams).empty()) return NoSize();
  const Params params = exchange.Sent(kParams);
  ObjectPlan plan = PlanObject(exchange);
  plan.is.attachments = std::make_shared<Attachments>();
  if (const Object* mapped = exchange.ObjectIn("map.hVidMem", kParams)) {
    const MutexLock lock(plan.is.attachments->mutex);
    plan.is.attachments->pieces[UINT64_MAX].first = mapped->is.memory;
  }
  const uint64_t size =
      RoundUp(params.Get64("allocSize"), std::max(params.Get64("pageSize"), 2 * kMiB));
  plan.memory = MemoryPlan{.kind = Resource::Kind::kFabricMemory,
                           .least = size,
                           .most = size,
                           .kept = plan.is.attachments};
  return Create(exchange, plan);
}

// The driver keeps a duplicate of each piece. When it fails, it still says how many it took.
Verdict AttachToFabric(Exchange& exchange) {
  const std::shared_ptr<Attachments> attachments = exchange.ObjectIn("hObject")->is.attachments;
  if (attachments == nullptr) return NotFabric();
  const Params sent = exchange.Sent(kParams);
  std::vector<std::pair<Charge, Charge>> pieces;
  for (uint32_t i = 0; i < sent.Get("numMemInfos"); ++i) {
    const Object* const memory = exchange.ObjectIn("memInfos[].hMemory", kParams, i);
    // Two of fabric memory could keep each other for ever.
    if (memory == nullptr || memory->is.memory == nullptr || memory->is.attachments != nullptr) {
      return Denial{"hMemory is not memory", rm::NV_ERR_INVALID_OBJECT_HANDLE};
    }
    pieces.emplace_back(memory->is.memory, exchange.guest().Take({Resource::Kind::kObjects}));
    if (pieces.back().second == nullptr) return TooManyObjects();
  }
  const MutexLock lock(attachments->mutex);
  exchange.Working(kParams).Set("numAttached", 0);
  exchange.Forward();
  const uint32_t done = exchange.Working(kParams).Get("numAttached");
  for (uint32_t i = 0; i < std::min<size_t>(done, pieces.size()); ++i) {
    attachments->pieces[sent.Get64("memInfos[].offset", i)] = std::move(pieces[i]);
  }
  return {};
}

Verdict DetachFromFabric(Exchange& exchange) {
  const std::shared_ptr<Attachments> attachments = exchange.ObjectIn("hObject")->is.attachments;
  if (attachments == nullptr) return NotFabric();
  const MutexLock lock(attachments->mutex);
  exchange.Working(kParams).Set("numDetached", 0);
  exchange.Forward();
  const uint32_t done = exchange.Working(kParams).Get("numDetached");
  for (uint32_t i = 0; i < done; ++i) {
    attachments->pieces.erase(exchange.Sent(kParams).Get64("offsets", i));
  }
  return {};
}

}  // namespace gpukit::broker
