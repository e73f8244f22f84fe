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

// The files below one folder that are read at every sample. They stay open, since finding a file
// costs several times as much as reading it; each read still asks the kernel anew. They are opened
// again when a folder's stamp changes, or when a read fails, as in sysfs it does once the file is
// removed. Not thread-safe.
class KeptFiles {
 public:
  // The folder is `path` below `root`. `observer` may be null.
  KeptFiles(std::string root, const Directory::Observer* observer, const std::string& path);
  KeptFiles(const KeptFiles&) = delete;
  KeptFiles& operator=(const KeptFiles&) = delete;
  ~KeptFiles() { Forget(); }

  // Comes before the other calls of each sample.
  void BeginSample();

  const Directory& folder() const { return *folder_; }

  // As Directory::Read.
  FileText Read(std::string_view name);

  // Goes up, from 1, whenever the folder, one that is watched or one that was read from may have
  // other entries. Nothing is watched after that.
  uint64_t generation() const { return generation_; }
  void Watch(std::string_view subfolder);

 private:
  bool Unchanged() const;
  std::optional<FileText> Keep(const std::string& name);
  void Forget();

  // A single snapshot keeps nothing: a large descriptor table is dear.
  bool keeping() const { return generation_ > 1; }

  const std::string root_;
  const Directory::Observer* const observer_;
  const std::string path_;
  const std::string whole_path_;
  uint64_t generation_ = 0;
  std::optional<Directory> folder_;
  std::optional<uint64_t> stamp_;
  absl::flat_hash_map<std::string, std::optional<uint64_t>> subfolder_stamps_;
  absl::flat_hash_map<std::string, Descriptor> files_;
};

}  // namespace gpukit

#endif  // GPUKIT_HAL_LINUX_KEPT_FILES_H_
