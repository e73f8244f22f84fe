#include "exporters/recording/codec.h"

#include <cstddef>
#include <cstdint>
#include <map>
#include <string_view>
#include <utility>

#include "exporters/common/tenants.h"
#include "exporters/recording/snapshot.pb.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/wire_format_lite.h"
#include "policy/catalog.h"
#include "policy/restore.h"

namespace gpukit::recording {
namespace {

using google::protobuf::internal::WireFormatLite;
using google::protobuf::io::CodedInputStream;

class Encoder {
 public:
  std::string Run(const Snapshot& snapshot) {
    out_.set_unix_ms(snapshot.unix_ms);
    out_.set_host(snapshot.host);
    out_.set_demo(snapshot.demo);
    for (const Gpu& gpu : snapshot.gpus) Put(gpu, *out_.add_gpus());
    for (const BackendStatus& backend : snapshot.backends) {
      stored::Backend& out = *out_.add_backends();
      out.set_name(backend.name);
      out.set_state_word(Word(Name(backend.state)));
      out.set_message(backend.message);
      out.set_sole_source_for_vendor(backend.sole_source_for_vendor);
    }
    for (const Tenant& tenant : snapshot.tenants) Put(tenant, *out_.add_tenants());
    if (snapshot.broker) {
      out_.mutable_broker()->set_failed_reloads(snapshot.broker->failed_reloads);
      out_.mutable_broker()->set_last_reload_failed(snapshot.broker->last_reload_failed);
    }
    return out_.SerializeAsString();
  }

 private:
  void Put(const Tenant& tenant, stored::Tenant& out) {
    out.set_name(tenant.name);
    for (const std::string& id : tenant.gpus) out.add_gpus(id);
    for (const TenantFigure& figure : TenantFigures()) {
      const std::optional<uint64_t> count = figure.get(tenant);
      if (!count) continue;
      stored::Tenant::Figure& entry = *out.add_figures();
      entry.set_name_word(Word(figure.name));
      entry.set_count(*count);
    }
    out.set_problem(tenant.problem);
    for (const auto& [id, bytes] : tenant.memory_by_gpu) {
      stored::Tenant::Figure& entry = *out.add_memory_by_gpu();
      entry.set_name_word(Word(id));
      entry.set_count(bytes);
    }
    for (const TenantJob& job : tenant.jobs) Put(job, *out.add_jobs());
  }

  void Put(const TenantJob& job, stored::Job& out) {
    out.set_id(job.id);
    out.set_name(job.name);
    if (job.pid) out.set_pid(*job.pid);
    if (job.uid) out.set_uid(*job.uid);
    out.set_user(job.user);
    out.set_ended(!job.connected);
    for (const TenantProcess& process : job.processes) {
      stored::Job::Process& entry = *out.add_processes();
      entry.set_guest_pid(process.guest_pid);
      if (process.pid) entry.set_pid(*process.pid);
      entry.set_name(process.name);
      entry.set_gpu_word(Word(process.gpu));
      entry.set_memory_bytes(process.memory_bytes);
    }
  }

  uint32_t Word(std::string_view text) {
    if (text.empty()) return 0;
    const auto [entry, added] = words_.emplace(text, words_.size() + 1);
    if (added) out_.add_words(text.data(), text.size());
    return entry->second;
  }

  stored::Value& Put(const Value& value, stored::Value& out) {
    if (value.fresh()) out.set_number(value.number);
    if (value.state != Freshness::kUnavailable) out.set_source_word(Word(Name(value.source)));
    out.set_reason_word(Word(value.reason));
    return out;
  }

  static void Put(const Partition& partition, stored::Partition& out) {
    out.set_id(partition.id);
    out.set_name(partition.name);
    out.set_uuid(partition.uuid);
    if (partition.memory_total_bytes) out.set_memory_total_bytes(*partition.memory_total_bytes);
    if (partition.memory_used_bytes) out.set_memory_used_bytes(*partition.memory_used_bytes);
    if (partition.gpu_instance) out.set_gpu_instance(*partition.gpu_instance);
  }

