#ifndef GPUKIT_BROKER_WIRE_CALLER_H_
#define GPUKIT_BROKER_WIRE_CALLER_H_

#include <cerrno>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "broker/wire/protocol.h"
#include "platform/file.h"

namespace gpukit::broker {

// The caller's own pages, as parts of shared memory files.
struct LentPages {
  std::vector<Descriptor> descriptors;
  std::vector<gpukit_run> runs;
  uint64_t cookie = 0;  // Unless it is 0, it turns up in the Slots once the pin has ended.
};

// The process that makes a call.
class Caller {
 public:
  virtual ~Caller() = default;

  // As the guest numbers it.
  virtual uint32_t pid() const = 0;

  // False for a bad address.
  virtual bool Read(uint64_t address, std::span<uint8_t> bytes) = 0;
  virtual bool Write(uint64_t address, std::span<const uint8_t> bytes) = 0;

  // What Device::Open returned for the caller's descriptor `fd`, if it is such a file.
  virtual std::optional<int> FileOf(int fd) = 0;

  // The call pins `range`. Returns 0, or minus the errno that the call is to fail with.
  virtual int Lend(const gpukit_range& /*range*/, LentPages& /*pages*/) { return -EOPNOTSUPP; }

  // The file of the call has OS events now, and polling it is to mean polling `events`.
  virtual void TakeEvents(Descriptor /*events*/) {}

  // The file that the call names holds exported objects now: see Device::Share.
  virtual void NoteExport() {}
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_WIRE_CALLER_H_
