// The descriptors that the program inherits.

#ifndef GPUKIT_GUEST_SANDBOX_INHERITED_H_
#define GPUKIT_GUEST_SANDBOX_INHERITED_H_

#include <set>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "platform/file.h"
#include "platform/linux/landlock.h"

namespace gpukit::sandbox {

// The standard streams are passed on whatever they are, so none may be a way out.
absl::Status CheckStandardStreams();

class Inheritance {
 public:
  // In the new mount namespace, while it still has the host's files. It closes all but the standard
  // streams, pipes, plain files and `own`: a folder or a socket would lead outside. A file that is
  // only for reading is opened anew on a read-only mount, so that /proc/self/fd cannot change it.
  absl::Status Take(const std::set<int>& own);

  // With which the program may open each anew.
  const std::vector<landlock::Grant>& grants() const { return grants_; }

  // Tells whoever shares the original files how far the program has read.
  void PassBackOffsets() const;

 private:
  void ReopenReadOnly(int fd);

  std::vector<landlock::Grant> grants_;
  std::vector<std::pair<int, Descriptor>> originals_;
};

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_INHERITED_H_