  static void Put(const Workload& workload, stored::Workload& out) {
    out.set_pod_namespace(workload.pod_namespace);
    out.set_pod(workload.pod);
    out.set_container(workload.container);
    out.set_job(workload.job);
  }

  static void Put(const Allocation& allocation, stored::Allocation& out) {
    Put(allocation.workload, *out.mutable_workload());
    if (allocation.uid) out.set_uid(*allocation.uid);
    out.set_user(allocation.user);
    out.set_resource(allocation.resource);
    out.set_units(allocation.units);
    out.set_partition(allocation.partition);
  }

  void Put(const Process& process, stored::Process& out) {
    const ProcessInfo& info = process.info;
    out.set_pid(info.pid);
    out.set_name(info.name);
    out.set_command(info.command);
    if (info.uid) out.set_uid(*info.uid);
    out.set_user(info.user);
    out.set_cgroup(info.cgroup);
    out.set_container_id(info.container_id);
    out.set_pod_id(info.pod_id);
    if (info.workload != Workload()) Put(info.workload, *out.mutable_workload());
    out.set_source_word(Word(Name(process.source)));
    if (process.memory_bytes) out.set_memory_bytes(*process.memory_bytes);
    if (process.shared_memory_bytes) out.set_shared_memory_bytes(*process.shared_memory_bytes);
    if (process.utilization_percent) out.set_utilization_percent(*process.utilization_percent);
    out.set_seeded(process.seeded);
    for (const auto& [name, percent] : process.engines) {
      stored::Process::Engine& engine = *out.add_engines();
      engine.set_name(name);
      engine.set_percent(percent);
    }
    out.set_partition(process.partition);
  }

  void Put(const Gpu& gpu, stored::Gpu& out) {
    const Identity& identity = gpu.identity;
    out.set_index(gpu.index);
    out.set_id(identity.id);
    out.set_uuid(identity.uuid);
    out.set_vendor(identity.vendor);
    out.set_name(identity.name);
    out.set_driver(identity.driver);
    out.set_unified_memory(identity.unified_memory);
    for (const auto& [key, text] : identity.properties) {
      stored::Property& property = *out.add_properties();
      property.set_key(key);
      property.set_text(text);
    }
    out.set_state_word(Word(Name(gpu.state)));
    for (const MetricInfo& info : AllMetrics()) {
      Put(gpu[info.metric], *out.add_metrics()).set_metric_word(Word(info.name));
    }
    for (const auto& [name, value] : gpu.engines) Put(value, *out.add_engines()).set_name(name);
    for (const Sensor& sensor : gpu.sensors) {
      stored::Value& value = Put(sensor.value, *out.add_sensors());
      value.set_metric_word(Word(Info(sensor.metric).name));
      value.set_name(sensor.name);
    }
    if (gpu.throttle_reasons) {
      out.set_throttle_known(true);
      for (const std::string& reason : *gpu.throttle_reasons) out.add_throttle_reasons(reason);
    }
    for (const Partition& partition : gpu.partitions) Put(partition, *out.add_partitions());
    for (const Process& process : gpu.processes) Put(process, *out.add_processes());
    out.set_processes_reason(gpu.processes_reason);
    out.set_age_ms(static_cast<uint32_t>(gpu.age_ms));
    if (gpu.allocations) {
      out.set_allocations_known(true);
      for (const Allocation& allocation : *gpu.allocations) Put(allocation, *out.add_allocations());
    }
  }

