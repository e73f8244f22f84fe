// The parsers that take a string and touch nothing else.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "app/cli/command.h"
#include "app/cli/parser.h"
#include "app/hosts/host_list.h"
#include "app/pmda/pmcd_conf.h"
#include "hal/linux/fdinfo.h"
#include "hal/linux/gpu_metrics.h"
#include "hal/linux/kernel_log.h"
#include "hal/pci.h"
#include "hal/windows/names.h"
#include "platform/http_client/http_client.h"
#include "platform/http_server/http_server.h"
#include "platform/http_token/http_token.h"
#include "platform/process/family.h"
#include "platform/process/usage_text.h"
#include "platform/size.h"
#include "platform/text.h"
#include "platform/time_text.h"
#include "tests/fuzz/parsers.h"

namespace gpukit::fuzz {
namespace {

bool IsPciAddress(const std::string& text) { return ParsePciAddress(text) == text; }

std::string Bracketed(const std::string& host) {
  return host.find_first_of(":%") == std::string::npos ? host : "[" + host + "]";
}

bool Size(std::string_view text) {
  const std::optional<uint64_t> bytes = ParseSize(text);
  if (!bytes) return false;
  Require(*bytes <= INT64_MAX && ParseSize(FormatSize(*bytes)) == bytes, "a size comes back");
  return true;
}

bool Pci(std::string_view text) {
  const std::optional<std::string> address = ParsePciAddress(text);
  Require(!address || IsPciAddress(*address), "an address comes back");
  return address.has_value();
}

bool Address(std::string_view text) {
  const auto address = ParseListenAddress(text);
  if (!address.ok()) return false;
  const auto again = ParseListenAddress(absl::StrCat(Bracketed(address->host), ":", address->port));
  Require(again.ok() && again->host == address->host && again->port == address->port,
          "an address comes back");
  return true;
}

bool Link(std::string_view text) {
  const auto url = ParseUrl(text, 80);
  if (!url.ok()) return false;
  const std::string whole = absl::StrCat(url->tls ? "https://" : "http://", Bracketed(url->host),
                                         ":", url->port, url->path);
  Require(std::ranges::all_of(whole, [](char c) { return c > ' ' && c <= '~'; }),
          "a URL cannot end a request's line");
  const auto again = ParseUrl(whole, 81);
  Require(again.ok() && *again == *url, "a URL comes back");
  return true;
}

bool Token(std::string_view text) {
  const auto token = ReadHttpToken(WriteScratch("token", text));
  Require(!token.ok() || (!token->empty() &&
                          std::ranges::all_of(*token, [](char c) { return c > ' ' && c <= '~'; })),
          "a token is not empty, and cannot end a header");
  return token.ok();
}

bool Unicode(std::string_view text) {
  const std::string valid = ValidUtf8(text);
  const std::string shown = Printable(text);
  Require(ValidUtf8(valid) == valid && valid.size() <= 3 * text.size(), "mended text is valid");
  Require(ValidUtf8(shown) == shown && Printable(shown) == shown, "printable text stays");
  Require(std::ranges::none_of(shown, [](unsigned char c) { return c < ' ' || c == 0x7f; }),
          "printable text has no control character");
  return true;
}

bool Fdinfo(std::string_view text) {
  const std::optional<DrmClient> found = ParseFdinfo(text, 1);
  if (!found) return false;
  Require(found->pci_address.empty() || IsPciAddress(found->pci_address), "pdev is an address");
  for (const Client::Engine& engine : found->client.engines) {
    const double scale = std::get<Counter>(engine.busy_percent).scale;
    Require(!engine.name.empty() && scale > 0 && scale <= 100, "an engine has a name and a scale");
  }
  return true;
}

bool KernelRecord(std::string_view record) {
  std::map<std::string, XidTally> tallies;
  TallyRecord(record, tallies);
  for (const auto& [id, tally] : tallies)
    Require(ParsePciAddress(id) == id, "a GPU has an address");
  return !tallies.empty();
}

bool Table(std::string_view bytes) {
  const auto table = ParseGpuMetrics(bytes);
  if (!table.ok()) return false;
  for (const auto& value : {table->edge_celsius, table->gfx_percent, table->socket_watts,
                            table->energy_joules, table->gfx_mhz, table->link_gts}) {
    Require(!value || (std::isfinite(*value) && *value >= 0), "a reading is a number");
  }
  return true;
}

bool PnpId(std::string_view text) {
  const bool matches = windows::MatchesDevice(text, text);
  const bool parsed = windows::ParsePnpId(text).has_value();
  Require(parsed || !matches, "only a PCI device is matched");
  return parsed;
}

bool Location(std::string_view text) {
  const std::optional<std::string> address = windows::ParseLocationInformation(text);
  Require(!address || IsPciAddress(*address), "a location is an address");
  return address.has_value();
}

bool CounterName(std::string_view text) {
  const auto instance = windows::ParseCounterInstance(text);
  if (!instance) return false;
  Require(std::ranges::none_of(instance->engine_type, [](char c) { return c >= 'A' && c <= 'Z'; }),
          "an engine's type is in lower case");
  return true;
}

bool PmcdConf(std::string_view conf) {
  const std::string line = "gpukit 450 pipe binary /gpukit";
  const std::string with = pmda::WithEntry(conf, line);
  Require(pmda::WithEntry(with, line) == with, "installing twice is installing once");
  Require(pmda::WithEntry(with, "").size() + line.size() < with.size(), "our entry is found again");
  for (const int domain : {2, 60, 450}) {
    Require(pmda::OtherAgentWithDomain(with, domain) == pmda::OtherAgentWithDomain(conf, domain),
            "other agents stay");
  }
  return pmda::OtherAgentWithDomain(conf, 2).has_value();
}

bool When(std::string_view text) {
  const std::optional<Moment> moment = ParseMoment(text);
  if (!moment) return false;
  for (const int64_t end : {INT64_MIN, INT64_MAX}) {
    const int64_t ms = moment->Resolve(end, end);
    Require(ms > INT64_MIN / 2 && ms < INT64_MAX / 2, "a moment is far from overflowing");
  }
  return true;
}

bool ProcessStat(std::string_view text) {
  const std::optional<ProcessLink> link = ParseProcessStat("7 (" + std::string(text) + ") S 5 1");
  Require(link && link->pid == 7 && link->parent == 5, "no name changes a process's parent");
  return ParseProcessStat(text).has_value();
}

bool Usage(std::string_view text) {
  const std::optional<ProcessUsage> process = ParseProcessUsage(text, 100, 65536);
  const std::optional<double> uptime = ParseUptimeSeconds(text);
  const std::optional<CpuTicks> ticks = ParseCpuTicks(text);
  const std::optional<HostMemory> memory = ParseHostMemory(text);
  Require(!process || process->identity.pid >= 0, "a pid names no process group");
  Require(!uptime || (std::isfinite(*uptime) && *uptime >= 0), "an uptime is a number");
  Require(!ticks || ticks->busy <= ticks->all, "the busy time is part of all");
  Require(!memory || memory->used_bytes <= memory->total_bytes, "used memory is part of all");
  return process || uptime || ticks || memory;
}

bool HostFile(std::string_view text) {
  HostList list({});
  if (!list.AddLines(text).ok()) return false;
  const size_t count = list.hosts().size();
  Require(count > 0 && count <= HostList::kMostHosts, "a list has hosts, within the limit");
  Require(list.AddLines(text).ok() && list.hosts().size() == count, "a host counts once");
  for (const Host& host : list.hosts()) {
    Require(Printable(host.address) == host.address, "an address is printable");
  }
  return true;
}

bool CommandLine(std::string_view text) {
  bool on = false;
  int64_t count = 1;
  std::chrono::nanoseconds time{0};
  std::string format = "json";
  std::string file;
  std::vector<std::string> list;
  std::vector<std::string> rest;
  std::optional<std::string> sim;
  std::optional<uint64_t> size;
  const std::vector<Flag> flags = {
      {"--on", "", "", &on},         {"--count", "N", "", &count, {}, 1, 9},
      {"--time", "TIME", "", &time}, {"--format", "NAME", "", &format, {"json", "csv"}},
      {"--list", "A,B", "", &list},  {"--sim", "FILE", "", &sim},
      {"--size", "SIZE", "", &size}};
  const auto run = [] { return absl::OkStatus(); };
  const Command root = {
      .name = "gpukit",
      .flags = flags,
      .subcommands = {{.name = "show",
                       .flags = {flags[0], {"FILE", "FILE", "", &file}},
                       .run = run},
                      {.name = "run", .flags = {flags[5], {"ALL", "ALL", "", &rest}}, .run = run}},
      .run = run};
  const absl::Status status =
      ParseAndRun(root, absl::StrSplit(text, absl::ByAnyChar(std::string_view(" \0", 2))));
  Require(status.ok() || absl::IsInvalidArgument(status), "a mistake is wrong usage");
  Require(!status.ok() || (count >= 1 && count <= 9 && time.count() >= 0 &&
                           time <= std::chrono::hours(24) && (format == "json" || format == "csv")),
          "values are within their bounds");
  return status.ok();
}

constexpr Parser kParsers[] = {
    {'a', Address},  {'c', CommandLine},  {'e', CounterName}, {'f', Fdinfo},
    {'g', Table},    {'k', KernelRecord}, {'i', PnpId},       {'l', Location},
    {'m', PmcdConf}, {'p', Pci},          {'s', Size},        {'t', Unicode},
    {'u', Link},     {'w', When},         {'r', ProcessStat}, {'T', Token},
    {'H', HostFile}, {'U', Usage},
};

}  // namespace
}  // namespace gpukit::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  return gpukit::fuzz::RunOne(gpukit::fuzz::kParsers, data, size);
}
