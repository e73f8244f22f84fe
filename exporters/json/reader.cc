#include "exporters/json/reader.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "exporters/common/tenants.h"
#include "exporters/json/document.h"
#include "policy/catalog.h"
#include "policy/restore.h"
#include "yyjson.h"

namespace gpukit {
namespace {

// A value of any type, or none. The document owns its memory.
class Node {
 public:
  explicit Node(yyjson_val* value) : value_(value) {}

  Node operator[](std::string_view key) const {
    return Node(yyjson_obj_getn(value_, key.data(), key.size()));
  }

  bool IsArray() const { return yyjson_is_arr(value_); }
  bool IsTrue() const { return yyjson_is_true(value_); }

  std::string Text() const {
    return yyjson_is_str(value_) ? std::string(yyjson_get_str(value_), yyjson_get_len(value_)) : "";
  }

  std::optional<double> Number() const {
    return yyjson_is_num(value_) ? std::optional(yyjson_get_num(value_)) : std::nullopt;
  }

  template <typename T = uint64_t>
  std::optional<T> Count() const {
    const uint64_t count = yyjson_get_uint(value_);
    if (!yyjson_is_uint(value_) || !std::in_range<T>(count)) return std::nullopt;
    return static_cast<T>(count);
  }

  std::vector<Node> Items() const {
    std::vector<Node> items;
    yyjson_arr_iter rest = yyjson_arr_iter_with(value_);
    while (yyjson_val* item = yyjson_arr_iter_next(&rest)) items.emplace_back(item);
    return items;
  }

  std::vector<std::pair<std::string, Node>> Members() const {
    std::vector<std::pair<std::string, Node>> members;
    yyjson_obj_iter rest = yyjson_obj_iter_with(value_);
    while (yyjson_val* key = yyjson_obj_iter_next(&rest)) {
      members.emplace_back(Node(key).Text(), Node(yyjson_obj_iter_get_val(key)));
    }
    return members;
  }

