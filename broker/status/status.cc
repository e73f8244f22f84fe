#include "broker/status/status.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "broker/wire/frame.h"
#include "broker/wire/stream.h"
#include "platform/unix_socket/unix_socket.h"

namespace gpukit::broker {
namespace {

gpukit_tenant ToWire(const Tenant& tenant) {
  gpukit_tenant wire = {.gpu_count = static_cast<uint32_t>(tenant.gpus.size()),
                        .guests = tenant.guests,
                        .memory_limit_bytes = tenant.limits.memory_bytes.value_or(GPUKIT_NO_LIMIT),
                        .pinned_limit_bytes = tenant.limits.pinned_bytes,
                        .object_limit = tenant.limits.objects,
                        .descriptor_limit = tenant.limits.descriptors,
                        .frame_limit_bytes = tenant.limits.frame_bytes,
                        .call_limit = tenant.limits.calls_in_flight,
                        .memory_bytes = tenant.usage.memory_bytes,
                        .pinned_bytes = tenant.usage.pinned_bytes,
                        .objects = tenant.usage.objects,
                        .descriptors = tenant.usage.descriptors,
                        .calls = tenant.usage.calls,
                        .refusals = tenant.usage.refusals,
                        .copied_bytes = tenant.usage.copied_bytes};
  SetText(wire.name, tenant.name);
  return wire;
}

Tenant FromWire(const gpukit_tenant& wire) {
  Tenant tenant = {.name = GetText(wire.name),
                   .guests = wire.guests,
                   .limits = {.pinned_bytes = wire.pinned_limit_bytes,
                              .objects = wire.object_limit,
                              .descriptors = wire.descriptor_limit,
                              .frame_bytes = wire.frame_limit_bytes,
                              .calls_in_flight = wire.call_limit},
                   .usage = {.memory_bytes = wire.memory_bytes,
                             .pinned_bytes = wire.pinned_bytes,
                             .objects = wire.objects,
                             .descriptors = wire.descriptors,
                             .calls = wire.calls,
                             .refusals = wire.refusals,
                             .copied_bytes = wire.copied_bytes}};
  if (wire.memory_limit_bytes != GPUKIT_NO_LIMIT)
    tenant.limits.memory_bytes = wire.memory_limit_bytes;
  return tenant;
}

}  // namespace

std::vector<uint8_t> EncodeTenants(std::span<const Tenant> tenants) {
  FrameWriter frame(GPUKIT_TENANTS, 0);
  frame.Put(gpukit_tenants{static_cast<uint32_t>(tenants.size()), sizeof(gpukit_tenant)});
  for (const Tenant& tenant : tenants) {
    frame.Put(ToWire(tenant));
    for (const std::string& gpu : tenant.gpus) {
      gpukit_pci_address address = {};
      SetText(address.text, gpu);
      frame.Put(address);
    }
  }
  return frame.Finish();
}

std::optional<std::vector<Tenant>> DecodeTenants(std::span<uint8_t> payload) {
  PayloadReader reader(payload);
  gpukit_tenants fixed;
  if (!reader.Get(fixed)) return std::nullopt;
  std::vector<Tenant> tenants;
  for (uint32_t i = 0; i < fixed.tenant_count; ++i) {
    const auto record = reader.Take(fixed.tenant_size);
    gpukit_tenant wire;
    std::vector<gpukit_pci_address> gpus;
    if (!record || !PayloadReader(*record).Get(wire) || !reader.Get(wire.gpu_count, gpus)) {
      return std::nullopt;
    }
    Tenant& tenant = tenants.emplace_back(FromWire(wire));
    for (const gpukit_pci_address& gpu : gpus) tenant.gpus.push_back(GetText(gpu.text));
  }
  return tenants;
}

absl::StatusOr<std::vector<Tenant>> ReadTenants(const std::string& socket_path,
                                                std::chrono::nanoseconds timeout) {
  const Deadline deadline = DeadlineIn(timeout);
  const absl::StatusOr<Descriptor> socket = ConnectUnix(socket_path, deadline);
  if (!socket.ok()) return socket.status();
  // The status socket answers unasked, and may have hung up already. A tenant's needs the question.
  SendAll(socket->get(), FrameWriter(GPUKIT_STATUS, 1).Finish());
  absl::StatusOr<Frame> frame = ReceiveAnswer(socket->get(), deadline);
  if (!frame.ok()) {
    return absl::Status(frame.status().code(),
                        absl::StrCat(socket_path, ": ", frame.status().message()));
  }
  auto tenants =
      frame->header.type == GPUKIT_TENANTS ? DecodeTenants(frame->payload) : std::nullopt;
  if (!tenants) return absl::DataLossError(absl::StrCat(socket_path, ": the answer is malformed"));
  return *std::move(tenants);
}

}  // namespace gpukit::broker
