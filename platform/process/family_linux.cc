#include <sys/prctl.h>

#include "absl/strings/str_cat.h"
#include "platform/file.h"
#include "platform/process/family.h"

namespace gpukit {

void AdoptOrphans() { prctl(PR_SET_CHILD_SUBREAPER, 1); }

std::optional<ProcessLink> ReadProcessLink(const std::string& root, std::optional<int64_t> pid) {
  const std::string folder = absl::StrCat(root, "/proc/", pid ? absl::StrCat(*pid) : "self");
  return ParseProcessStat(Directory(folder).Read("stat", 4096).text);
}

}  // namespace gpukit
