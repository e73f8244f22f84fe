#include "hal/linux/container_names.h"

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "platform/clock.h"
#include "platform/file.h"
#include "yyjson.h"

namespace gpukit {
namespace {

// A container can be renamed, and its files may appear a moment after its first process.
constexpr int64_t kKeepNameNs = 60'000'000'000;
constexpr int64_t kRetryNs = 2'000'000'000;

class JsonFile {
 public:
  JsonFile(const Directory& root, const std::string& path) {
    const std::string text = root.Read(path, size_t{16} << 20).text;
    doc_.reset(yyjson_read(text.data(), text.size(), YYJSON_READ_ALLOW_INVALID_UNICODE));
  }

  // Null if the file is missing or broken, which yyjson's calls accept.
  yyjson_val* top() const { return yyjson_doc_get_root(doc_.get()); }

 private:
  std::unique_ptr<yyjson_doc, decltype(&yyjson_doc_free)> doc_{nullptr, yyjson_doc_free};
};

std::string Text(yyjson_val* value) {
  constexpr size_t kLongestName = 256;
  if (!yyjson_is_str(value)) return "";
  return std::string(
      std::string_view(yyjson_get_str(value), yyjson_get_len(value)).substr(0, kLongestName));
}

std::optional<Workload> IfNamed(Workload workload) {
  return workload == Workload() ? std::nullopt : std::optional(std::move(workload));
}

// The kubelet gives these labels to every container. CRI-O turns them into annotations.
std::optional<Workload> FromKubeletLabels(yyjson_val* labels) {
  return IfNamed({Text(yyjson_obj_get(labels, "io.kubernetes.pod.namespace")),
                  Text(yyjson_obj_get(labels, "io.kubernetes.pod.name")),
                  Text(yyjson_obj_get(labels, "io.kubernetes.container.name"))});
}

// The kubelet links "POD_NAMESPACE_CONTAINER-ID.log" to each log, whatever the runtime. Unlike the
// runtimes' files, the folder holds no container's environment, and anybody may list it.
std::optional<Workload> FromLogLinks(const Directory& root, const std::string& id) {
  const std::string suffix = absl::StrCat("-", id, ".log");
  for (const Directory::Entry& entry : root.Open("var/log/containers").List()) {
    std::string_view name = entry.name;
    if (!absl::ConsumeSuffix(&name, suffix)) continue;
    const std::vector<std::string> parts = absl::StrSplit(name, '_');
    if (parts.size() == 3) return IfNamed({parts[1], parts[0], parts[2]});
  }
  return std::nullopt;
}

std::optional<Workload> FromContainerd(const Directory& root, const std::string& id) {
  const Directory tasks = root.Open("run/containerd/io.containerd.runtime.v2.task");
  for (const Directory::Entry& space : tasks.List()) {
    const JsonFile config(tasks, absl::StrCat(space.name, "/", id, "/config.json"));
    const auto note = [notes = yyjson_obj_get(config.top(), "annotations")](const char* key) {
      return Text(yyjson_obj_get(notes, key));
    };
    if (auto workload = IfNamed({note("io.kubernetes.cri.sandbox-namespace"),
                                 note("io.kubernetes.cri.sandbox-name"),
                                 note("io.kubernetes.cri.container-name")})) {
      return workload;
    }
    if (auto workload = IfNamed({.container = note("nerdctl/name")})) return workload;
  }
  return std::nullopt;
}

std::optional<Workload> FromCrio(const Directory& root, const std::string& id) {
  const JsonFile config(root, absl::StrCat("run/containers/storage/overlay-containers/", id,
                                           "/userdata/config.json"));
  return FromKubeletLabels(yyjson_obj_get(config.top(), "annotations"));
}

std::optional<Workload> FromDocker(const Directory& root, const std::string& id) {
  const JsonFile config(root, absl::StrCat("var/lib/docker/containers/", id, "/config.v2.json"));
  yyjson_val* labels = yyjson_obj_get(yyjson_obj_get(config.top(), "Config"), "Labels");
  if (auto workload = FromKubeletLabels(labels)) return workload;
  const std::string name = Text(yyjson_obj_get(config.top(), "Name"));
  return IfNamed({.container = std::string(absl::StripPrefix(name, "/"))});
}

// Containers that were started with --rm are in the second list.
std::optional<Workload> FromPodman(const Directory& root, const std::string& id) {
  for (const char* name : {"containers.json", "volatile-containers.json"}) {
    const JsonFile list(root, absl::StrCat("var/lib/containers/storage/overlay-containers/", name));
    yyjson_arr_iter rest = yyjson_arr_iter_with(list.top());
    while (yyjson_val* container = yyjson_arr_iter_next(&rest)) {
      if (Text(yyjson_obj_get(container, "id")) != id) continue;
      return IfNamed({.container = Text(yyjson_arr_get_first(yyjson_obj_get(container, "names")))});
    }
  }
  return std::nullopt;
}

Workload Search(const Directory& root, const std::string& id) {
  for (const auto from : {FromLogLinks, FromContainerd, FromCrio, FromDocker, FromPodman}) {
    if (std::optional<Workload> workload = from(root, id)) return *std::move(workload);
  }
  return {};
}

}  // namespace

Workload ContainerNames::Find(const std::string& id) {
  const int64_t now_ns = MonotonicNanos();
  MutexLock lock(mutex_);
  if (const auto known = known_.find(id);
      known != known_.end() && now_ns < known->second.until_ns) {
    return known->second.workload;
  }
  std::erase_if(known_, [&](const auto& entry) { return entry.second.until_ns <= now_ns; });
  lock.unlock();
  Workload workload = Search(Directory(root_), id);
  lock.lock();
  known_[id] = {workload, now_ns + (workload == Workload() ? kRetryNs : kKeepNameNs)};
  return workload;
}

}  // namespace gpukit
