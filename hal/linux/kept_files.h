#ifndef GPUKIT_HAL_LINUX_KEPT_FILES_H_
#define GPUKIT_HAL_LINUX_KEPT_FILES_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "platform/file.h"

namespace gpukit {

// Files that are read at every sample. They stay open, since finding a file costs several times as
// much as reading it; each read still asks the kernel anew. A file that is replaced, removed or
// fails is opened again. Not thread-safe.
class KeptFiles {
 public:
  KeptFiles() = default;
  KeptFiles(const KeptFiles&) = delete;
  KeptFiles& operator=(const KeptFiles&) = delete;
  ~KeptFiles() { Forget(); }

  // Reads are from `folder` until the next call. It must last as long as they do.
  void Use(const Directory& folder);

  const Directory& folder() const { return *folder_; }

  // As Directory::Read.
  FileText Read(std::string_view name);

  void Forget();

 private:
  const Directory* folder_ = nullptr;
  std::pair<uint64_t, uint64_t> identity_;  // The folder's device and inode.
  bool seen_before_ = false;  // A single snapshot keeps nothing: a large descriptor table is dear.
  absl::flat_hash_map<std::string, Descriptor> files_;
};

}  // namespace gpukit

#endif  // GPUKIT_HAL_LINUX_KEPT_FILES_H_
