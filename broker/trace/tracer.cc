#include "broker/trace/tracer.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "broker/trace/decode.h"
#include "broker/trace/file_numbers.h"
#include "platform/console.h"
#include "platform/file.h"
#include "platform/keyed_line.h"

namespace gpukit::trace {
namespace {

// PTRACE_GET_SYSCALL_INFO, of Linux 5.3.
constexpr long kGetSyscallInfo = 0x420e;
struct SyscallInfo {
  enum : uint8_t { kEntry = 1, kExit = 2 } op;
  uint32_t arch;
  uint64_t instruction_pointer, stack_pointer;
  uint64_t number_or_result;
  std::array<uint64_t, 6> arguments;
};

constexpr long kCloseRange = 436;
constexpr int kFirstRestart = 512;  // ERESTARTSYS: the kernel will make the call again.
constexpr int kEventStop = 128;     // PTRACE_EVENT_STOP.

std::atomic<pid_t> signalled_program = 0;

long Ptrace(long request, pid_t thread, long address = 0, long data = 0) {
  return syscall(SYS_ptrace, request, thread, address, data);
}

bool Peek(pid_t thread, uint64_t address, std::span<uint8_t> bytes) {
  const iovec here = {bytes.data(), bytes.size()};
  const iovec there = {reinterpret_cast<void*>(address), bytes.size()};  // NOLINT(*-int-to-ptr)
  return process_vm_readv(thread, &here, 1, &there, 1, 0) == static_cast<ssize_t>(bytes.size());
}

// Empty unless it is short enough to name a device file.
std::string PeekPath(pid_t thread, uint64_t address) {
  std::string path;
  for (uint8_t byte = 0; path.size() < 20 && Peek(thread, address + path.size(), {&byte, 1});) {
    if (byte == 0) return path;
    path += static_cast<char>(byte);
    if (path.size() == 2 && path != "/d") break;
  }
  return "";
}

class Tracer {
 public:
  Tracer(const rm::Abi& abi, Writer& writer) : abi_(abi), writer_(writer), files_(writer) {}

  absl::StatusOr<int> Follow(pid_t program) {
    while (true) {
      int status = 0;
      const pid_t id = waitpid(-1, &status, __WALL);
      if (id < 0 && errno == EINTR) continue;
      if (id < 0) return absl::UnknownError("cannot wait for the program: " + ErrorText(errno));
      if (WIFSTOPPED(status)) {
        Resume(id, status);
        continue;
      }
      threads_.erase(id);
      files_.Review(id, true);
      if (id == program) return status;
    }
  }

 private:
  struct Thread {
    pid_t process = 0;
    SyscallInfo entry = {};
    std::optional<Event> ioctl;
    std::vector<uint64_t> addresses;  // Of its buffers.
  };

  void Resume(pid_t id, int status) {
    const int signal = WSTOPSIG(status);
    const int event = status >> 16;
    if (event == kEventStop && signal != SIGTRAP) {
      Ptrace(PTRACE_LISTEN, id);  // Job control has stopped it.
      return;
    }
    const bool in_call = signal == (SIGTRAP | 0x80);
    if (in_call) OnCall(id);
    if (event == PTRACE_EVENT_EXEC) files_.Review(id, false);
    Ptrace(PTRACE_SYSCALL, id, 0, in_call || event != 0 ? 0 : signal);
  }

  void OnCall(pid_t id) {
    Thread& thread = threads_[id];
    if (thread.process == 0) {
      const std::string text = Directory("/proc").Read(absl::StrCat(id, "/status")).text;
      if (!absl::SimpleAtoi(ValueOf(text, "Tgid:"), &thread.process)) thread.process = id;
    }
    SyscallInfo info = {};
    Ptrace(kGetSyscallInfo, id, sizeof(info), reinterpret_cast<long>(&info));
    if (info.op == SyscallInfo::kEntry) {
      thread.entry = info;
      Enter(id, thread);
    } else if (info.op == SyscallInfo::kExit) {
      Leave(id, thread, static_cast<int>(info.number_or_result));
    }
  }

