// The parsers of what the kernel and PCP's tools print, and of gRPC's framing.

#include <fcntl.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "app/pmda/tool_output.h"
#include "guest/sandbox/installation.h"
#include "guest/sandbox/preload/areas.h"
#include "guest/sandbox/proc_text.h"
#include "guest/sandbox/relay.h"
#include "hal/rm/real/information.h"
#include "platform/file.h"
#include "platform/grpc/wire.h"
#include "tests/fuzz/parsers.h"

namespace gpukit::fuzz {
namespace {

// The kernel escapes a line feed in a name or a path.
std::string OneLine(std::string_view text) {
  std::string line(text);
  std::erase(line, '\n');
  return line;
}

bool Status(std::string_view text) {
  const sandbox::Pids pids = sandbox::PidsInStatus("Name:\t" + OneLine(text) + "\nNStgid:\t9\t2\n");
  Require(pids.outer == 9 && pids.inner == 2, "no name passes for another process");
  return sandbox::PidsInStatus(text).outer != 0;
}

bool Fdinfo(std::string_view text) { return sandbox::FlagsInFdinfo(text).has_value(); }

bool Children(std::string_view text) { return !sandbox::PidsInChildren(text).empty(); }

bool Maps(std::string_view text) {
  const std::string line = "1000-3000 rw-s 00000000 00:01 5     /" + OneLine(text) + "\n";
  // A plain file knows no query, so this is the way of kernels before 6.11.
  const Descriptor file(open(WriteScratch("maps", line + std::string(text)).c_str(), O_RDONLY));
  sandbox::Areas::Room room;
  sandbox::Areas areas(file.get(), room);
  sandbox::Area area;
  Require(areas.Find(0x2000, area) && area.end == 0x3000 && area.shared && area.inode == 5,
          "no path passes for another mapping");
  bool found = false;
  for (uint64_t at = area.end; areas.Find(at, area); at = area.end) {
    Require(area.end > at && std::strlen(area.path) <= text.size(), "it goes on, and a path ends");
    found |= area.inode == 77;
  }
  return found;
}

bool Script(std::string_view text) {
  const auto interpreters = sandbox::InterpretersOf(text);
  Require(interpreters.size() <= 2 && (interpreters.empty() || text.starts_with("#!")),
          "only a script has an interpreter");
  return !interpreters.empty();
}

bool Environment(std::string_view text) {
  const std::string base = sandbox::BaseOfEnvironment(text);
  Require(base.find('\n') == std::string::npos, "a value ends with its line");
  return !base.empty();
}

bool Publication(std::string_view text) {
  const auto publication = sandbox::ParsePublication(text);
  Require(!publication.ok() || publication->port != 0, "a port can be connected to");
  return publication.ok();
}

bool Information(std::string_view text) {
  WriteScratch("proc/driver/nvidia/gpus/0000:01:00.1/information", text);
  std::array<rm::GpuInfo, 2> gpus = {{{.minor = 0}, {.minor = 1}}};
  rm::ReadInformation(ScratchFolder(), gpus);
  Require(gpus[0].pci_address.empty() || gpus[1].pci_address.empty(), "a file is of one GPU");
  Require(gpus[0].uuid.find('?') == std::string::npos, "an unknown UUID is none");
  return !gpus[0].uuid.empty() && !gpus[0].name.empty();
}

bool Names(std::string_view text) {
  const pcp::Names names = pmda::NamesInListing(text);
  for (const auto& [name, pmid] : names) {
    Require(!name.empty() && !pmid.empty() && !pmid.starts_with("511."), "a name is an agent's");
  }
  return !names.empty();
}

bool Probe(std::string_view text) {
  const auto pid = pmda::PidInProbe(text);
  Require(!pid || (*pid > 0 && *pid <= INT32_MAX), "a signal would go to one process");
  return pid.has_value();
}

bool Grpc(std::string_view text) {
  std::string body;
  grpc::AppendMessage(text, body);
  Require(grpc::OnlyMessage(body).value_or("?") == text, "a message survives its framing");
  const absl::Status status = grpc::DecodeStatus("5", grpc::EncodeStatusText(text));
  Require(status.message() == text.substr(0, 2000), "a status's text survives its encoding");
  Require(grpc::DecodeStatus(text.substr(0, 2), text).raw_code() <= 16, "a code is gRPC's");
  return grpc::OnlyMessage(text).ok();
}

constexpr Parser kParsers[] = {{'#', Script},      {'c', Children}, {'e', Environment},
                               {'t', Publication}, {'f', Fdinfo},   {'i', Information},
                               {'m', Maps},        {'n', Names},    {'p', Probe},
                               {'s', Status},      {'g', Grpc}};

}  // namespace
}  // namespace gpukit::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  return gpukit::fuzz::RunOne(gpukit::fuzz::kParsers, data, size);
}
