#ifndef GPUKIT_EXPORTERS_TOP_SIGNAL_PROMPT_H_
#define GPUKIT_EXPORTERS_TOP_SIGNAL_PROMPT_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "exporters/top/canvas.h"
#include "exporters/top/scene.h"
#include "platform/process/usage.h"
#include "policy/snapshot.h"

namespace gpukit::top {

// Empty if the process of `machine` that has `load`, which may be null, can be sent a signal.
std::string WhyNoSignal(const Scene& scene, const Machine& machine, const ProcessLoad* load);

// The question before a signal. It keeps its process, whatever the table shows by then.
class SignalPrompt {
 public:
  SignalPrompt(const ProcessInfo& process, ProcessIdentity identity);

  // Unset while the question is open. Only 'y' gives a request to signal.
  std::optional<Request> OnKey(std::string_view key);
  void Draw(const Canvas& row) const;

 private:
  std::string Subject() const;

  std::string process_;  // For people.
  ProcessIdentity identity_;
  size_t signal_ = 0;
};

}  // namespace gpukit::top

#endif  // GPUKIT_EXPORTERS_TOP_SIGNAL_PROMPT_H_
