#include "guest/vmm/boot.h"

#include <sys/prctl.h>
#include <sys/syscall.h>

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace gpukit::vmm {

absl::Status Boot::OnCall(SystemCall& call) {
  absl::Status status = Inspect(call);
  // A filter would bind the placer too, and might forbid starting it.
  if (status.ok() && InstallsFilter(call) && call.on_main_thread()) status = NeedPlacer(call);
  if (status.ok() && call.interrupted()) call.Return(call.Perform());
  return status;
}

absl::Status Boot::OnExec(pid_t process) {
  // A placer shares the memory of the program that it was started in, and no later one's.
  if (placer != nullptr && placer->vmm() == process) placer = nullptr;
  constexpr size_t kMostBytes = 4 * kMiB;
  const std::vector<std::string> words = absl::StrSplit(
      Directory(absl::StrCat("/proc/", process)).Read("cmdline", kMostBytes).text, '\0');
  return Recognize(process, ProgramAt(words[0]), words);
}

absl::Status Boot::NeedPlacer(SystemCall& call) {
  if (placer != nullptr && placer->vmm() == call.thread()) return absl::OkStatus();
  absl::StatusOr<std::shared_ptr<Placer>> started = Placer::Start(call);
  if (!started.ok()) return started.status();
  placer = *std::move(started);
  return absl::OkStatus();
}

absl::Status Boot::NoteWindow(SystemCall& call) {
  if (absl::Status status = NeedPlacer(call); !status.ok()) return status;
  const int64_t address = call.Perform();
  call.Return(address);
  if (address > 0 && call.arguments()[1] == memory.attach.window_bytes) {
    memory.window_address = address;
  }
  return absl::OkStatus();
}

bool Boot::InstallsFilter(const SystemCall& call) {
  return call.number() == SYS_seccomp ||
         (call.number() == SYS_prctl && call.arguments()[0] == PR_SET_SECCOMP);
}

}  // namespace gpukit::vmm
