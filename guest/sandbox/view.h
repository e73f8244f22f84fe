// Decides what the program sees of the host's files.

#ifndef GPUKIT_GUEST_SANDBOX_VIEW_H_
#define GPUKIT_GUEST_SANDBOX_VIEW_H_

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "guest/sandbox/options.h"
#include "guest/sandbox/paths.h"

namespace gpukit::sandbox {

// All paths are absolute and free of links.
struct View {
  enum class Kind : uint8_t {
    kHidden,
    kScratch,  // Empty and writable.
    kSystem,   // Read-only, and only what any user may read.
    kReadOnly,
    kWritable,
  };

  // That of the innermost mount that holds `path`.
  Kind At(std::string_view path) const;
  bool Shows(std::string_view path) const { return At(path) > Kind::kScratch; }

  std::map<std::string, Kind> mounts;  // A folder comes before what is in it.
  Links links;                         // Which lead to those.
  std::vector<std::string> masked;     // Secrets and named pipes in those.
  std::string home;
  std::string working_folder;
  uint64_t scratch_bytes = 0;
};

// Where the program is looked for.
std::string SearchPath(const Options& options);

absl::StatusOr<View> PlanView(const Options& options);

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_VIEW_H_
