// Whatever the reader accepts can be shown, written, read back and replayed on the simulator, which
// follows pointers as the driver does: a recorded one that reached it would crash this program.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "broker/trace/compare.h"
#include "broker/trace/describe.h"
#include "broker/trace/devices.h"
#include "broker/trace/reader.h"
#include "broker/trace/writer.h"
#include "hal/rm/abi/abi.h"
#include "hal/rm/sim/simulator.h"

namespace gpukit::trace {
namespace {

std::vector<Event> Parse(std::string_view text, size_t piece) {
  std::vector<Event> events;
  Parser parser("input", [&](Event event) {
    if (event.op != Event::Op::kHeader) events.push_back(std::move(event));
    return absl::OkStatus();
  });
  for (size_t at = 0; at < text.size(); at += piece) {
    if (!parser.Feed(text.substr(at, piece)).ok()) return events;
  }
  parser.Finish().IgnoreError();
  return events;
}

std::string Format(const std::vector<Event>& events) {
  std::string text;
  for (const Event& event : events) text += FormatLine(event);
  return text;
}

void Check(std::string_view text) {
  const std::vector<Event> events = Parse(text, 61);
  const std::string written = Format(events);
  if (Format(Parse(written, written.size())) != written) std::abort();

  const rm::Abi& abi = **rm::Abi::ForVersion(rm::kDefaultSimVersion);
  for (const Event& event : events) {
    for (const char c : Show(abi, event, true)) {
      if (c != '\n' && (c < ' ' || c > '~')) std::abort();
    }
  }
  if (events.empty()) return;
  Replay(abi, events, **OpenDirect(*rm::OpenSimulator("", ""), [](std::string_view) {}));
}

}  // namespace
}  // namespace gpukit::trace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  gpukit::trace::Check({reinterpret_cast<const char*>(data), size});
  return 0;
}
