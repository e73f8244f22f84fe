#ifndef GPUKIT_BROKER_WIRE_CALLER_H_
#define GPUKIT_BROKER_WIRE_CALLER_H_

#include <cstdint>
#include <optional>
#include <span>

namespace gpukit::broker {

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
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_WIRE_CALLER_H_
