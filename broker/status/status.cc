#include "broker/status/status.h"

#include <algorithm>
#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "broker/wire/frame.h"
#include "broker/wire/messages.h"
#include "broker/wire/stream.h"
#include "platform/kernel.h"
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

std::optional<uint32_t> IdOf(uint32_t id) {
  return id == GPUKIT_NO_ID ? std::nullopt : std::optional(id);
}

// The jobs are left out of tenants that the frame has no `room` for.
void PutDetails(FrameWriter& frame, const Tenant& tenant, size_t& room) {
  std::vector<gpukit_job> jobs;
  std::vector<gpukit_holding> holdings;
  for (const TenantJob& job : tenant.jobs) {
    jobs.push_back({job.id, job.pid.value_or(GPUKIT_NO_ID), job.uid.value_or(GPUKIT_NO_ID),
                    job.connected ? 1U : 0U});
    SetText(jobs.back().program, job.name);
    for (const TenantProcess& process : job.processes) {
      const auto gpu = std::ranges::find(tenant.gpus, process.gpu) - tenant.gpus.begin();
      holdings.push_back({job.id,
                          static_cast<uint32_t>(gpu),
                          process.memory_bytes,
                          {process.guest_pid, process.pid.value_or(GPUKIT_NO_ID)}});
      SetText(holdings.back().process.name, process.name);
    }
  }
  const size_t size = std::span(jobs).size_bytes() + std::span(holdings).size_bytes();
  if (size > room) {
    jobs.clear();
    holdings.clear();
  } else {
    room -= size;
  }
  gpukit_details details = {tenant.quota_refusals.value_or(0), tenant.restarts.value_or(0),
                            tenant.limits.guaranteed_bytes.value_or(GPUKIT_NO_LIMIT),
                            static_cast<uint32_t>(jobs.size()),
                            static_cast<uint32_t>(holdings.size())};
  SetText(details.problem, tenant.problem);
  frame.Put(details);
  frame.Put(gpukit_schedule{broker::ToWire(tenant.limits.compute), tenant.paused == 1 ? 1U : 0U});
  for (const std::string& gpu : tenant.gpus) {
    const auto found = tenant.memory_by_gpu.find(gpu);
    frame.Put(found == tenant.memory_by_gpu.end() ? uint64_t{0} : found->second);
  }
  for (const gpukit_job& job : jobs) frame.Put(job);
  for (const gpukit_holding& holding : holdings) frame.Put(holding);
}

bool GetDetails(PayloadReader& reader, uint32_t size, Tenant& tenant) {
  const auto record = reader.Take(size);
  gpukit_details details;
  std::vector<uint64_t> bytes;
  std::vector<gpukit_job> jobs;
  std::vector<gpukit_holding> holdings;
  if (!record || !PayloadReader(*record).Get(details) ||
      !reader.Get(static_cast<uint32_t>(tenant.gpus.size()), bytes) ||
      !reader.Get(details.job_count, jobs) || !reader.Get(details.holding_count, holdings)) {
    return false;
  }
  tenant.quota_refusals = details.quota_refusals;
  tenant.restarts = details.restarts;
  if (details.guaranteed_bytes != GPUKIT_NO_LIMIT) {
    tenant.limits.guaranteed_bytes = details.guaranteed_bytes;
  }
  if (gpukit_schedule schedule; PayloadReader(record->subspan(sizeof(details))).Get(schedule)) {
    tenant.limits.compute = broker::FromWire(schedule.compute);
    tenant.paused = schedule.paused == 0 ? 0 : 1;
  }
  tenant.problem = GetText(details.problem);
  tenant.degraded = tenant.problem.empty() ? 0 : 1;
  for (size_t i = 0; i < bytes.size(); ++i) tenant.memory_by_gpu[tenant.gpus[i]] = bytes[i];
  AddJobs(jobs, holdings, tenant.gpus, tenant);
  return true;
}

// Returns the payload of the next frame, if that is of `type`.
absl::StatusOr<Bytes> Exchange(const std::string& path, const Descriptor& socket,
                               std::span<const uint8_t> request, uint16_t type, Deadline deadline) {
  // The status socket answers unasked, and may have hung up already.
  if (!request.empty()) SendAll(socket.get(), request, {}, deadline);
  absl::StatusOr<Frame> answer = ReceiveAnswer(socket.get(), deadline);
  if (!answer.ok()) {
    return absl::Status(answer.status().code(),
                        absl::StrCat(path, ": ", answer.status().message()));
  }
  if (answer->header.type == type) return std::move(answer->payload);
  return absl::DataLossError(absl::StrCat(path, answer->header.type == GPUKIT_TENANTS
                                                    ? ": this is the status socket"
                                                    : ": the answer is malformed"));
}

}  // namespace

