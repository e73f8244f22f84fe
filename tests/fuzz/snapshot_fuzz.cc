// The readers of snapshots that another process wrote. Every exporter takes what they accept.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "exporters/cli/csv.h"
#include "exporters/cli/table.h"
#include "exporters/cost/html.h"
#include "exporters/cost/json.h"
#include "exporters/cost/table.h"
#include "exporters/json/reader.h"
#include "exporters/json/writer.h"
#include "exporters/prometheus/writer.h"
#include "exporters/recording/chain.h"
#include "exporters/recording/change.h"
#include "exporters/recording/codec.h"
#include "exporters/recording/frame.h"
#include "exporters/recording/reader.h"
#include "policy/cost_meter.h"
#include "policy/full_snapshot.h"
#include "policy/snapshot.h"
#include "tests/fuzz/parsers.h"

namespace gpukit::fuzz {
namespace {

void Export(const Snapshot& snapshot) {
  Require(FromJson(ToJson(snapshot)).ok(), "its JSON reads");
  for (const std::string& text :
       {ToPrometheus(snapshot, {.processes = true}), ToCsv(snapshot, {.sources = true}),
        ToTable(snapshot, {}), ToTable(snapshot, {.verbose = true})}) {
    Require(std::ranges::none_of(text, [](unsigned char c) { return c < ' ' && c != '\n'; }),
            "no control character is shown");
  }
}

bool Json(std::string_view text) {
  const auto snapshot = FromJson(text);
  if (!snapshot.ok()) return false;
  Export(*snapshot);
  const std::string once = ToJson(*FromJson(ToJson(*snapshot)));
  Require(ToJson(*FromJson(once)) == once, "JSON comes back");
  return true;
}

// Past the checksum, which no change to a whole file gets.
bool Payload(std::string_view bytes) {
  if (bytes.empty()) return false;  // No frame holds nothing.
  const std::string payload(bytes);
  const std::string body = recording::ToBody(payload);
  Require(body.find('\0') == std::string::npos && recording::FromBody(body) == payload,
          "a payload comes back");
  const std::optional<Snapshot> snapshot = recording::Decode(payload);
  if (!snapshot) return false;
  Export(*snapshot);
  const std::string once = recording::Encode(*snapshot);
  const std::optional<Snapshot> again = recording::Decode(once);
  Require(again && recording::Encode(*again) == once, "a snapshot comes back");
  return true;
}

// Past the checksum and the compressor. The report takes both snapshots.
bool Change(std::string_view bytes) {
  static const std::string first = recording::Encode(FullSnapshot("<script>"));
  recording::ChangingSnapshot changing;
  Require(changing.Start(first), "the first snapshot reads");
  CostMeter meter({});
  meter.Add(changing.snapshot());
  if (!changing.Apply(std::string(bytes))) return false;
  Export(changing.snapshot());
  meter.Add(changing.snapshot());
  const Cost cost = meter.Finish();
  Require(CostToHtml(cost).find("<script") == std::string::npos, "text stays text");
  for (const std::string& text : {CostToJson(cost), CostToTable(cost, 80, false)}) {
    Require(std::ranges::none_of(text, [](unsigned char c) { return c < ' ' && c != '\n'; }),
            "no control character is shown");
  }
  return true;
}

// Past the checksum, into the compressor.
bool Key(std::string_view bytes) {
  return recording::ChainDecoder().Decode('\1' + std::string(bytes)) != nullptr;
}

bool Recording(std::string_view bytes) {
  auto reader = recording::Reader::Open(WriteScratch("recording", bytes), [](std::string_view) {});
  if (!reader.ok()) return false;
  std::vector<uint64_t> begins;
  for (auto entry = reader->Next(0); entry.ok(); entry = reader->Next(entry->end)) {
    // The last frame may lack its closing zero.
    Require(entry->begin < entry->end && entry->end <= bytes.size() + 1,
            "a frame lies in the file");
    begins.push_back(entry->begin);
  }
  size_t left = begins.size();
  for (auto entry = reader->Previous(bytes.size()); entry.ok();
       entry = reader->Previous(entry->begin)) {
    Require(left > 0 && begins[--left] == entry->begin, "backwards gives the same frames");
  }
  Require(left == 0, "backwards gives all frames");
  return !begins.empty();
}

constexpr Parser kParsers[] = {
    {'c', Change}, {'j', Json}, {'k', Key}, {'p', Payload}, {'r', Recording}};

}  // namespace
}  // namespace gpukit::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  return gpukit::fuzz::RunOne(gpukit::fuzz::kParsers, data, size);
}