 private:
  yyjson_val* value_;
};

Value ReadValue(Node in) {
  const std::string state = in["state"].Text();
  const std::optional<double> number = in["value"].Number();
  if (state == Name(Freshness::kFresh) && number) return RestoreValue(number, in["source"].Text());
  if (state == Name(Freshness::kSeeded)) return RestoreValue(std::nullopt, in["source"].Text());
  return Value::Unavailable(state.empty() ? "not reported" : in["reason"].Text());
}

Workload ReadWorkload(Node in) {
  return {in["namespace"].Text(), in["pod"].Text(), in["container"].Text(), in["job_id"].Text()};
}

Process ReadProcess(int64_t pid, Node in) {
  Process process = {.info = {pid, in["name"].Text(), in["command"].Text(),
                              in["uid"].Count<uint32_t>(), in["user"].Text(), in["cgroup"].Text(),
                              in["container_id"].Text(), in["pod_id"].Text(), ReadWorkload(in)},
                     .memory_bytes = in["memory_bytes"].Count(),
                     .shared_memory_bytes = in["shared_memory_bytes"].Count(),
                     .utilization_percent = in["utilization_percent"].Number(),
                     .seeded = in["seeded"].IsTrue(),
                     .partition = in["partition"].Text()};
  for (const auto& [name, percent] : in["engines"].Members()) {
    if (const auto number = percent.Number()) process.engines[name] = *number;
  }
  return process;
}

Gpu ReadGpu(Node in) {
  Gpu gpu = {
      .index = in["index"].Count<int>().value_or(-1),
      .identity = {in["id"].Text(), in["uuid"].Text(), in["vendor"].Text(), in["name"].Text(),
                   in["driver"].Text(), in["unified_memory"].IsTrue()},
      .state = RestoreDeviceState(in["state"].Text()),
      .processes_reason = in["processes_reason"].Text(),
      .age_ms = std::llround(std::clamp(in["age_seconds"].Number().value_or(0), 0.0, 1e9) * 1000)};
  for (const auto& [key, text] : in["properties"].Members()) {
    gpu.identity.properties[key] = text.Text();
  }
  for (const MetricInfo& info : AllMetrics())
    gpu[info.metric] = ReadValue(in["metrics"][info.name]);
  for (const auto& [name, value] : in["engines"].Members()) gpu.engines[name] = ReadValue(value);
  for (const Node sensor : in["sensors"].Items()) {
    if (const auto metric = FindMetric(sensor["metric"].Text())) {
      gpu.sensors.push_back({*metric, sensor["name"].Text(), ReadValue(sensor)});
    }
  }
  if (const Node reasons = in["throttle_reasons"]; reasons.IsArray()) {
    gpu.throttle_reasons.emplace();
    for (const Node reason : reasons.Items()) gpu.throttle_reasons->push_back(reason.Text());
  }
  for (const Node part : in["partitions"].Items()) {
    if (part["id"].Text().empty()) continue;
    gpu.partitions.push_back({part["id"].Text(), part["name"].Text(), part["uuid"].Text(),
                              part["memory_total_bytes"].Count(), part["memory_used_bytes"].Count(),
                              part["gpu_instance"].Count<uint32_t>()});
  }
  for (const Node process : in["processes"].Items()) {
    if (const auto pid = process["pid"].Count<int64_t>()) {
      RestoreProcess(ReadProcess(*pid, process), process["source"].Text(), gpu);
    }
  }
  if (const Node allocations = in["allocations"]; allocations.IsArray()) {
    gpu.allocations.emplace();
    for (const Node held : allocations.Items()) {
      if (const auto units = held["units"].Count<uint32_t>()) {
        gpu.allocations->push_back({ReadWorkload(held), held["uid"].Count<uint32_t>(),
                                    held["user"].Text(), held["resource"].Text(), *units,
                                    held["partition"].Text()});
      }
    }
  }
  return gpu;
}

TenantJob ReadJob(Node in) {
  TenantJob job = {in["id"].Count<uint32_t>().value_or(0),
                   in["name"].Text(),
                   in["pid"].Count<uint32_t>(),
                   in["uid"].Count<uint32_t>(),
                   in["user"].Text(),
                   !in["ended"].IsTrue()};
  for (const Node process : in["processes"].Items()) {
    const auto bytes = process["memory_used_bytes"].Count();
    if (!bytes) continue;
    job.processes.push_back({process["guest_pid"].Count<uint32_t>().value_or(0),
                             process["pid"].Count<uint32_t>(), process["name"].Text(),
                             process["gpu"].Text(), *bytes});
  }
  return job;
}

Tenant ReadTenant(Node in) {
  Tenant tenant = {.name = in["name"].Text(), .problem = in["problem"].Text()};
  for (const auto& [id, held] : in["gpu_memory_used_bytes"].Members()) {
    if (const auto bytes = held.Count()) tenant.memory_by_gpu[id] = *bytes;
  }
  for (const Node job : in["jobs"].Items()) {
    if (job["id"].Count()) tenant.jobs.push_back(ReadJob(job));
  }
  for (const Node id : in["gpus"].Items()) tenant.gpus.push_back(id.Text());
  for (const TenantFigure& figure : TenantFigures()) {
    if (const auto count = in[figure.name].Count()) figure.set(tenant, *count);
  }
  return tenant;
}

}  // namespace

absl::StatusOr<Snapshot> FromJson(std::string_view text) {
  const std::unique_ptr<yyjson_doc, decltype(&yyjson_doc_free)> doc(
      yyjson_read(text.data(), text.size(), 0), yyjson_doc_free);
  const Node in(yyjson_doc_get_root(doc.get()));
  const std::optional<int> schema = in["schema"].Count<int>();
  if (schema && schema != json::kSchema) {
    return absl::DataLossError(absl::StrCat("schema ", *schema, " needs a later gpukit"));
  }
  absl::Time time;
  if (!schema || !in["gpus"].IsArray() ||
      !absl::ParseTime(absl::RFC3339_full, in["time"].Text(), &time, nullptr)) {
    return absl::DataLossError("not a gpukit snapshot");
  }
  const std::vector<Node> gpus = in["gpus"].Items();
  if (gpus.size() > kMostRestoredGpus) {
    return absl::DataLossError(absl::StrCat("more than ", kMostRestoredGpus, " GPUs"));
  }

  Snapshot snapshot = {.unix_ms = absl::ToUnixMillis(time),
                       .host = in["host"].Text(),
                       .demo = in["demo"].IsTrue(),
                       .replay = in["replay"].IsTrue()};
  for (const Node gpu : gpus) snapshot.gpus.push_back(ReadGpu(gpu));
  if (!HasSoundIndexes(snapshot)) return absl::DataLossError("the GPUs' indexes are wrong");
  for (const Node tenant : in["tenants"].Items()) {
    if (!tenant["name"].Text().empty()) snapshot.tenants.push_back(ReadTenant(tenant));
  }
  if (const auto failed = in["broker"]["failed_reloads"].Count()) {
    snapshot.broker = {*failed, in["broker"]["last_reload_failed"].IsTrue()};
  }
  for (const Node backend : in["backends"].Items()) {
    if (backend["name"].Text().empty()) continue;
    snapshot.backends.push_back({backend["name"].Text(),
                                 RestoreBackendState(backend["state"].Text()),
                                 backend["message"].Text()});
  }
  return snapshot;
}

}  // namespace gpukit
