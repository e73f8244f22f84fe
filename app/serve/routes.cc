#include "app/serve/routes.h"

#include <chrono>
#include <string>

#include "absl/strings/str_cat.h"
#include "app/version.h"
#include "exporters/json/writer.h"
#include "exporters/prometheus/exposition.h"
#include "exporters/prometheus/writer.h"
#include "platform/text.h"
#include "policy/snapshot.h"

namespace gpukit {
namespace {

constexpr char kIndex[] =
    "gpukit\n"
    "/metrics   Prometheus series\n"
    "/snapshot  JSON\n"
    "/healthz   ok while the server runs\n";

double Seconds(std::chrono::duration<double> duration) { return duration.count(); }

}  // namespace

HttpReply Routes::Answer(std::string_view path) {
  if (path == "/healthz") return {.body = "ok\n"};
  if (path != "/metrics" && path != "/snapshot") {
    return {.status = path == "/" ? 200 : 404, .body = kIndex};
  }
  const absl::StatusOr<SnapshotCache::Sample> sample = cache_.Get();
  if (!sample.ok()) return {.status = 500, .body = Printable(sample.status().message()) + "\n"};
  return path == "/snapshot" ? Json(*sample) : Metrics(*sample);
}

HttpReply Routes::Metrics(const SnapshotCache::Sample& sample) {
  Exposition own;
  own.Add("gpukit_exporter_build_info", "The version of gpukit; always 1",
          Labels().With("version", kVersion), 1);
  if (!cache_.live()) {
    own.Add("gpukit_exporter_replay", "The values come from a recording; always 1", {}, 1);
  }
  own.Add("gpukit_exporter_start_time_seconds", "When the server started, in Unix time", {},
          static_cast<double>(start_unix_ms_) / 1000, 3);
  own.Add("gpukit_exporter_samples_total", "Samples taken", {}, static_cast<double>(sample.number));
  own.Add("gpukit_exporter_sample_duration_seconds", "How long this sample took", {},
          Seconds(sample.ended - sample.began));
  own.Add("gpukit_exporter_sample_age_seconds", "How long ago this sample was taken", {},
          Seconds(SnapshotCache::Clock::now() - sample.ended));
  const HttpCounts counts = server_.counts();
  own.Add("gpukit_exporter_requests_total", "Requests that were not refused", {},
          static_cast<double>(counts.requests));
  for (const auto& [reason, count] : counts.refusals) {
    own.Add("gpukit_exporter_refusals_total", "Requests and connections that were refused",
            Labels().With("reason", reason), static_cast<double>(count));
  }
  const auto render = [&] {
    return ToPrometheus(*sample.snapshot, {.processes = options_.processes, .dcgm = options_.dcgm});
  };
  return {.content_type = std::string(kPrometheusContentType),
          .body = own.Text(),
          .page = metrics_.Latest(sample.number, render)};
}

HttpReply Routes::Json(const SnapshotCache::Sample& sample) {
  const auto render = [&] {
    Snapshot snapshot = *sample.snapshot;
    snapshot.replay = !cache_.live();
    if (options_.command_lines) return ToJson(snapshot, {.one_line = true});
    // Command lines hold secrets now and then, and whoever reaches the port may ask.
    for (Gpu& gpu : snapshot.gpus) {
      for (Process& process : gpu.processes) process.info.command.clear();
    }
    return ToJson(snapshot, {.one_line = true});
  };
  return {.content_type = "application/json", .page = json_.Latest(sample.number, render)};
}

}  // namespace gpukit
