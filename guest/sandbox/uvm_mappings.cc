#include "guest/sandbox/uvm_mappings.h"

#include <signal.h>
#include <sys/personality.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "guest/sandbox/preload/areas.h"

namespace gpukit::sandbox {
namespace {

bool IsAlive(const Descriptor& memory) {
  char byte = 0;
  return pread(memory.get(), &byte, 1, 0) != 0;
}

uint64_t PagesIn(const Descriptor& statm) {
  std::array<char, 24> text = {};
  uint64_t pages = 0;
  if (pread(statm.get(), text.data(), text.size(), 0) > 0) {
    std::from_chars(text.data(), text.data() + text.size(), pages);
  }
  return pages;
}

// The addresses that exec chose at random tell one address space of a process from the next. Empty
// if they are not random.
std::string IdentityOf(const Directory& thread) {
  static const bool kRandomizes =
      !Directory("/proc/sys/kernel").Read("randomize_va_space").text.starts_with('0');
  uint32_t flags = 0;
  const bool random = kRandomizes && absl::SimpleHexAtoi(thread.Read("personality").text, &flags) &&
                      (flags & ADDR_NO_RANDOMIZE) == 0;
  return random ? thread.Read("auxv").text : "";
}

}  // namespace

UvmMappings::Space* UvmMappings::SpaceOf(const Trap& trap, pid_t process) {
  const Directory thread(trap.ProcPath(""));
  std::string identity = IdentityOf(thread);
  for (Space& space : spaces_) {
    if (space.process != process || identity.empty()) continue;
    if (space.identity == identity) return &space;
    space.process = 0;
  }
  Directory folder(absl::StrCat("/proc/", process));
  Descriptor areas = folder.OpenFile("maps");
  Descriptor size = folder.OpenFile("statm");
  Descriptor memory = thread.OpenFile("mem");
  if (memory.error() != 0 || !trap.StillWaits()) return nullptr;
  const uint64_t pages = PagesIn(size);
  return &spaces_.emplace_back(Space{process, std::move(identity), std::move(folder),
                                     std::move(memory), std::move(areas), std::move(size), pages});
}

bool UvmMappings::Add(const Trap& trap, pid_t process, const std::shared_ptr<const OpenFile>& file,
                      uint64_t id, uint64_t start, uint64_t length) {
  const MutexLock lock(mutex_);
  Space* const space = SpaceOf(trap, process);
  if (space == nullptr) return false;
  space->longest = std::max(space->longest, length);
  space->expected_pages += length / GPUKIT_PAGE_SIZE;
  const auto added =
      space->mappings.insert({start, {start + length, id, file->device, file, trap.thread()}});
  unsettled_[trap.thread()] = &added->second;
  any_ = true;
  return true;
}

void UvmMappings::Settle(pid_t thread) {
  if (!any_) return;
  const MutexLock lock(mutex_);
  if (const auto entry = unsettled_.extract(thread)) entry.mapped()->maker = 0;
}

// Only in the address space that made it: UVM disables the copy that a child inherits.
void UvmMappings::CheckLocked(Space& space, uint64_t start, uint64_t end, Gone& gone) {
  const bool alive = IsAlive(space.memory);
  Areas::Room room;
  Areas areas(space.areas.get(), room);
  const auto remains = [&](uint64_t from, Mapping& mapping) REQUIRES(mutex_) {
    if (mapping.maker != 0) {
      if (alive && access(absl::StrCat("/proc/", mapping.maker).c_str(), F_OK) == 0) return true;
      unsettled_.erase(std::exchange(mapping.maker, 0));
    }
    // The driver keeps the memory of a process that ends, for as long as the file is open.
    if (!alive) return !mapping.file.expired();
    for (Area area; areas.Find(from, area) && area.start < mapping.end; from = area.end) {
      if (area.shared && area.offset == area.start) return true;
    }
    return !areas.readable();
  };
  auto next = space.mappings.lower_bound(start - std::min(start, space.longest));
  while (next != space.mappings.end() && next->first < end) {
    const auto current = next++;
    if (current->second.end <= start || remains(current->first, current->second)) continue;
    gone.push_back(std::move(space.mappings.extract(current).mapped()));
  }
}

void UvmMappings::CheckEach(const auto& check) {
  if (!any_) return;
  Gone gone;
  {
    const MutexLock lock(mutex_);
    for (Space& space : spaces_) check(space, gone);
    spaces_.remove_if([](const Space& space) { return space.mappings.empty(); });
    any_ = !spaces_.empty();
  }
  for (const Mapping& mapping : gone) mapping.device->Unmap(mapping.id);
}

void UvmMappings::Check(pid_t process, uint64_t start, uint64_t length) {
  CheckEach([&](Space& space, Gone& gone) REQUIRES(mutex_) {
    if (space.process == process) CheckLocked(space, start, start + length, gone);
  });
}

void UvmMappings::CheckIfShrunk(pid_t process) {
  CheckEach([&](Space& space, Gone& gone) REQUIRES(mutex_) {
    if (space.process != process) return;
    const uint64_t pages = PagesIn(space.size);
    if (pages < std::exchange(space.expected_pages, pages)) CheckLocked(space, 0, UINT64_MAX, gone);
  });
}

void UvmMappings::CheckEnded() {
  CheckEach([&](Space& space, Gone& gone) REQUIRES(mutex_) {
    if (!IsAlive(space.memory)) CheckLocked(space, 0, UINT64_MAX, gone);
  });
}

bool UvmMappings::CheckAll() {
  CheckEach([&](Space& space, Gone& gone)
                REQUIRES(mutex_) { CheckLocked(space, 0, UINT64_MAX, gone); });
  return any_;
}

}  // namespace gpukit::sandbox
