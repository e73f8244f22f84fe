#include <windows.h>

#include "absl/status/status.h"
#include "platform/dynamic_library.h"

namespace gpukit {

bool DynamicLibrary::Supported() { return true; }

absl::StatusOr<DynamicLibrary> DynamicLibrary::Open(const std::string& name) {
  const HMODULE handle = LoadLibraryExA(name.c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  if (handle != nullptr) return DynamicLibrary(handle);
  const DWORD error = GetLastError();
  return absl::NotFoundError("cannot load " + name + " (error " + std::to_string(error) + ")");
}

void* DynamicLibrary::Address(const char* symbol) const {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), symbol));
}

void DynamicLibrary::Close() const { FreeLibrary(static_cast<HMODULE>(handle_)); }

}  // namespace gpukit