void AddJobs(std::span<const gpukit_job> jobs, std::span<const gpukit_holding> holdings,
             std::span<const std::string> gpus, Tenant& tenant) {
  std::map<uint32_t, size_t> places;
  for (const gpukit_job& job : jobs) {
    if (!places.emplace(job.id, tenant.jobs.size()).second) continue;
    tenant.jobs.push_back({.id = job.id,
                           .name = GetText(job.program),
                           .pid = IdOf(job.pid),
                           .uid = IdOf(job.uid),
                           .connected = job.connected != 0});
  }
  for (const auto& [job, gpu, bytes, process] : holdings) {
    if (!places.contains(job) || gpu >= gpus.size()) continue;
    tenant.jobs[places[job]].processes.push_back(
        {process.guest_pid, IdOf(process.pid), GetText(process.name), gpus[gpu], bytes});
  }
}

std::vector<uint8_t> EncodeReport(const Report& report) {
  FrameWriter frame(GPUKIT_TENANTS, 0);
  frame.Put(gpukit_tenants{static_cast<uint32_t>(report.tenants.size()), sizeof(gpukit_tenant)});
  for (const Tenant& tenant : report.tenants) {
    frame.Put(ToWire(tenant));
    for (const std::string& gpu : tenant.gpus) {
      gpukit_pci_address address = {};
      SetText(address.text, gpu);
      frame.Put(address);
    }
  }
  Bytes frames = frame.Finish();
  if (!report.broker) return frames;
  FrameWriter details(GPUKIT_DETAILS, 0);
  details.Put(gpukit_broker{report.broker->failed_reloads,
                            report.broker->last_reload_failed ? GPUKIT_LAST_RELOAD_FAILED : 0,
                            sizeof(gpukit_details) + sizeof(gpukit_schedule)});
  size_t room = GPUKIT_MAX_FRAME / 2;
  for (const Tenant& tenant : report.tenants) PutDetails(details, tenant, room);
  std::ranges::copy(details.Finish(), std::back_inserter(frames));
  return frames;
}

std::optional<Report> DecodeReport(std::span<uint8_t> payload, std::span<uint8_t> details) {
  PayloadReader reader(payload);
  gpukit_tenants fixed;
  if (!reader.Get(fixed)) return std::nullopt;
  Report report;
  for (uint32_t i = 0; i < fixed.tenant_count; ++i) {
    const auto record = reader.Take(fixed.tenant_size);
    gpukit_tenant wire;
    std::vector<gpukit_pci_address> gpus;
    if (!record || !PayloadReader(*record).Get(wire) || !reader.Get(wire.gpu_count, gpus)) {
      return std::nullopt;
    }
    Tenant& tenant = report.tenants.emplace_back(FromWire(wire));
    for (const gpukit_pci_address& gpu : gpus) tenant.gpus.push_back(GetText(gpu.text));
  }
  gpukit_broker broker;
  PayloadReader more(details);
  if (!more.Get(broker)) return report;
  report.broker = {broker.failed_reloads, (broker.flags & GPUKIT_LAST_RELOAD_FAILED) != 0};
  for (Tenant& tenant : report.tenants) {
    if (!GetDetails(more, broker.details_size, tenant)) return std::nullopt;
  }
  return report;
}

absl::StatusOr<Bytes> Ask(const std::string& socket_path, std::span<const uint8_t> frame,
                          uint16_t type, std::chrono::nanoseconds timeout) {
  const Deadline deadline = DeadlineIn(timeout);
  const absl::StatusOr<Descriptor> socket = ConnectUnix(socket_path, deadline);
  return socket.ok() ? Exchange(socket_path, *socket, frame, type, deadline) : socket.status();
}

absl::StatusOr<Report> ReadReport(const std::string& socket_path,
                                  std::chrono::nanoseconds timeout) {
  const Deadline deadline = DeadlineIn(timeout);
  const absl::StatusOr<Descriptor> socket = ConnectUnix(socket_path, deadline);
  if (!socket.ok()) return socket.status();
  auto payload = Exchange(socket_path, *socket, FrameWriter(GPUKIT_STATUS, 1).Finish(),
                          GPUKIT_TENANTS, deadline);
  if (!payload.ok()) return payload.status();
  Bytes details = Exchange(socket_path, *socket, {}, GPUKIT_DETAILS, deadline).value_or(Bytes());
  std::optional<Report> report = DecodeReport(*payload, details);
  if (!report) return absl::DataLossError(absl::StrCat(socket_path, ": the answer is malformed"));
  std::map<uint32_t, std::string> users;
  for (Tenant& tenant : report->tenants) {
    for (TenantJob& job : tenant.jobs) {
      if (!job.uid) continue;
      if (!users.contains(*job.uid)) users[*job.uid] = UserName(*job.uid);
      job.user = users[*job.uid];
    }
  }
  return *std::move(report);
}

}  // namespace gpukit::broker
