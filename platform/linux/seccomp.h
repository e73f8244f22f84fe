// Seccomp filters for x86-64, written as data.

#ifndef GPUKIT_PLATFORM_LINUX_SECCOMP_H_
#define GPUKIT_PLATFORM_LINUX_SECCOMP_H_

#include <linux/filter.h>
#include <linux/seccomp.h>

#include <cstdint>
#include <vector>

#include "platform/file.h"

namespace gpukit::seccomp {

inline constexpr uint32_t kAllow = SECCOMP_RET_ALLOW;
inline constexpr uint32_t kNotify = SECCOMP_RET_USER_NOTIF;
constexpr uint32_t Fail(int error) { return SECCOMP_RET_ERRNO | static_cast<uint32_t>(error); }

// Holds if the bits `mask` of an argument are `value`, or with `negated` if they are not.
struct Condition {
  uint32_t argument = 0;
  uint64_t mask = 0;
  uint64_t value = 0;
  bool negated = false;
};

// For an int: the kernel ignores the upper half of its register.
constexpr Condition Is(uint32_t argument, uint32_t value) { return {argument, UINT32_MAX, value}; }
constexpr Condition IsZero(uint32_t argument) { return {argument, UINT64_MAX, 0}; }
constexpr Condition HasAll(uint32_t argument, uint32_t bits) { return {argument, bits, bits}; }
constexpr Condition HasNone(uint32_t argument, uint32_t bits) { return {argument, bits, 0}; }
constexpr Condition Not(Condition it) { return {it.argument, it.mask, it.value, !it.negated}; }

struct Rule {
  uint32_t call = 0;
  uint32_t action = kAllow;
  std::vector<Condition> when;  // All of them.
};

// The first rule that applies decides. A 32-bit or x32 call kills the process.
struct Policy {
  std::vector<Rule> rules;
  uint32_t otherwise = kAllow;
};

std::vector<sock_filter> Compile(const Policy& policy);

// Binds this thread and all that it starts. Without CAP_SYS_ADMIN, that sets no_new_privs. Returns
// 0 or an errno.
int Install(const Policy& policy);

// The same, and returns where kNotify's calls arrive. No signal but a fatal one interrupts a call
// that has been received there, so none is made twice.
Descriptor InstallWithListener(const Policy& policy);

}  // namespace gpukit::seccomp

#endif  // GPUKIT_PLATFORM_LINUX_SECCOMP_H_
