// What the Python module calls, through ctypes. The two are always shipped together, so this is no
// stable interface. Lists are separated by commas, and an empty string is an option left out.

#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "app/python/shared_source.h"
#include "app/reading/reading.h"
#include "exporters/common/fields.h"
#include "exporters/cost/json.h"
#include "exporters/cost/table.h"
#include "exporters/json/writer.h"
#include "platform/process/family.h"
#include "platform/size.h"
#include "policy/cost.h"
#include "policy/pick.h"
#include "policy/snapshot.h"
#include "sampler/measurement.h"
#include "sampler/source.h"

namespace gpukit {
namespace {

using Text = absl::StatusOr<std::string>;

std::vector<std::string> List(std::string_view text) {
  return absl::StrSplit(text, ',', absl::SkipWhitespace());
}

absl::StatusOr<std::unique_ptr<SnapshotSource>> Open(const char* gpus, const char* root,
                                                     bool demo) {
  return OpenSharedSource({.root = root, .demo = demo, .gpus = List(gpus)});
}

absl::StatusOr<Snapshot> Sample(const char* gpus, const char* root, bool demo) {
  const auto source = Open(gpus, root, demo);
  return source.ok() ? (*source)->Next() : source.status();
}

// Returns an absl::StatusCode. `*out` is the answer or the message, for gpukit_free.
int Answer(char** out, const auto& work) {
  Text text;
  try {
    text = work();
  } catch (const std::exception& error) {
    text = absl::ResourceExhaustedError(error.what());
  }
  *out = strdup(text.ok() ? text->c_str() : std::string(text.status().message()).c_str());
  return static_cast<int>(text.status().code());
}

}  // namespace

extern "C" {

void gpukit_free(char* text) { std::free(text); }

void gpukit_close() { CloseSharedSources(); }

int gpukit_snapshot(const char* gpus, const char* root, bool demo, const char* names, char** out) {
  return Answer(out, [&]() -> Text {
    absl::StatusOr<Fields> fields = Fields::Parse(List(names));
    if (!fields.ok()) return fields.status();
    const absl::StatusOr<Snapshot> snapshot = Sample(gpus, root, demo);
    if (!snapshot.ok()) return snapshot.status();
    return ToJson(*snapshot, {.fields = *std::move(fields), .one_line = true});
  });
}

int gpukit_pick(const char* gpus, const char* root, bool demo, int64_t count, const char* free,
                const char* vendor, char** out) {
  return Answer(out, [&]() -> Text {
    if (count < 1) return absl::InvalidArgumentError("n must be at least 1");
    const PickRequest request = {static_cast<size_t>(count), ParseSize(free), vendor,
                                 GpusOfOwnJob()};
    if (*free != '\0' && !request.free_bytes) {
      return absl::InvalidArgumentError(
          absl::StrCat("free: '", free, "' is not a size such as 8GiB"));
    }
    const absl::StatusOr<Snapshot> snapshot = Sample(gpus, root, demo);
    if (!snapshot.ok()) return snapshot.status();
    const absl::StatusOr<std::vector<std::string>> names = Pick(*snapshot, request);
    return names.ok() ? Text(absl::StrJoin(*names, ",")) : names.status();
  });
}

int gpukit_start(const char* gpus, const char* root, bool demo, double interval_seconds,
                 Measurement** measurement, char** out) {
  return Answer(out, [&]() -> Text {
    const std::chrono::duration<double> interval(interval_seconds);
    if (!(interval.count() >= 0 && interval.count() <= 24 * 3600)) {
      return absl::InvalidArgumentError("the interval is not between 0 and 24h");
    }
    auto source = Open(gpus, root, demo);
    if (!source.ok()) return source.status();
    const auto family = std::make_shared<Family>(root, /*with_self=*/true);
    auto started = Measurement::Start(*std::move(source),
                                      std::chrono::round<std::chrono::nanoseconds>(interval),
                                      [family](int64_t pid) { return family->Includes(pid); });
    if (!started.ok()) return started.status();
    *measurement = started->release();
    return "";
  });
}

// Frees `measurement`. The answer is the table, a form feed, and the JSON.
int gpukit_stop(Measurement* measurement, char** out) {
  return Answer(out, [&]() -> Text {
    const Cost cost = std::unique_ptr<Measurement>(measurement)->Stop();
    return absl::StrCat(CostToTable(cost, 80, /*color=*/false), "\f", CostToJson(cost));
  });
}

}  // extern "C"

}  // namespace gpukit
