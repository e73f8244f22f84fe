#include <dlfcn.h>

#include "absl/status/status.h"
#include "platform/dynamic_library.h"

namespace gpukit {

bool DynamicLibrary::Supported() { return true; }

absl::StatusOr<DynamicLibrary> DynamicLibrary::Open(const std::string& name) {
  void* handle = dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (handle != nullptr) return DynamicLibrary(handle);
  const char* why = dlerror();
  return absl::NotFoundError(why != nullptr ? why : "cannot load " + name);
}

void* DynamicLibrary::Address(const char* symbol) const { return dlsym(handle_, symbol); }

void DynamicLibrary::Close() const { dlclose(handle_); }

}  // namespace gpukit
