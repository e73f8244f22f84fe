#include "broker/worker/event_pusher.h"

#include <sys/epoll.h>
#include <sys/eventfd.h>

#include <utility>

#include "broker/wire/messages.h"
#include "platform/linux/thread.h"

namespace gpukit::broker {
namespace {

constexpr int kNoFile = 0;

// By edge, since the real driver stays readable while an event has data that nobody fetches.
bool Add(const Descriptor& set, const Descriptor& source, int file) {
  epoll_event event = {.events = EPOLLIN | EPOLLET, .data = {.fd = file}};
  return epoll_ctl(set.get(), EPOLL_CTL_ADD, source.get(), &event) == 0;
}

}  // namespace

bool EventPusher::Start() {
  const MutexLock lock(mutex_);
  if (running_ || stopped_) return running_;
  set_ = Descriptor(epoll_create1(EPOLL_CLOEXEC));
  wake_ = Descriptor(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
  running_ = Add(set_, wake_, kNoFile) && StartThread([this] { Run(); });
  return running_;
}

void EventPusher::Stop() {
  MutexLock lock(mutex_);
  stopped_ = true;
  if (running_) Wake();
  ended_.wait(lock, [&]() REQUIRES(mutex_) { return !running_; });
  watched_.clear();
}

void EventPusher::Wake() const { eventfd_write(wake_.get(), 1); }

void EventPusher::Push(Bytes frame) {
  const MutexLock lock(mutex_);
  if (stopped_) return;
  frames_.push_back(std::move(frame));
  Wake();
}

bool EventPusher::Watch(int file, Descriptor events) {
  const MutexLock lock(mutex_);
  if (watched_.contains(file)) return true;
  if (!Add(set_, events, file)) return false;
  watched_.emplace(file, std::move(events));
  return true;
}

void EventPusher::Forget(int file) {
  const MutexLock lock(mutex_);
  if (const auto entry = watched_.extract(file)) {
    epoll_ctl(set_.get(), EPOLL_CTL_DEL, entry.mapped().get(), nullptr);
  }
}

void EventPusher::Run() {
  MutexLock lock(mutex_);
  while (!stopped_) {
    const std::vector<Bytes> frames = std::exchange(frames_, {});
    lock.unlock();
    for (const Bytes& frame : frames) send_(frame);
    epoll_event event = {};
    const bool fired = epoll_wait(set_.get(), &event, 1, -1) == 1;
    lock.lock();
    const int file = event.data.fd;
    if (const auto found = watched_.find(file); fired && found != watched_.end()) {
      eventfd_t count = 0;
      eventfd_read(found->second.get(), &count);
      frames_.push_back(Encode(GPUKIT_EVENT, 0, gpukit_poll{static_cast<uint32_t>(file)}));
    }
  }
  running_ = false;
  ended_.notify_all();
}

}  // namespace gpukit::broker
