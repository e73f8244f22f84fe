#ifndef GPUKIT_HAL_DARWIN_SMC_H_
#define GPUKIT_HAL_DARWIN_SMC_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "hal/darwin/api.h"
#include "hal/report.h"

namespace gpukit::darwin {

// The temperature of Apple Silicon's GPU, from the System Management Controller, which any user may
// read. Not thread-safe.
class Smc {
 public:
  explicit Smc(std::shared_ptr<const Api> api) : api_(std::move(api)) {}
  Smc(const Smc&) = delete;
  Smc& operator=(const Smc&) = delete;
  ~Smc();

  void Read(DeviceReport& report);

 private:
  std::optional<SmcMessage> Call(const SmcMessage& request) const;
  std::optional<std::vector<uint32_t>> FindSensors() const;

  const std::shared_ptr<const Api> api_;
  io_object_t connection_ = 0;
  std::optional<std::vector<uint32_t>> sensors_;
};

}  // namespace gpukit::darwin

#endif  // GPUKIT_HAL_DARWIN_SMC_H_
