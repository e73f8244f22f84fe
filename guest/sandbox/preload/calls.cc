#include "guest/sandbox/preload/calls.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <atomic>
#include <cstring>
#include <iterator>
#include <string_view>

#include "broker/wire/follow.h"
#include "guest/sandbox/preload/system_call.h"

namespace gpukit::sandbox {
namespace {

using broker::Slot;

constexpr uint64_t kPage = GPUKIT_PAGE_SIZE;

std::atomic<Shared*> mapped = nullptr;
std::atomic<bool> unavailable = false;

// One whose number is 0 if the launcher has to say.
Shared::File FileOf(const Shared& shared, int fd) {
  struct stat status = {};
  if (SystemCall(SYS_fstat, fd, &status) != 0 || !S_ISSOCK(status.st_mode)) return {};
  const Shared::File file = shared.files[status.st_ino % std::size(shared.files)];
  return file.inode == status.st_ino ? file : Shared::File{};
}

// A bad address is to give EFAULT and no crash. So the kernel touches a word of each page first, in
// the cheapest calls that read and write one and change nothing.
bool CanAccess(uint64_t address, uint64_t size, bool writes) {
  constexpr long kAddZero = FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_LT, 0x800);
  if (address + size < address || address < kPage) return false;
  for (uint64_t at = address & ~uint64_t{7}; at < address + size; at = (at / kPage + 1) * kPage) {
    uint32_t nobody = 0;
    const long result =
        writes ? SystemCall(SYS_futex, &nobody, FUTEX_WAKE_OP_PRIVATE, 0, 0, at, kAddZero)
               : SystemCall(SYS_rt_sigprocmask, /*no such operation=*/-1, at, 0, 8);
    if (result == -EFAULT) return false;
  }
  return true;
}

// A call's buffers, laid out in a slot as its payload.
class Copies {
 public:
  Copies(const Shared& shared, Slot& slot) : shared_(shared), slot_(slot) {}

  uint32_t count() const { return count_; }
  broker::Shape shape(uint32_t index) const { return copies_[index].shape; }
  uint8_t* bytes(uint32_t index) const { return copies_[index].bytes; }
  uint32_t size() const { return size_; }

  bool Add(const broker::Place& place, const broker::Shape& shape) {
    const uint64_t cost = sizeof(gpukit_buffer) + (shape.size + 7) / 8 * 8;
    if (count_ == std::size(copies_) || cost > sizeof(slot_.bytes) - size_ ||
        (shape.call_flags & GPUKIT_CALL_HANDS_OVER) != 0 ||
        !CanAccess(place.address, shape.size, false)) {
      return false;
    }
    const gpukit_buffer header = {place.parent, place.pointer_offset,
                                  static_cast<uint32_t>(shape.size)};
    uint8_t* const copy = slot_.bytes + size_ + sizeof(header);
    std::memcpy(slot_.bytes + size_, &header, sizeof(header));
    std::memcpy(copy, reinterpret_cast<void*>(place.address), shape.size);
    copies_[count_++] = {place, shape, copy};
    size_ += cost;
    return true;
  }

  bool Translate(uint32_t index, uint32_t offset, uint32_t size) {
    uint8_t* const field = bytes(index) + offset;
    const uint64_t value = broker::LoadField(field, size);
    const auto fd = static_cast<int32_t>(value);
    // Only the launcher knows a file that has been handed over, or comes from another sandbox.
    const uint32_t file = fd < 0 ? 0 : FileOf(shared_, fd).number;
    if ((file == 0 && fd >= 0) || descriptor_count_ == std::size(descriptors_)) return false;
    broker::StoreField(field, size, file == 0 ? UINT64_MAX : file);
    descriptors_[descriptor_count_++] = {field, size, value};
    return true;
  }

  // Once the slot holds the reply. The argument goes last, as in the driver.
  bool Scatter() const {
    for (const Field& field : std::span(descriptors_, descriptor_count_)) {
      broker::StoreField(field.at, field.size, field.value);
    }
    bool written = true;
    for (uint32_t i = count_; i-- > 0;) {
      const auto& [place, shape, copy] = copies_[i];
      void* const original = reinterpret_cast<void*>(place.address);
      if (!place.writable || std::memcmp(original, copy, shape.size) == 0) continue;
      if (CanAccess(place.address, shape.size, true)) {
        std::memcpy(original, copy, shape.size);
      } else {
        written = false;
      }
    }
    return written;
  }

 private:
  struct Copy {
    broker::Place place;
    broker::Shape shape;
    uint8_t* bytes;
  };
  struct Field {
    uint8_t* at;
    uint32_t size;
    uint64_t value;
  };