  stored::Snapshot out_;
  std::map<std::string_view, uint32_t> words_;
};

template <typename T>
std::optional<T> If(bool present, T value) {
  return present ? std::optional(value) : std::nullopt;
}

enum class Level : uint8_t { kSnapshot, kGpu, kProcess, kTenant, kJob, kLeaf };

Level LevelOf(Level parent, int field) {
  if (parent == Level::kSnapshot && field == stored::Snapshot::kGpusFieldNumber) return Level::kGpu;
  if (parent == Level::kSnapshot && field == stored::Snapshot::kTenantsFieldNumber) {
    return Level::kTenant;
  }
  if (parent == Level::kTenant && field == stored::Tenant::kJobsFieldNumber) return Level::kJob;
  const bool process = parent == Level::kGpu && field == stored::Gpu::kProcessesFieldNumber;
  return process ? Level::kProcess : Level::kLeaf;
}

// Takes the entries of a message from `room`. False if that runs out, or for broken bytes.
bool CountEntries(CodedInputStream& in, Level level, size_t& room) {
  while (const uint32_t tag = in.ReadTag()) {
    const int field = WireFormatLite::GetTagFieldNumber(tag);
    if (WireFormatLite::GetTagWireType(tag) != WireFormatLite::WIRETYPE_LENGTH_DELIMITED ||
        (level == Level::kProcess && field != stored::Process::kEnginesFieldNumber)) {
      if (!WireFormatLite::SkipField(&in, tag)) return false;
      continue;
    }
    int size = 0;
    if (room-- == 0 || !in.ReadVarintSizeAsInt(&size)) return false;
    const Level inner = LevelOf(level, field);
    const CodedInputStream::Limit outer = in.PushLimit(size);
    if (!(inner == Level::kLeaf ? in.Skip(size) : CountEntries(in, inner, room))) return false;
    in.PopLimit(outer);
  }
  return in.ConsumedEntireMessage();
}

class Decoder {
 public:
  std::optional<Snapshot> Run(const std::string& payload) {
    if (!HasFewEntries(payload) || !in_.ParseFromString(payload) ||
        std::cmp_greater(in_.gpus_size(), kMostRestoredGpus)) {
      return std::nullopt;
    }
    Snapshot snapshot = {.unix_ms = in_.unix_ms(), .host = in_.host(), .demo = in_.demo()};
    for (const stored::Gpu& gpu : in_.gpus()) snapshot.gpus.push_back(Get(gpu));
    for (const stored::Backend& in : in_.backends()) {
      snapshot.backends.push_back({in.name(), RestoreBackendState(Word(in.state_word())),
                                   in.message(), in.sole_source_for_vendor()});
    }
    for (const stored::Tenant& tenant : in_.tenants()) snapshot.tenants.push_back(Get(tenant));
    if (in_.has_broker()) {
      snapshot.broker = {in_.broker().failed_reloads(), in_.broker().last_reload_failed()};
    }
    if (!sound_ || !HasSoundIndexes(snapshot)) return std::nullopt;
    return snapshot;
  }

 private:
  std::string_view Word(uint32_t place) {
    if (place == 0) return "";
    sound_ = sound_ && std::cmp_less_equal(place, in_.words_size());
    if (!sound_) return "";
    const std::string& word = in_.words(static_cast<int>(place - 1));
    // One long word, used many times, must not fill the memory.
    constexpr size_t kMostWordBytes = 64 << 20;
    word_bytes_ += word.size();
    sound_ = word_bytes_ <= kMostWordBytes;
    return word;
  }

  Value Get(const stored::Value& in) {
    if (!in.has_number() && in.source_word() == 0) {
      return Value::Unavailable(Word(in.reason_word()));
    }
    return RestoreValue(If(in.has_number(), in.number()), Word(in.source_word()));
  }

  static Workload Get(const stored::Workload& in) {
    return {in.pod_namespace(), in.pod(), in.container(), in.job()};
  }

  static Process Get(const stored::Process& in) {
    Process process = {
        .info = {in.pid(), in.name(), in.command(), If(in.has_uid(), in.uid()), in.user(),
                 in.cgroup(), in.container_id(), in.pod_id(), Get(in.workload())},
        .memory_bytes = If(in.has_memory_bytes(), in.memory_bytes()),
        .shared_memory_bytes = If(in.has_shared_memory_bytes(), in.shared_memory_bytes()),
        .utilization_percent = If(in.has_utilization_percent(), in.utilization_percent()),
        .seeded = in.seeded(),
        .partition = in.partition()};
    for (const auto& engine : in.engines()) process.engines[engine.name()] = engine.percent();
    return process;
  }

