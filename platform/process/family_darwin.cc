#include <libproc.h>
#include <sys/proc_info.h>
#include <unistd.h>

#include "platform/process/family.h"

namespace gpukit {

void AdoptOrphans() {}

std::optional<ProcessLink> ReadProcessLink(const std::string& /*root*/,
                                           std::optional<int64_t> pid) {
  const auto which = static_cast<int>(pid.value_or(getpid()));
  proc_bsdshortinfo info = {};
  if (proc_pidinfo(which, PROC_PIDT_SHORTBSDINFO, 0, &info, sizeof(info)) <= 0) return std::nullopt;
  return ProcessLink{which, info.pbsi_ppid};
}

}  // namespace gpukit