  const Shared& shared_;
  Slot& slot_;
  Copy copies_[6];
  Field descriptors_[4];
  uint32_t count_ = 0;
  uint32_t descriptor_count_ = 0;
  uint32_t size_ = sizeof(gpukit_ioctl);
};

bool IsIdle(const Slot& slot) { return slot.asked.value() == slot.answered.value(); }

// A free slot, or else one whose process has died.
Slot* Claim(broker::Slots& slots, uint32_t pid) {
  const std::span served(slots.slots, std::min<uint32_t>(slots.served, broker::Slots::kCount));
  for (const bool steals : {false, true}) {
    for (Slot& slot : served) {
      uint32_t owner = slot.owner;
      if ((owner != 0 && (!steals || SystemCall(SYS_kill, owner, 0) != -ESRCH)) ||
          !slot.owner.compare_exchange_strong(owner, pid)) {
        continue;
      }
      if (IsIdle(slot)) return &slot;
      slot.owner = 0;
    }
  }
  return nullptr;
}

// False if the worker has declined the call, or has gone.
bool Exchange(broker::Slots& slots, Slot& slot, uint32_t generation) {
  const uint32_t core = broker::ThisCore();
  const bool spin = slot.worker_core.load(std::memory_order_relaxed) != core;
  const uint32_t before = slot.asked.value();
  slot.caller_core.store(core, std::memory_order_relaxed);
  slot.generation.store(generation, std::memory_order_relaxed);
  slot.asked.Set(before + 1);
  for (bool first = true; slot.answered.value() == before; first = false) {
    if (slots.generation != generation) return false;
    slot.answered.WaitWhile(before, spin && first);
  }
  return slot.size != 0 && slots.generation == generation;
}

bool CallThrough(Shared& shared, Slot& slot, uint32_t generation, gpukit_ioctl call, bool uvm,
                 void* argument, long& result, gpukit_range& range) {
  const broker::RulesView rules = {{shared.calls, shared.call_count},
                                   {shared.fields, shared.field_count}};
  Copies copies(shared, slot);
  if (!Follow(rules, uvm, call.request, reinterpret_cast<uint64_t>(argument), copies)) return false;
  call.buffer_count = copies.count();
  std::memcpy(slot.bytes, &call, sizeof(call));
  slot.size.store(copies.size(), std::memory_order_relaxed);
  if (!Exchange(shared.slots, slot, generation)) return false;

  gpukit_reply reply;
  std::memcpy(&reply, slot.bytes, sizeof(reply));
  result = static_cast<int32_t>(reply.result);
  if ((reply.flags & GPUKIT_REPLY_WANTS_PAGES) != 0) {
    std::memcpy(&range, slot.bytes + sizeof(reply) + sizeof(gpukit_buffer), sizeof(range));
    result = -kWantsPages;
  } else if (slot.size == copies.size() && !copies.Scatter()) {
    result = -EFAULT;
  }
  return true;
}

static_assert(sizeof(gpukit_ioctl) == sizeof(gpukit_reply), "the buffers stay where they are");

}  // namespace

Shared* SharedMemory() {
  if (Shared* const known = mapped; known != nullptr || unavailable) return known;
  const long fd = TrappedCall(SYS_ioctl, -1, kOpenShared);
  if (fd < 0) {
    unavailable = fd != -EMFILE;
    return nullptr;
  }
  const long pages = SystemCall(SYS_mmap, 0, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED,
                                fd | kPlainFileMark, 0);
  SystemCall(SYS_close, fd);
  if (Shared* none = nullptr;
      !Failed(pages) && !mapped.compare_exchange_strong(none, reinterpret_cast<Shared*>(pages))) {
    SystemCall(SYS_munmap, pages, sizeof(Shared));
  }
  return mapped;
}

bool IsTraced() {
  static std::atomic<int> traced = -1;
  if (traced < 0) {
    constexpr std::string_view kKey = "\nTracerPid:\t";
    char text[512] = {};
    const long fd = SystemCall(SYS_open, "/proc/self/status", O_RDONLY | O_CLOEXEC);
    SystemCall(SYS_read, fd, text, sizeof(text) - 1);
    SystemCall(SYS_close, fd);
    const char* const line = std::strstr(text, kKey.data());
    traced = line != nullptr && line[kKey.size()] != '0' ? 1 : 0;
  }
  return traced != 0;
}

bool CallThroughSlot(int fd, uint32_t request, void* argument, long& result, gpukit_range& range) {
  Shared* const shared = IsTraced() ? nullptr : SharedMemory();
  if (shared == nullptr) return false;
  const uint32_t generation = shared->slots.generation;
  const Shared::File file = FileOf(*shared, fd);
  const auto pid = static_cast<uint32_t>(SystemCall(SYS_getpid));
  Slot* const slot = file.number == 0 ? nullptr : Claim(shared->slots, pid);
  if (slot == nullptr) return false;
  const bool made = CallThrough(*shared, *slot, generation, {file.number, request, pid},
                                file.is_uvm != 0, argument, result, range);
  slot->owner.store(0, std::memory_order_release);
  return made;
}

}  // namespace gpukit::sandbox
