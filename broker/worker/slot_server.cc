#include "broker/worker/slot_server.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <chrono>
#include <cstring>
#include <utility>

#include "platform/linux/thread.h"

namespace gpukit::broker {

std::shared_ptr<SlotServer> SlotServer::Start(const Descriptor& memory, Descriptor closes,
                                              Handler handler) {
  struct stat status = {};
  const int seals = fcntl(memory.get(), F_GET_SEALS);
  if (seals < 0 || (seals & F_SEAL_SHRINK) == 0 || fstat(memory.get(), &status) != 0 ||
      std::cmp_less(status.st_size, sizeof(Slots))) {
    return nullptr;
  }
  void* const pages =
      mmap(nullptr, sizeof(Slots), PROT_READ | PROT_WRITE, MAP_SHARED, memory.get(), 0);
  if (pages == MAP_FAILED) return nullptr;
  auto server = std::make_shared<SlotServer>(*static_cast<Slots*>(pages), std::move(closes),
                                             std::move(handler));
  server->AddThread();
  return server;
}

SlotServer::SlotServer(Slots& slots, Descriptor closes, Handler handler)
    : slots_(slots),
      generation_(slots.generation),
      closes_(std::move(closes)),
      handler_(std::move(handler)) {}

SlotServer::~SlotServer() {
  Stop();
  munmap(&slots_, sizeof(Slots));
}

// A thread may be about to sleep when it is woken, and the guest can undo any change of its word.
void SlotServer::Stop() {
  MutexLock lock(mutex_);
  stopped_ = true;
  while (running_ > 0) {
    for (uint32_t i = 0; i < started_; ++i) slots_.slots[i].asked.Wake();
    thread_ended_.wait_for(lock, std::chrono::milliseconds(5));
  }
}

void SlotServer::NoteUnpinned(uint64_t cookie) {
  const MutexLock lock(mutex_);
  if (stopped_) return;
  const uint64_t count = slots_.unpin_count;
  slots_.unpins[count % Slots::kUnpinsKept] = cookie;
  slots_.unpin_count = count + 1;
}

void SlotServer::AddThread() {
  const MutexLock lock(mutex_);
  if (stopped_ || started_ == Slots::kCount ||
      !StartThread([this, index = started_] { Serve(index); })) {
    return;
  }
  ++running_;
  ++started_;
  if (slots_.generation == generation_) slots_.served = started_;
}

void SlotServer::Serve(uint32_t index) {
  Slot& slot = slots_.slots[index];
  Bytes payload;
  Bytes reply;
  for (bool first = true, spin = false; !stopped_ && slots_.generation == generation_;) {
    const uint32_t asked = slot.asked.value();
    if (asked == slot.answered.value()) {
      slot.asked.WaitWhile(asked, std::exchange(spin, false));
      continue;
    }
    if (std::exchange(first, false)) AddThread();
    const uint32_t core = ThisCore();
    slot.worker_core.store(core, std::memory_order_relaxed);
    Answer(slot, payload, reply);
    spin = slot.caller_core.load(std::memory_order_relaxed) != core;
    if (slots_.generation == generation_) slot.answered.Set(asked);
  }
  const MutexLock lock(mutex_);
  --running_;
  thread_ended_.notify_all();
}

void SlotServer::Answer(Slot& slot, Bytes& payload, Bytes& reply) {
  const uint32_t size = slot.size.exchange(0);
  pollfd closing = {closes_.get(), POLLIN};
  if (size > sizeof(slot.bytes) || slot.generation != generation_ || poll(&closing, 1, 0) != 0) {
    return;
  }
  payload.assign(slot.bytes, slot.bytes + size);
  reply = handler_(payload, std::move(reply));
  // The launcher has given up a call that outlasts the connection.
  if (reply.empty() || slots_.generation != generation_) return;
  const size_t answer = std::min(reply.size() - sizeof(gpukit_header), sizeof(slot.bytes));
  std::memcpy(slot.bytes, reply.data() + sizeof(gpukit_header), answer);
  slot.size = answer;
}

}  // namespace gpukit::broker
