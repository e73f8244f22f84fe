// Makes a trace's calls again.

#ifndef GPUKIT_BROKER_TRACE_REPLAYER_H_
#define GPUKIT_BROKER_TRACE_REPLAYER_H_

#include <cstdint>
#include <deque>
#include <map>
#include <utility>

#include "broker/client/client.h"
#include "broker/trace/decode.h"
#include "broker/trace/event.h"
#include "hal/rm/abi/abi.h"

namespace gpukit::trace {

struct Replayed {
  // The event with its new reply, in the trace's own handles, descriptors and addresses: two
  // replays that differ only in those are equal. So are two that differ in what a clock read.
  Event event;
  Decoded decoded;      // With an obstacle, the call was not made and `event` is as recorded.
  bool padded = false;  // Zeros stood in for buffers that a line without a reply lacks.
};

// One run of a trace, a call at a time. Closes what is still open when it ends.
class Replayer {
 public:
  // Both outlive it.
  Replayer(const rm::Abi& abi, broker::Device& device) : abi_(abi), device_(device) {}
  Replayer(const Replayer&) = delete;
  Replayer& operator=(const Replayer&) = delete;
  ~Replayer();

  // `recorded` is no header.
  Replayed Play(const Event& recorded);

 private:
  // A recorded client, or 0 for the clients themselves, and a handle within it.
  using Name = std::pair<uint32_t, uint32_t>;

  int Open(int fd, rm::Node node);
  void Close(int fd);
  int FileOf(int fd) const;
  void Ioctl(const Event& recorded, Replayed& out);
  uint64_t ToLive(const Slot& slot, uint64_t value);
  uint64_t ToRecorded(const Slot& slot, uint64_t value) const;
  void Bind(Name recorded, uint32_t live);

  const rm::Abi& abi_;
  broker::Device& device_;
  std::map<int, int> files_;  // Negative where the open failed.
  std::map<Name, uint32_t> live_;
  std::map<Name, uint32_t> recorded_;
  // Made by lines without a reply. Each takes the next unknown handle that the trace uses.
  std::deque<uint32_t> unnamed_clients_;
};

}  // namespace gpukit::trace

#endif  // GPUKIT_BROKER_TRACE_REPLAYER_H_
