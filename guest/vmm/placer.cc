#include "guest/vmm/placer.h"

#include <linux/capability.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstddef>
#include <optional>
#include <vector>

#include "absl/strings/str_cat.h"
#include "platform/linux/seccomp.h"
#include "platform/unix_socket/unix_socket.h"

// All of the placer's code, which is copied into the VMM. rbx points to a Data, and descriptor 0
// leads to the launcher. It needs no stack and no library.
asm(R"(
  .pushsection .rodata
gpukit_placer_begin:
1:movq $24, 40(%rbx)     # message.msg_controllen
  movl $-1, 120(%rbx)    # file
  mov $47, %eax          # recvmsg(0, &message, 0)
  xor %edi, %edi
  mov %rbx, %rsi
  xor %edx, %edx
  syscall
  cmp $32, %rax
  jne 2f
  mov $9, %eax           # mmap(address, length, PROT_READ | PROT_WRITE, flags, file, offset)
  mov 72(%rbx), %rdi
  mov 80(%rbx), %rsi
  mov $3, %edx
  mov 88(%rbx), %r10
  movslq 120(%rbx), %r8
  mov 96(%rbx), %r9
  syscall
  mov %rax, 72(%rbx)
  mov $3, %eax           # close(file)
  mov %r8, %rdi
  syscall
  mov $1, %eax           # write(0, &result, 8)
  xor %edi, %edi
  lea 72(%rbx), %rsi
  mov $8, %edx
  syscall
  jmp 1b
2:mov $60, %eax          # exit(0)
  xor %edi, %edi
  syscall
gpukit_placer_end:
  .popsection
)");
extern "C" [[gnu::visibility("hidden")]] const char gpukit_placer_begin[], gpukit_placer_end[];

namespace gpukit::vmm {
namespace {

constexpr uint64_t kPage = 4096;
constexpr uint64_t kReadWrite = PROT_READ | PROT_WRITE;

struct Command {
  uint64_t address, length, flags, offset;
};

struct Data {
  msghdr message;
  iovec piece;
  Command command;
  char rights[CMSG_LEN(0)];
  int file;
  // For the calls that set the placer up.
  int ends[2];
  char name[16];
  __user_cap_header_struct capabilities;
  __user_cap_data_struct none[2];
  sock_fprog filter;
  sock_filter program[128];
};
static_assert(offsetof(msghdr, msg_controllen) == 40 && offsetof(Data, command) == 72 &&
              offsetof(Data, file) == 120 && CMSG_SPACE(sizeof(int)) == 24 &&
              sizeof(Command) == 32 && sizeof(Data) <= kPage);

// The VMM can write the placer's memory, so the placer may do nothing that would help a VMM out.
std::vector<sock_filter> Filter() {
  using seccomp::Is;
  using seccomp::kAllow;
  return seccomp::Compile({{{SYS_recvmsg, kAllow, {Is(0, 0)}},
                            {SYS_write, kAllow, {Is(0, 0)}},
                            {SYS_mmap, kAllow, {Is(2, kReadWrite)}},
                            {SYS_close},
                            {SYS_exit}},
                           SECCOMP_RET_KILL_PROCESS});
}

// As it must read at `address` in the VMM.
Data DataAt(uint64_t address) {
  Data data = {.name = "gpukit-placer", .capabilities = {_LINUX_CAPABILITY_VERSION_3}};
  data.message.msg_iov = reinterpret_cast<iovec*>(address + offsetof(Data, piece));
  data.message.msg_iovlen = 1;
  data.message.msg_control = reinterpret_cast<void*>(address + offsetof(Data, rights));
  data.piece = {reinterpret_cast<void*>(address + offsetof(Data, command)), sizeof(Command)};
  const std::vector<sock_filter> filter = Filter();
  std::ranges::copy(filter, data.program);
  data.filter = {static_cast<uint16_t>(filter.size()),
                 reinterpret_cast<sock_filter*>(address + offsetof(Data, program))};
  return data;
}

absl::Status Failure(std::string_view step, int64_t error) {
  return absl::FailedPreconditionError(absl::StrCat(
      "cannot start the placer in the VMM: ", step, ": ", ErrorText(static_cast<int>(error)),
      error == ENOSYS ? "; gpukit vmm needs Linux 5.9" : ""));
}

}  // namespace

absl::StatusOr<std::shared_ptr<Placer>> Placer::Start(SystemCall& vmm) {
  std::optional<SystemCall> placer = vmm.Clone();
  if (!placer) return Failure("clone", errno);
  absl::Status status;
  const auto call = [&](std::string_view step, int64_t number, const SystemCall::Arguments& with) {
    const int64_t result = status.ok() ? placer->Inject(number, with) : 0;
    if (result < 0) status = Failure(step, -result);
    return static_cast<uint64_t>(result);
  };
  const uint64_t code =
      call("mmap", SYS_mmap, {0, 2 * kPage, kReadWrite, MAP_PRIVATE | MAP_ANONYMOUS, UINT64_MAX});
  const uint64_t data = code + kPage;
  if (status.ok() && !(placer->Write(code, {gpukit_placer_begin, gpukit_placer_end}) &&
                       placer->Write(data, BytesOf(DataAt(data))))) {
    status = Failure("process_vm_writev", errno);
  }
  call("mprotect", SYS_mprotect, {code, kPage, PROT_READ | PROT_EXEC});
  call("close_range", SYS_close_range, {0, UINT32_MAX});
  call("socketpair", SYS_socketpair, {AF_UNIX, SOCK_SEQPACKET, 0, data + offsetof(Data, ends)});
  Descriptor socket = CopyDescriptor(placer->thread(), 1);
  if (socket.error() != 0) status.Update(Failure("pidfd_getfd", socket.error()));
  call("close", SYS_close, {1});
  call("prctl", SYS_prctl, {PR_SET_NAME, data + offsetof(Data, name)});
  call("prctl", SYS_prctl, {PR_SET_NO_NEW_PRIVS, 1});
  call("capset", SYS_capset, {data + offsetof(Data, capabilities), data + offsetof(Data, none)});
  call("seccomp", SYS_seccomp, {SECCOMP_SET_MODE_FILTER, 0, data + offsetof(Data, filter)});
  if (!status.ok()) {
    kill(placer->thread(), SIGKILL);
    return status;
  }
  placer->Jump(code, data);
  return std::make_shared<Placer>(vmm.thread(), placer->thread(), std::move(socket));
}

int Placer::Map(uint64_t address, uint64_t length, int file, uint64_t offset) const {
  const uint64_t kind = file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED;
  const Command command = {address, length, MAP_FIXED | MAP_NORESERVE | kind, offset};
  int64_t result = 0;
  if (SendAll(socket_.get(), {reinterpret_cast<const uint8_t*>(&command), sizeof(command)},
              {&file, file < 0 ? 0U : 1U}) != 0 ||
      ReceiveAll(socket_.get(), &result, sizeof(result)) != 0) {
    return ESRCH;
  }
  constexpr int64_t kLastErrno = 4095;
  return result < 0 ? static_cast<int>(-std::max(result, -kLastErrno)) : 0;
}

void Placer::Stop() const { shutdown(socket_.get(), SHUT_RDWR); }

}  // namespace gpukit::vmm