  void Enter(pid_t id, Thread& thread) {
    const auto& arguments = thread.entry.arguments;
    const auto fd = static_cast<int>(arguments[0]);
    thread.ioctl.reset();
    // Now, since another thread's open may get the same descriptor.
    if (thread.entry.number_or_result == SYS_close) files_.Closed(thread.process, fd);
    if (thread.entry.number_or_result != SYS_ioctl) return;
    const std::optional<FileNumbers::File> file = files_.Find(thread.process, fd);
    const auto request = static_cast<uint32_t>(arguments[1]);
    if (!file || (request >> 8) == 'T') return;  // The kernel's own, such as FIOCLEX.
    thread.ioctl = {.fd = file->number, .node = file->node, .request = request};
    thread.addresses = Complete(abi_, arguments[2], std::bind_front(Peek, id), *thread.ioctl);
  }

  void Leave(pid_t id, Thread& thread, int result) {
    const auto& arguments = thread.entry.arguments;
    switch (std::exchange(thread.entry.number_or_result, UINT64_MAX)) {
      case SYS_open:
        return files_.Opened(thread.process, PeekPath(id, arguments[0]), result);
      case SYS_openat:
        return files_.Opened(thread.process, PeekPath(id, arguments[1]), result);
      case SYS_dup2:
      case SYS_dup3:
        if (result >= 0 && arguments[0] != arguments[1]) files_.Closed(thread.process, result);
        return;
      case kCloseRange:
        return files_.Review(thread.process, false);
      default:
        if (thread.ioctl && result > -kFirstRestart) Write(id, thread, *thread.ioctl, result);
        thread.ioctl.reset();
    }
  }

  void Write(pid_t id, const Thread& thread, Event& event, int result) {
    event.result = result;
    for (size_t i = 0; i < event.buffers.size(); ++i) {
      Peek(id, thread.addresses[i], event.buffers[i].after);
    }
    for (const Slot& slot : Decode(abi_, event).slots) {
      if (slot.field->role != rm::Role::kDescriptor) continue;
      Buffer& buffer = event.buffers[slot.buffer];
      const auto fd = static_cast<int>(slot.Get(buffer.before));
      const auto file = fd < 0 ? std::nullopt : files_.Find(thread.process, fd);
      // For one, the driver answers with an address of the kernel's.
      for (Bytes* bytes : {&buffer.before, &buffer.after}) {
        slot.Set(*bytes, static_cast<uint64_t>(file ? file->number : -1));
      }
    }
    writer_.Write(event);
  }

  const rm::Abi& abi_;
  Writer& writer_;
  FileNumbers files_;
  std::map<pid_t, Thread> threads_;
};

[[noreturn]] void StartProgram(std::vector<std::string>& command, const Descriptor& go) {
  std::vector<char*> argv;
  argv.reserve(command.size() + 1);
  for (std::string& word : command) argv.push_back(word.data());
  argv.push_back(nullptr);
  if (char byte = 0; read(go.get(), &byte, 1) != 1) _exit(1);
  execvp(argv.front(), argv.data());
  Log(absl::StrCat("cannot run '", command.front(), "': ", ErrorText(errno)));
  _exit(126);
}

}  // namespace

absl::StatusOr<int> RunTraced(std::vector<std::string> command, const rm::Abi& abi,
                              Writer& writer) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return absl::UnknownError(ErrorText(errno));
  const Descriptor go(ends[0]);
  Descriptor ready(ends[1]);
  const pid_t program = fork();
  if (program < 0) return absl::UnknownError("cannot start a process: " + ErrorText(errno));
  if (program == 0) {
    ready = Descriptor(-1);
    StartProgram(command, go);
  }
  constexpr long kOptions = PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK |
                            PTRACE_O_TRACEVFORK | PTRACE_O_TRACEEXEC | PTRACE_O_EXITKILL;
  if (Ptrace(PTRACE_SEIZE, program, 0, kOptions) != 0 || write(ready.get(), "", 1) != 1) {
    return absl::UnknownError(absl::StrCat("cannot trace the program: ", ErrorText(errno),
                                           "; --direct needs ptrace (kernel.yama.ptrace_scope)"));
  }
  // The terminal's signals reach the program by themselves.
  signalled_program = program;
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2}) {
    struct sigaction action = {};
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    action.sa_sigaction = [](int signal, siginfo_t* info, void* /*context*/) {
      if (info->si_code != SI_KERNEL) kill(signalled_program, signal);
    };
    sigaction(number, &action, nullptr);
  }
  return Tracer(abi, writer).Follow(program);
}

}  // namespace gpukit::trace
