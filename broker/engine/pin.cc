#include "broker/engine/pin.h"

#include <cstdint>
#include <memory>
#include <vector>

#include "hal/rm/constants/constants.h"

namespace gpukit::broker {
namespace {

Denial NoView() { return {"its pages cannot be mapped", rm::NV_ERR_NO_MEMORY}; }

uint64_t AddressOf(const GuestPages::Part& part) {
  return reinterpret_cast<uintptr_t>(part.bytes.data());
}

// Has the driver pin the parts after the first, by the call `argument`, and adds them to `made`.
Verdict PinRest(Exchange& exchange, const ObjectPlan& plan, const PinFields& fields,
                const std::vector<uint8_t>& argument, Object& first, std::vector<Object*>& made) {
  const GuestPages& pages = *exchange.request().pages;
  for (size_t index = 1; index < pages.part_count(); ++index) {
    const GuestPages::Part part = pages.MapPart(index);
    if (part.bytes.empty()) return NoView();
    Object* object = nullptr;
    const ObjectPlan own = {
        .parent_field = plan.parent_field,
        .is = {.object_class = first.is.object_class, .memory = first.is.memory}};
    if (Verdict verdict = Reserve(exchange, own, object)) return verdict;
    std::vector<uint8_t> bytes = argument;
    const Params call = exchange.ViewOf(exchange.walk().buffers[0].layout, bytes.data());
    call.Set(plan.handle_field, object->host);
    call.Set(fields.address, AddressOf(part));
    call.Set(fields.limit, part.bytes.size() - 1);
    if (const uint32_t status = exchange.Repeat(bytes); status != rm::NV_OK) {
      return Denial{"the driver would not pin a part of its pages", status};
    }
    object->above.push_back(&first);
    made.push_back(object);
    first.is.parts.push_back({object->guest, part.bytes.size()});
  }
  return {};
}

}  // namespace

Verdict Pin(Exchange& exchange, ObjectPlan plan, const PinFields& fields, bool writable) {
  const uint64_t address = exchange.Sent(kArgument).Get64(fields.address);
  const uint64_t last = exchange.Sent(kArgument).Get64(fields.limit);
  if (address % kPageBytes != 0) {
    return Denial{"its address is not that of a page", rm::NV_ERR_NOT_SUPPORTED};
  }
  if (address > UINT64_MAX - 2 * kPageBytes || last >= UINT64_MAX - kPageBytes - address) {
    return Denial{"its pages pass the last address", rm::NV_ERR_INVALID_LIMIT};
  }
  const uint64_t length = RoundUp(last + 1, kPageBytes);
  const std::shared_ptr<const GuestPages>& pages = exchange.request().pages;
  if (pages == nullptr) {
    // The guest is spared the work if it would be in vain.
    if (exchange.guest().Take({Resource::Kind::kPinnedMemory}, length) == nullptr) {
      return OverQuota(Resource::Kind::kPinnedMemory, length);
    }
    exchange.request().outcome->wants = {address, length, writable};
    exchange.Answer();
    return {};
  }
  if (pages->size() != length) {
    return Denial{"it comes with other pages than it names", rm::NV_ERR_INVALID_ADDRESS};
  }
  GuestPages::Part part = pages->MapPart(0);
  if (part.bytes.empty()) return NoView();
  exchange.Substitute(kArgument, fields.address, AddressOf(part));
  plan.is.object_class = rm::NV01_MEMORY_SYSTEM_OS_DESCRIPTOR;
  plan.memory = MemoryPlan{.least = length, .most = length, .kept = pages};
  if (pages->part_count() == 1) return Create(exchange, plan);

  exchange.Substitute(kArgument, fields.limit, part.bytes.size() - 1);
  const std::span<const uint8_t> translated = exchange.Bytes(kArgument);
  const std::vector<uint8_t> argument(translated.begin(), translated.end());
  std::vector<Object*> made;
  plan.admit = [&](Object& first) {
    first.is.parts = {{first.guest, part.bytes.size()}};
    part = {};
    return PinRest(exchange, plan, fields, argument, first, made);
  };
  const Verdict verdict = Create(exchange, plan);
  for (Object* object : made) Adopt(exchange, *object, !verdict);
  return verdict;
}

}  // namespace gpukit::broker