  Tenant Get(const stored::Tenant& in) {
    Tenant tenant = {.name = in.name(), .gpus = {in.gpus().begin(), in.gpus().end()}};
    for (const stored::Tenant::Figure& entry : in.figures()) {
      const std::string_view name = Word(entry.name_word());
      for (const TenantFigure& figure : TenantFigures()) {
        if (figure.name == name) figure.set(tenant, entry.count());
      }
    }
    tenant.problem = in.problem();
    for (const stored::Tenant::Figure& entry : in.memory_by_gpu()) {
      tenant.memory_by_gpu[std::string(Word(entry.name_word()))] = entry.count();
    }
    for (const stored::Job& job : in.jobs()) tenant.jobs.push_back(Get(job));
    return tenant;
  }

  TenantJob Get(const stored::Job& in) {
    TenantJob job = {in.id(),   in.name(),  If(in.has_pid(), in.pid()), If(in.has_uid(), in.uid()),
                     in.user(), !in.ended()};
    for (const stored::Job::Process& entry : in.processes()) {
      job.processes.push_back({entry.guest_pid(), If(entry.has_pid(), entry.pid()), entry.name(),
                               std::string(Word(entry.gpu_word())), entry.memory_bytes()});
    }
    return job;
  }

  Gpu Get(const stored::Gpu& in) {
    Gpu gpu = {
        .index = in.index(),
        .identity = {in.id(), in.uuid(), in.vendor(), in.name(), in.driver(), in.unified_memory()},
        .state = RestoreDeviceState(Word(in.state_word())),
        .processes_reason = in.processes_reason(),
        .age_ms = in.age_ms()};
    for (const auto& entry : in.properties()) gpu.identity.properties[entry.key()] = entry.text();
    gpu.metrics.fill(Value::Unavailable("not recorded"));
    for (const stored::Value& value : in.metrics()) {
      if (const auto metric = FindMetric(Word(value.metric_word()))) gpu[*metric] = Get(value);
    }
    for (const stored::Value& value : in.engines()) gpu.engines[value.name()] = Get(value);
    for (const stored::Value& value : in.sensors()) {
      if (const auto metric = FindMetric(Word(value.metric_word()))) {
        gpu.sensors.push_back({*metric, value.name(), Get(value)});
      }
    }
    if (in.throttle_known()) {
      gpu.throttle_reasons.emplace(in.throttle_reasons().begin(), in.throttle_reasons().end());
    }
    for (const stored::Partition& part : in.partitions()) {
      gpu.partitions.push_back({part.id(), part.name(), part.uuid(),
                                If(part.has_memory_total_bytes(), part.memory_total_bytes()),
                                If(part.has_memory_used_bytes(), part.memory_used_bytes()),
                                If(part.has_gpu_instance(), part.gpu_instance())});
    }
    for (const stored::Process& process : in.processes()) {
      RestoreProcess(Get(process), Word(process.source_word()), gpu);
    }
    if (in.allocations_known()) {
      gpu.allocations.emplace();
      for (const stored::Allocation& held : in.allocations()) {
        gpu.allocations->push_back({Get(held.workload()), If(held.has_uid(), held.uid()),
                                    held.user(), held.resource(), held.units(), held.partition()});
      }
    }
    return gpu;
  }

  stored::Snapshot in_;
  size_t word_bytes_ = 0;
  bool sound_ = true;
};

}  // namespace

std::string Encode(const Snapshot& snapshot) { return Encoder().Run(snapshot); }

bool HasFewEntries(const std::string& payload) {
  CodedInputStream in(reinterpret_cast<const uint8_t*>(payload.data()),
                      static_cast<int>(payload.size()));
  size_t room = kMostEntries;
  return CountEntries(in, Level::kSnapshot, room);
}

std::optional<Snapshot> Decode(const std::string& payload) { return Decoder().Run(payload); }

}  // namespace gpukit::recording
