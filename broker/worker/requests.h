#ifndef GPUKIT_BROKER_WORKER_REQUESTS_H_
#define GPUKIT_BROKER_WORKER_REQUESTS_H_

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string_view>

#include "broker/engine/engine.h"
#include "broker/wire/messages.h"
#include "broker/wire/stream.h"
#include "broker/worker/event_pusher.h"
#include "broker/worker/service.h"
#include "broker/worker/slot_server.h"
#include "broker/worker/window.h"
#include "platform/file.h"
#include "platform/mutex.h"

namespace gpukit::broker {

// Answers the requests of one guest that has been welcomed. Thread-safe.
class Requests {
 public:
  struct Answer {
    Bytes frame;
    Descriptor beside{-1};
  };

  // `window` is there with Reach::kWindow. `push` sends a frame, and may wait.
  Requests(Service& service, uint32_t job, std::unique_ptr<Session> session, Reach reach,
           std::shared_ptr<Window> window, std::function<void(const Bytes&)> push);
  Requests(const Requests&) = delete;
  Requests& operator=(const Requests&) = delete;
  ~Requests();

  // `spare` lends its room to the answer.
  Answer Serve(Frame& request, Bytes spare);

 private:
  // Nullopt for a malformed request.
  std::optional<Answer> Dispatch(Frame& request, Bytes spare);
  Answer Ioctl(uint32_t id, IoctlMessage ioctl, std::shared_ptr<const GuestPages> pages,
               Bytes spare = {});
  Answer KeepRuns(uint32_t id, const PinnedMessage& more);
  std::vector<gpukit_run> TakeRuns(uint64_t cookie);
  Answer Pin(Frame& request, PinnedMessage pinned);
  Answer Map(uint32_t id, const gpukit_map& map);
  int Unmap(uint64_t mapping);
  Answer Poll(uint32_t id, int file);
  int Share(int file, const Descriptor& token, Descriptor peer);
  int ServeSlots(const Descriptor& memory, Descriptor closes);
  Answer Refuse(uint32_t id, std::string_view what, const absl::Status& why);

  Service& service_;
  const uint32_t job_;
  const Reach reach_;
  const std::shared_ptr<Window> window_;
  // Pinned pages tell it of their end, and another guest may keep them past this one's.
  const std::shared_ptr<EventPusher> pusher_;
  const std::unique_ptr<Session> session_;

  Mutex mutex_;
  std::map<uint64_t, std::shared_ptr<void>> mappings_ GUARDED_BY(mutex_);
  uint64_t last_mapping_ GUARDED_BY(mutex_) = 0;
  std::shared_ptr<SlotServer> slots_ GUARDED_BY(mutex_);
  std::map<uint64_t, std::vector<gpukit_run>> runs_ahead_ GUARDED_BY(mutex_);  // By cookie.
  size_t run_count_ GUARDED_BY(mutex_) = 0;
  Mutex polling_;  // So that a file that is closed is not watched.
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_WORKER_REQUESTS_H_
