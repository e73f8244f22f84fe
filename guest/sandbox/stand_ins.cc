#include "guest/sandbox/stand_ins.h"

#include <fcntl.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <array>
#include <span>
#include <utility>
#include <vector>

namespace gpukit::sandbox {

StandIns::StandIns() : hangups_(epoll_create1(EPOLL_CLOEXEC)) {}

Descriptor StandIns::Add(std::shared_ptr<const OpenFile> file, uint64_t& inode) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
    return Descriptor(-1);
  Descriptor our_end(ends[0]);
  Descriptor guest_end(ends[1]);
  shutdown(guest_end.get(), SHUT_WR);  // Nobody reads what a guest writes.
  struct stat status = {};
  fstat(guest_end.get(), &status);
  inode = status.st_ino;
  epoll_event hangup = {.data = {.u64 = inode}};
  if (epoll_ctl(hangups_.get(), EPOLL_CTL_ADD, our_end.get(), &hangup) != 0) return Descriptor(-1);
  const MutexLock lock(mutex_);
  files_.emplace(inode, StandIn{std::move(file), std::move(our_end)});
  return guest_end;
}

std::shared_ptr<const OpenFile> StandIns::Find(uint64_t inode) const {
  const MutexLock lock(mutex_);
  const auto found = files_.find(inode);
  return found == files_.end() ? nullptr : found->second.file;
}

void StandIns::Share(const Descriptor& token) const {
  struct stat status = {};
  if (fstat(token.get(), &status) != 0 || !S_ISSOCK(status.st_mode)) return;
  MutexLock lock(mutex_);
  const auto found = files_.find(status.st_ino);
  if (found == files_.end()) return;
  const std::shared_ptr<const OpenFile> file = found->second.file;
  const Descriptor peer(fcntl(found->second.our_end.get(), F_DUPFD_CLOEXEC, 0));
  lock.unlock();
  if (peer.error() == 0) file->device->Share(file->number, token, peer);
}

void StandIns::CloseAbandoned(const std::function<void(uint64_t)>& before,
                              const std::function<void()>& after) {
  const MutexLock one_at_a_time(closing_);
  std::array<epoll_event, 64> events;
  for (int count = events.size(); count == events.size();) {
    count = epoll_wait(hangups_.get(), events.data(), events.size(), 0);
    if (count <= 0) return;
    std::vector<StandIn> abandoned;
    for (const epoll_event& event : std::span(events).first(count)) {
      const uint64_t inode = event.data.u64;
      before(inode);
      const MutexLock lock(mutex_);
      if (auto entry = files_.extract(inode)) abandoned.push_back(std::move(entry.mapped()));
    }
    for (StandIn& stand_in : abandoned) stand_in.file.reset();
    after();
    for (const StandIn& stand_in : abandoned) {
      epoll_ctl(hangups_.get(), EPOLL_CTL_DEL, stand_in.our_end.get(), nullptr);
    }
  }
}

}  // namespace gpukit::sandbox
