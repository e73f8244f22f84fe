#ifndef GPUKIT_HAL_LINUX_PROCESS_PROBE_H_
#define GPUKIT_HAL_LINUX_PROCESS_PROBE_H_

#include <string>
#include <utility>
#include <vector>

#include "hal/backend.h"
#include "hal/linux/cards.h"
#include "hal/linux/process_rota.h"

namespace gpukit {

// Finds the DRM clients of all cards in one pass over /proc.
class ProcessProbe : public Probe {
 public:
  ProcessProbe(std::string root, std::vector<Card> cards, ProcessLookup lookup)
      : root_(std::move(root)), cards_(std::move(cards)), lookup_(std::move(lookup)) {}

  const std::vector<Card>& cards() const { return cards_; }

  std::vector<DeviceReport> Describe() const override;
  std::vector<DeviceReport> Read() override;

 private:
  const std::string root_;
  const std::vector<Card> cards_;
  const ProcessLookup lookup_;
  ProcessRota rota_;
};

}  // namespace gpukit

#endif  // GPUKIT_HAL_LINUX_PROCESS_PROBE_H_
