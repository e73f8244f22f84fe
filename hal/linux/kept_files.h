#ifndef GPUKIT_HAL_LINUX_KEPT_FILES_H_
#define GPUKIT_HAL_LINUX_KEPT_FILES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "platform/file.h"

namespace gpukit {

// The files below one folder that are read at every sample. In the running kernel's sysfs they stay
// open, since finding a file costs several times as much as reading it; each read still asks the
// kernel anew. They are opened again every ten seconds, and once one has been removed. Not
// thread-safe.
class KeptFiles {
 public:
  // The folder is `path` below `root`. `observer` may be null.
  KeptFiles(std::string root, const Directory::Observer* observer, std::string path);
  KeptFiles(const KeptFiles&) = delete;
  KeptFiles& operator=(const KeptFiles&) = delete;
  ~KeptFiles() { Forget(); }

  // Comes before the other calls of each sample.
  void BeginSample();

  const Directory& folder() const { return *folder_; }

  // As Directory::Read.
  FileText Read(std::string_view name);

  // Goes up, from 1, whenever the folder is opened again.
  uint64_t generation() const { return generation_; }

 private:
  void Forget();

  const std::string root_;
  const Directory::Observer* const observer_;
  const std::string path_;
  uint64_t generation_ = 0;
  int64_t opened_ns_ = 0;
  bool keeping_ = false;
  std::optional<Directory> folder_;
  absl::flat_hash_map<std::string, Descriptor> files_;
};

}  // namespace gpukit

#endif  // GPUKIT_HAL_LINUX_KEPT_FILES_H_
