#include "broker/worker/requests.h"

#include <poll.h>
#include <sys/stat.h>

#include <cerrno>
#include <span>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/strings/str_cat.h"
#include "broker/worker/guest_pages.h"

namespace gpukit::broker {
namespace {

static_assert(static_cast<int>(Caching::kWriteBack) == GPUKIT_WRITE_BACK &&
              static_cast<int>(Caching::kWriteCombining) == GPUKIT_WRITE_COMBINING &&
              static_cast<int>(Caching::kUncached) == GPUKIT_UNCACHED);
static_assert(kPageBytes == GPUKIT_PAGE_SIZE && kMostDescriptors == GPUKIT_MAX_DESCRIPTORS);

constexpr std::string_view kPagesToPin = "pages to pin";

Requests::Answer Result(uint32_t id, int result) { return {EncodeReply(id, {result})}; }

// The same for every copy of a socket. 0 for any other kind of file.
uint64_t KeyOf(const Descriptor& token) {
  struct stat status = {};
  return fstat(token.get(), &status) == 0 && S_ISSOCK(status.st_mode) ? status.st_ino : 0;
}

// Pages in a window. They leave it before the engine gives their quota back.
struct Placed {
  Placed(Window& its_window, uint64_t its_offset, uint64_t its_length,
         std::shared_ptr<void> its_hold)
      : window(its_window), offset(its_offset), length(its_length), hold(std::move(its_hold)) {}
  Placed(const Placed&) = delete;
  Placed& operator=(const Placed&) = delete;
  ~Placed() { window.Revoke(offset, length); }

