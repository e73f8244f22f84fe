#include "absl/status/status.h"
#include "platform/dynamic_library.h"

namespace gpukit {

bool DynamicLibrary::Supported() { return false; }

absl::StatusOr<DynamicLibrary> DynamicLibrary::Open(const std::string& name) {
  return absl::NotFoundError("the static build cannot load " + name +
                             "; use the default build of gpukit");
}

// Never called, since none is ever opened.
void* DynamicLibrary::Address(const char* /*symbol*/) const { return handle_; }

void DynamicLibrary::Close() const {}

}  // namespace gpukit
