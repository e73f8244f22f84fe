#include "guest/sandbox/tracing.h"

#include <sched.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "guest/sandbox/proc_text.h"
#include "platform/console.h"

namespace gpukit::sandbox {
namespace {

FileText ReadOf(pid_t thread, const char* name) {
  return Directory(absl::StrCat("/proc/", thread)).Read(name);
}

bool HasEnded(pid_t thread) {
  const char state = StateInStatus(ReadOf(thread, "status").text);
  return state == '\0' || state == 'Z' || state == 'X';
}

// It stops before it next leaves the kernel. False if another tracer has it, and keeps it.
bool Seize(pid_t thread) {
  for (int tries = 0; tries < 200; ++tries, usleep(500)) {
    if (ptrace(PTRACE_SEIZE, thread, 0, PTRACE_O_TRACEEXIT) == 0) {
      ptrace(PTRACE_INTERRUPT, thread, 0, 0);
      return true;
    }
    if (HasEnded(thread)) return true;
  }
  return false;
}

// The launcher may be sending for it, for as long as the peer likes.
bool MayWaitForPeer(pid_t thread) {
  const std::string text = ReadOf(thread, "syscall").text;
  int call = 0;
  return absl::SimpleAtoi(text.substr(0, text.find(' ')), &call) &&
         (call == SYS_connect || call == SYS_sendto || call == SYS_sendmsg || call == SYS_sendmmsg);
}

// Until it can write no more. Returns its registers, if it has stopped. The stop is not consumed,
// so a signal that caused it is still delivered.
std::optional<user_regs_struct> AwaitStop(pid_t thread) {
  constexpr int kQuickTries = 50;
  for (int tries = 0;; ++tries) {
    if (user_regs_struct registers = {}; ptrace(PTRACE_GETREGS, thread, 0, &registers) == 0)
      return registers;
    if (tries < kQuickTries) {
      sched_yield();
    } else if (HasEnded(thread) || MayWaitForPeer(thread)) {
      return std::nullopt;
    } else {
      usleep(200);
    }
  }
}

// A few calls fail when their thread is stopped. They are made again, except a wait for events that
// has a timeout: its callers expect EINTR, and the timeout would start anew each time.
void Resume(pid_t thread, user_regs_struct registers) {
  constexpr int64_t kRestartUnlessHandled = -514;  // ERESTARTNOHAND.
  const auto call = static_cast<int64_t>(registers.orig_rax);
  const bool is_timed = call == __NR_epoll_pwait2
                            ? registers.r10 != 0
                            : (call == SYS_epoll_wait || call == SYS_epoll_pwait) &&
                                  static_cast<int>(registers.r10) >= 0;
  if (call < 0 || call == SYS_close || is_timed || static_cast<int64_t>(registers.rax) != -EINTR)
    return;
  registers.rax = kRestartUnlessHandled;
  ptrace(PTRACE_SETREGS, thread, 0, &registers);
}

// Seizes the caller too, so that its end can be awaited.
bool StopOthers(const Trap& trap) {
  if (!Seize(trap.thread())) return false;
  for (std::set<pid_t> seen = {trap.thread()};;) {
    std::vector<pid_t> found;
    for (const Directory::Entry& entry : Directory(trap.ProcPath("task")).List()) {
      pid_t thread = 0;
      if (!absl::SimpleAtoi(entry.name, &thread) || !seen.insert(thread).second) continue;
      if (!Seize(thread)) return false;
      found.push_back(thread);
    }
    if (found.empty()) return true;
    for (const pid_t thread : found) {
      if (const auto registers = AwaitStop(thread)) Resume(thread, *registers);
    }
  }
}

// What is all zeros is left out, and so costs no memory.
bool Copy(const Trap& trap, uint64_t from, uint64_t to, uint64_t length) {
  constexpr uint64_t kPiece = 256 << 10;
  std::vector<uint8_t> room(std::min(length, kPiece));
  for (uint64_t done = 0; done < length; done += kPiece) {
    const std::span piece = std::span(room).first(std::min(length - done, kPiece));
    if (!trap.Read(from + done, piece)) return false;
    const bool zeros = piece[0] == 0 && std::memcmp(piece.data(), &piece[1], piece.size() - 1) == 0;
    if (!zeros && !trap.Write(to + done, piece)) return false;
  }
  return true;
}

}  // namespace

bool IsAlone(const Trap& trap) {
  struct stat threads = {};
  return stat(trap.ProcPath("task").c_str(), &threads) == 0 && threads.st_nlink == 3;
}

void ReplacePages(const Trap& trap, bool alone) {
  if (!alone && !StopOthers(trap)) {
    static std::once_flag once;
    std::call_once(once, [] {
      Log("cannot pin the private memory of a program that has several threads and is being "
          "traced");
    });
    return trap.Return(-EOPNOTSUPP);
  }
  if (!Copy(trap, trap.argument(4), trap.argument(0), trap.argument(1)))
    return trap.Return(-EFAULT);
  trap.Continue();
  if (!alone) AwaitStop(trap.thread());
}

std::optional<uint64_t> WatchMapping(const Trap& trap) {
  if (!Seize(trap.thread())) {
    trap.Return(-EPERM);
    return -EPERM;
  }
  if (!trap.StillWaits()) return -ESRCH;
  trap.Continue();
  const auto registers = AwaitStop(trap.thread());
  return registers ? std::optional<uint64_t>(registers->rax) : std::nullopt;
}

}  // namespace gpukit::sandbox
