// Tells VMMs apart by their names, such as firecracker-v1.14.0-x86_64.

#ifndef GPUKIT_GUEST_VMM_PROGRAMS_H_
#define GPUKIT_GUEST_VMM_PROGRAMS_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace gpukit::vmm {

enum class Program : uint8_t { kOther, kFirecracker, kJailer, kQemu };

inline Program ProgramAt(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  if (name.starts_with("firecracker")) return Program::kFirecracker;
  if (name.starts_with("jailer")) return Program::kJailer;
  const bool qemu = name.starts_with("qemu-system") || name == "qemu-kvm" || name == "kvm";
  return qemu ? Program::kQemu : Program::kOther;
}

// The first that one of the words names.
inline Program ProgramAmong(std::span<const std::string> words) {
  for (const std::string& word : words) {
    if (const Program program = ProgramAt(word); program != Program::kOther) return program;
  }
  return Program::kOther;
}

}  // namespace gpukit::vmm

#endif  // GPUKIT_GUEST_VMM_PROGRAMS_H_
