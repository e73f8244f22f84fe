#include "platform/linux/seccomp.h"

#include <linux/audit.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <map>

namespace gpukit::seccomp {
namespace {

using Code = std::vector<sock_filter>;

// A conditional jump has only 8 bits, so each passes one or three instructions that are written
// beside it. Whatever goes further is a Skip, which has 32.
sock_filter Jump(uint16_t test, uint32_t value, uint8_t if_so, uint8_t if_not) {
  return {static_cast<uint16_t>(BPF_JMP | test | BPF_K), if_so, if_not, value};
}
sock_filter Skip(size_t count) { return {BPF_JMP | BPF_JA, 0, 0, static_cast<uint32_t>(count)}; }
sock_filter Return(uint32_t action) { return {BPF_RET | BPF_K, 0, 0, action}; }
sock_filter Load(size_t offset) {
  // NOLINTNEXTLINE(misc-redundant-expression): the first two are both 0.
  return {BPF_LD | BPF_W | BPF_ABS, 0, 0, static_cast<uint32_t>(offset)};
}

void Append(Code& code, const Code& more) { code.insert(code.end(), more.begin(), more.end()); }

// Runs `body` if the condition holds, and otherwise goes on after it.
Code Guarded(const Condition& condition, const Code& body) {
  const auto half = [&](uint32_t upper, uint8_t if_equal, uint8_t if_not) -> Code {
    return {Load(offsetof(seccomp_data, args) + size_t{8} * condition.argument + size_t{4} * upper),
            {BPF_ALU | BPF_AND | BPF_K, 0, 0, static_cast<uint32_t>(condition.mask >> 32 * upper)},
            Jump(BPF_JEQ, static_cast<uint32_t>(condition.value >> 32 * upper), if_equal, if_not)};
  };
  const uint8_t if_equal = condition.negated ? 0 : 1;
  const uint8_t if_not = 1 - if_equal;
  Code code;
  if (condition.mask > UINT32_MAX) code = half(1, 0, 3 + if_not);
  Append(code, half(0, if_equal, if_not));
  code.push_back(Skip(body.size()));
  Append(code, body);
  return code;
}

long Attach(const Policy& policy, unsigned long flags) {
  Code code = Compile(policy);
  // The kernel refuses what is longer than BPF_MAXINSNS.
  const sock_fprog program = {static_cast<uint16_t>(std::min<size_t>(code.size(), UINT16_MAX)),
                              code.data()};
  const long result = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program);
  if (result >= 0 || errno != EACCES || prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) != 0)
    return result;
  return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program);
}

}  // namespace

std::vector<sock_filter> Compile(const Policy& policy) {
  constexpr uint32_t kX32Bit = 0x40000000;
  std::map<uint32_t, Code> by_call;
  for (const Rule& rule : policy.rules) {
    Code code = {Return(rule.action)};
    for (size_t i = rule.when.size(); i-- > 0;) code = Guarded(rule.when[i], code);
    Append(by_call[rule.call], code);
  }
  Code code = {Load(offsetof(seccomp_data, arch)), Jump(BPF_JEQ, AUDIT_ARCH_X86_64, 1, 0),
               Return(SECCOMP_RET_KILL_PROCESS),   Load(offsetof(seccomp_data, nr)),
               Jump(BPF_JGE, kX32Bit, 0, 1),       Return(SECCOMP_RET_KILL_PROCESS)};
  for (auto& [call, rules] : by_call) {
    rules.push_back(Return(policy.otherwise));
    Append(code, {Jump(BPF_JEQ, call, 1, 0), Skip(rules.size())});
    Append(code, rules);
  }
  code.push_back(Return(policy.otherwise));
  return code;
}

int Install(const Policy& policy) { return Attach(policy, 0) == 0 ? 0 : errno; }

Descriptor InstallWithListener(const Policy& policy) {
  return Descriptor(static_cast<int>(
      Attach(policy, SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)));
}

}  // namespace gpukit::seccomp
