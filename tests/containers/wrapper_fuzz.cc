// The runtime wrapper's parsers: its command line, a container's configuration, and a CDI file.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>

#include "absl/strings/str_split.h"
#include "guest/container/command_line.h"
#include "guest/container/driver_files.h"
#include "guest/container/spec.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace container = gpukit::container;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  if (const auto call = container::ParseRuntimeCall(absl::StrSplit(text, ' ')); call.ok()) {
    if (call->id.find('/') != std::string::npos) std::abort();
    call->Words();
  }
  for (const std::string& path : container::HostPathsIn(text)) {
    if (!path.starts_with('/')) std::abort();
  }
  const auto bound = container::BindSpec(text, "/bundle", {{"/a", "/b"}});
  if (bound.ok() && !container::ReadSpec(*bound).ok()) std::abort();
  container::ReadSpec(text).IgnoreError();
  container::BindProcess(text).IgnoreError();
  return 0;
}