  Window& window;
  const uint64_t offset;
  const uint64_t length;
  const std::shared_ptr<void> hold;
};

}  // namespace

Requests::Requests(Service& service, uint32_t job, std::unique_ptr<Session> session, Reach reach,
                   std::shared_ptr<Window> window, std::function<void(const Bytes&)> push)
    : service_(service),
      job_(job),
      reach_(reach),
      window_(std::move(window)),
      pusher_(std::make_shared<EventPusher>(std::move(push))),
      session_(std::move(session)) {}

Requests::~Requests() {
  if (slots_ != nullptr) slots_->Stop();
  pusher_->Stop();
}

Requests::Answer Requests::Serve(Frame& request, Bytes spare) {
  service_.CountCopied(request.payload.size());
  if (std::optional<Answer> answer = Dispatch(request, std::move(spare))) return *std::move(answer);
  const gpukit_header& header = request.header;
  const bool known = (header.type >= GPUKIT_OPEN && header.type <= GPUKIT_IOCTL) ||
                     (header.type >= GPUKIT_MAP && header.type <= GPUKIT_IOCTL_PINNED) ||
                     (header.type >= GPUKIT_SHARE && header.type <= GPUKIT_PROCESS) ||
                     header.type == GPUKIT_RUNS;
  service_.Refuse(absl::StrCat("a frame of type ", header.type, " and ",
                               sizeof(header) + header.size, " bytes"),
                  known ? "it is malformed" : "no request has that type");
  return Result(header.id, known ? -EINVAL : -ENOSYS);
}

std::optional<Requests::Answer> Requests::Dispatch(Frame& request, Bytes spare) {
  const uint32_t id = request.header.id;
  switch (request.header.type) {
    case GPUKIT_OPEN:
      if (const std::optional<rm::Node> node = DecodeOpen(request.payload)) {
        return Result(id, service_.Run([&] { return session_->Open(*node); }));
      }
      break;
    case GPUKIT_CLOSE:
      if (const std::optional<int> file = DecodeClose(request.payload)) {
        const int result = service_.Run([&] { return session_->Close(*file); });
        const MutexLock lock(polling_);
        pusher_->Forget(*file);
        return Result(id, result);
      }
      break;
    case GPUKIT_IOCTL:
      if (auto ioctl = DecodeIoctl(request.payload)) {
        return Ioctl(id, *std::move(ioctl), nullptr, std::move(spare));
      }
      break;
    case GPUKIT_IOCTL_PINNED:
      if (auto pinned = DecodePinned(request.payload)) return Pin(request, *std::move(pinned));
      break;
    case GPUKIT_RUNS:
      if (const auto runs = DecodeRuns(request.payload); runs && window_ != nullptr) {
        return KeepRuns(id, *runs);
      }
      break;
    case GPUKIT_MAP:
      if (const auto map = Decode<gpukit_map>(request.payload)) return Map(id, *map);
      break;
    case GPUKIT_UNMAP:
      if (const auto unmap = Decode<gpukit_unmap>(request.payload)) {
        return Result(id, service_.Run([&] { return Unmap(unmap->id); }));
      }
      break;
    case GPUKIT_POLL:
      if (const auto poll = Decode<gpukit_poll>(request.payload)) {
        return Poll(id, static_cast<int>(poll->file));
      }
      break;
    case GPUKIT_SHARE:
      if (const auto share = Decode<gpukit_share>(request.payload);
          share && request.descriptors.size() == 2) {
        return Result(id, Share(static_cast<int>(share->file), request.descriptors[0],
                                std::move(request.descriptors[1])));
      }
      break;
    case GPUKIT_ADOPT:
      if (request.payload.empty() && request.descriptors.size() == 1) {
        const uint64_t key = KeyOf(request.descriptors[0]);
        return Result(id, service_.Run([&] { return session_->Adopt(key); }));
      }
      break;
    case GPUKIT_SLOTS:
      if (request.payload.empty() && request.descriptors.size() == 2) {
        return Result(id, ServeSlots(request.descriptors[0], std::move(request.descriptors[1])));
      }
      break;
    case GPUKIT_PROCESS:
      if (const auto process = Decode<gpukit_process>(request.payload);
          process && reach_ == Reach::kDescriptors) {
        service_.NameProcess(job_, *process);
        return Result(id, 0);
      }
      break;
    default:
      break;
  }
  return std::nullopt;
}

Requests::Answer Requests::Refuse(uint32_t id, std::string_view what, const absl::Status& why) {
  service_.Refuse(what, why.message());
  return Result(id, absl::IsResourceExhausted(why) ? -ENOMEM
                    : absl::IsUnavailable(why)     ? -ENODEV
                                                   : -EFAULT);
}

Requests::Answer Requests::Ioctl(uint32_t id, IoctlMessage ioctl,
                                 std::shared_ptr<const GuestPages> pages, Bytes spare) {
  absl::InlinedVector<Buffer, 4> buffers;
  buffers.reserve(ioctl.buffers.size());
  for (const BufferView& view : ioctl.buffers) {
    buffers.push_back({view.parent, view.pointer_offset, view.bytes});
  }
  Outcome outcome;
  const int result = service_.Run([&] {
    return session_->Ioctl(
        {ioctl.file, ioctl.request, ioctl.pid, buffers, std::move(pages), &outcome, ioctl.user});
  });
  if (const std::optional<PageRange>& wants = outcome.wants) {
    const gpukit_range range = {wants->address, wants->length,
                                wants->writable ? GPUKIT_RANGE_WRITABLE : 0};
    return {EncodeReplyOf(id, range, GPUKIT_REPLY_WANTS_PAGES)};
  }
  const uint64_t flags = (outcome.has_events ? GPUKIT_REPLY_HAS_EVENTS : 0) |
                         (outcome.exported ? GPUKIT_REPLY_EXPORTED : 0);
  return {EncodeReply(id, {result, std::move(ioctl.buffers), flags}, std::move(spare))};
}

std::vector<gpukit_run> Requests::TakeRuns(uint64_t cookie) {
  const MutexLock lock(mutex_);
  const auto kept = runs_ahead_.extract(cookie);
  if (!kept) return {};
  run_count_ -= kept.mapped().size();
  return std::move(kept.mapped());
}

Requests::Answer Requests::KeepRuns(uint32_t id, const PinnedMessage& more) {
  if (more.runs.empty()) {
    TakeRuns(more.cookie);
    return Result(id, 0);
  }
  if (const MutexLock lock(mutex_);
      run_count_ + more.runs.size() <= window_->ram().size() / kPageBytes) {
    std::vector<gpukit_run>& kept = runs_ahead_[more.cookie];
    kept.insert(kept.end(), more.runs.begin(), more.runs.end());
    run_count_ += more.runs.size();
    return Result(id, 0);
  }
  return Refuse(id, kPagesToPin, absl::ResourceExhaustedError("they are more than the VM has"));
}

Requests::Answer Requests::Pin(Frame& request, PinnedMessage pinned) {
  const uint32_t id = request.header.id;
  absl::StatusOr<std::shared_ptr<const GuestPages>> pages;
  if (window_ != nullptr) {
    std::vector<gpukit_run> runs = TakeRuns(pinned.cookie);
    runs.insert(runs.end(), pinned.runs.begin(), pinned.runs.end());
    const Bytes unpin = Encode(GPUKIT_UNPIN, 0, gpukit_unpin{pinned.cookie});
    if (!pusher_->Start()) {
      Answer answer =
          Refuse(id, kPagesToPin, absl::ResourceExhaustedError("the system has no thread"));
      answer.frame.insert(answer.frame.end(), unpin.begin(), unpin.end());
      return answer;
    }
    pages = window_->ram().Pages(std::move(runs), service_.driver(),
                                 [pusher = pusher_, unpin] { pusher->Push(unpin); });
  } else {
    std::function<void()> on_end;
    if (const MutexLock lock(mutex_); slots_ != nullptr && pinned.cookie != 0) {
      on_end = [slots = slots_, cookie = pinned.cookie] { slots->NoteUnpinned(cookie); };
    }
    pages = MapRuns(pinned.runs, request.descriptors, std::move(on_end));
  }
  if (!pages.ok()) return Refuse(id, kPagesToPin, pages.status());
  return Ioctl(id, std::move(pinned.ioctl), *std::move(pages));
}

Requests::Answer Requests::Map(uint32_t id, const gpukit_map& map) {
  Mapping mapping;
  const int result = service_.Run([&] {
    return session_->Map(static_cast<int>(map.file), map.pid, map.offset, map.length, mapping);
  });
  if (result != 0) return Result(id, result);

  gpukit_mapping reply = {0, mapping.offset, static_cast<uint32_t>(mapping.caching)};
  if (window_ != nullptr) {
    const absl::StatusOr<uint64_t> offset =
        window_->Place(mapping.descriptor, mapping.offset, map.length);
    mapping.descriptor = Descriptor(-1);
    if (!offset.ok()) {
      mapping.hold.reset();
      return Refuse(id, absl::StrCat("an mmap of ", map.length, " bytes"), offset.status());
    }
    reply.offset = *offset;
    mapping.hold = std::make_shared<Placed>(*window_, *offset, map.length, std::move(mapping.hold));
  }
  service_.StartPeriodicTasks();
  if (mapping.hold != nullptr) {
    const MutexLock lock(mutex_);
    reply.id = ++last_mapping_;
    mappings_[reply.id] = std::move(mapping.hold);
  }
  return {EncodeReplyOf(id, reply), std::move(mapping.descriptor)};
}

int Requests::Unmap(uint64_t mapping) {
  MutexLock lock(mutex_);
  const auto entry = mappings_.extract(mapping);
  lock.unlock();
  return entry ? 0 : -EINVAL;
}

int Requests::Share(int file, const Descriptor& token, Descriptor peer) {
  const uint64_t key = KeyOf(token);
  if (key == 0 || KeyOf(peer) == 0) return -ENOTSOCK;
  const auto is_held = [peer = std::make_shared<Descriptor>(std::move(peer))] {
    pollfd hangup = {peer->get()};
    return poll(&hangup, 1, 0) != 1;
  };
  const int result = service_.Run([&] { return session_->Share(file, key, is_held); });
  service_.StartPeriodicTasks();
  return result;
}

int Requests::ServeSlots(const Descriptor& memory, Descriptor closes) {
  const auto answer = [this](Bytes& payload, Bytes spare) {
    std::optional<IoctlMessage> ioctl = DecodeIoctl(payload);
    if (!ioctl || sizeof(gpukit_header) + payload.size() > service_.settings().limits.frame_bytes) {
      return Bytes();
    }
    service_.CountCopied(payload.size());
    return Ioctl(0, *std::move(ioctl), nullptr, std::move(spare)).frame;
  };
  const MutexLock lock(mutex_);
  if (slots_ != nullptr) return -EBUSY;
  slots_ = SlotServer::Start(memory, std::move(closes), answer);
  return slots_ != nullptr ? 0 : -EINVAL;
}

Requests::Answer Requests::Poll(uint32_t id, int file) {
  const MutexLock lock(polling_);
  Descriptor events(-1);
  const int result = service_.Run([&] { return session_->Events(file, events); });
  if (result != 0) return Result(id, result);
  if (reach_ == Reach::kDescriptors) return {EncodeReply(id, {}), std::move(events)};
  return Result(id, pusher_->Start() && pusher_->Watch(file, std::move(events)) ? 0 : -ENOMEM);
}

}  // namespace gpukit::broker
