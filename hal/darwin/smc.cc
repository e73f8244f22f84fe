#include "hal/darwin/smc.h"

#include <algorithm>
#include <cstring>
#include <string_view>

#include "hal/darwin/registry.h"

namespace gpukit::darwin {
namespace {

constexpr uint32_t kMostKeys = 16'384;

constexpr uint32_t BigEndian(std::string_view bytes) {
  uint32_t number = 0;
  for (const char byte : bytes) number = number << 8 | static_cast<uint8_t>(byte);
  return number;
}

SmcMessage ReadOf(uint32_t key) { return {.key = key, .size = 4, .command = kSmcReadKey}; }

}  // namespace

Smc::~Smc() {
  if (connection_ != 0) api_->IOServiceClose(connection_);
}

std::optional<SmcMessage> Smc::Call(const SmcMessage& request) const {
  SmcMessage answer = {};
  size_t size = sizeof answer;
  const kern_return_t result = api_->IOConnectCallStructMethod(connection_, kSmcSelector, &request,
                                                               sizeof request, &answer, &size);
  return result == 0 && answer.result == 0 ? std::optional(answer) : std::nullopt;
}

// Each chip has sensors of its own, whose keys all start with "Tg".
std::optional<std::vector<uint32_t>> Smc::FindSensors() const {
  const std::optional<SmcMessage> count = Call(ReadOf(BigEndian("#KEY")));
  if (!count) return std::nullopt;
  std::vector<uint32_t> sensors;
  for (uint32_t i = 0; i < std::min(BigEndian({count->bytes, 4}), kMostKeys); ++i) {
    const std::optional<SmcMessage> name = Call({.command = kSmcKeyAtIndex, .index = i});
    if (!name || name->key >> 16 != BigEndian("Tg")) continue;
    const std::optional<SmcMessage> info = Call({.key = name->key, .command = kSmcKeyInfo});
    if (info && info->size == 4 && info->type == BigEndian("flt ")) sensors.push_back(name->key);
  }
  return sensors;
}

void Smc::Read(DeviceReport& report) {
  if (connection_ == 0) {
    const std::optional<Entry> service = Entry::Named(api_, "AppleSMC", "AppleSMCKeysEndpoint");
    if (service) connection_ = service->Open();
  }
  if (connection_ != 0 && !sensors_) sensors_ = FindSensors();
  RawValue hottest = Missing{"the SMC gives no temperature of the GPU"};
  float most = 0;
  for (const uint32_t key : sensors_.value_or(std::vector<uint32_t>())) {
    float celsius = 0;
    if (const auto answer = Call(ReadOf(key))) std::memcpy(&celsius, answer->bytes, sizeof celsius);
    // The sensor of a part that is switched off reads 0 or nonsense.
    if (celsius > most && celsius <= 150) hottest = static_cast<double>(most = celsius);
  }
  report.readings.push_back({Metric::kTemperature, Source::kSmc, std::move(hottest)});
}

}  // namespace gpukit::darwin
