#include "app/trace/command.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "app/broker/options.h"
#include "app/cli/exit_status.h"
#include "app/run/launch.h"
#include "broker/client/client.h"
#include "broker/trace/check.h"
#include "broker/trace/compare.h"
#include "broker/trace/decode.h"
#include "broker/trace/describe.h"
#include "broker/trace/devices.h"
#include "broker/trace/reader.h"
#include "broker/trace/tracer.h"
#include "broker/trace/writer.h"
#include "hal/rm/abi/abi.h"
#include "hal/rm/real/real_driver.h"
#include "platform/console.h"
#include "platform/file.h"

namespace gpukit {
namespace {

using DeviceOr = absl::StatusOr<std::unique_ptr<broker::Device>>;

struct TraceOptions {
  GuestOptions guest;
  LaunchOptions launch;
  bool direct = false;
  std::string output;
  bool force = false;
  std::string file;
  std::string driver_version;
  bool verbose = false;
};

DeviceOr ConnectDirect(const DriverOptions& options) {
  auto driver = OpenDriver(options);
  if (!driver.ok()) return driver.status();
  return trace::OpenDirect(*std::move(driver), Log);
}

absl::Status CheckDirect(const GuestOptions& guest) {
  if (!guest.broker.empty() || guest.wish.memory_bytes || !guest.wish.gpus.empty()) {
    return absl::InvalidArgumentError("--broker, --memory and --gpu do not go with --direct");
  }
  return absl::OkStatus();
}

DeviceOr Connect(const GuestOptions& guest, bool direct) {
  if (!direct) return ConnectGuest(guest);
  if (absl::Status status = CheckDirect(guest); !status.ok()) return status;
  return ConnectDirect(guest.driver);
}

// Keeps standard output for the trace alone: the program's goes to standard error.
absl::StatusOr<std::shared_ptr<trace::Writer>> TakeStandardOutput() {
  Descriptor file(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  if (file.get() < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) {
    return absl::UnknownError("cannot write to standard output: " + ErrorText(errno));
  }
  return std::make_shared<trace::Writer>(std::move(file), "the trace to standard output");
}

absl::StatusOr<std::shared_ptr<trace::Writer>> OpenOutput(const TraceOptions& options) {
  return options.output.empty() ? TakeStandardOutput()
                                : trace::Writer::Create(options.output, options.force);
}

absl::Status Finish(const absl::StatusOr<int>& ended, const trace::Writer& writer) {
  if (!ended.ok()) return ended.status();
  return writer.status().ok() ? EndLike(*ended) : writer.status();
}

// Also on a driver that has no table: the newest then says which buffers to read.
absl::Status CaptureOnRealDriver(const TraceOptions& options) {
  if (absl::Status status = CheckDirect(options.guest); !status.ok()) return status;
  const absl::StatusOr<std::string> version = rm::RealDriverVersion();
  if (!version.ok()) return version.status();
  auto abi = rm::Abi::ForVersion(*version);
  if (!abi.ok()) abi = rm::Abi::ForVersion(rm::Abi::Versions().back());
  const auto writer = OpenOutput(options);
  if (!writer.ok()) return writer.status();
  (*writer)->Write({.op = trace::Event::Op::kHeader, .driver_version = *version});
  if (absl::Status status = (*writer)->status(); !status.ok()) return status;
  return Finish(trace::RunTraced(options.launch.sandbox.command, **abi, **writer), **writer);
}

absl::Status Capture(const TraceOptions& options) {
  if (absl::Status status = CheckLaunch(options.launch); !status.ok()) return status;
  const DriverOptions& driver = options.guest.driver;
  if (options.direct && !driver.sim && driver.sim_driver.empty())
    return CaptureOnRealDriver(options);
  GuestOptions guest = options.guest;
  guest.wish.program = ProgramName(options.launch);
  DeviceOr device = Connect(guest, options.direct);
  if (!device.ok()) return device.status();
  const auto writer = OpenOutput(options);
  if (!writer.ok()) return writer.status();
  device = trace::Record(*std::move(device), *writer);
  if (!device.ok()) return device.status();
  if (absl::Status status = (*writer)->status(); !status.ok()) return status;
  return Finish(Launch(options.launch, *std::move(device)), **writer);
}

absl::Status Show(const TraceOptions& options) {
  const bool chosen = !options.driver_version.empty();
  auto abi = rm::Abi::ForVersion(chosen ? options.driver_version : rm::Abi::Versions().front());
  if (!abi.ok()) return absl::InvalidArgumentError(abi.status().message());
  return trace::ReadTrace(options.file, [&](const trace::Event& event) {
    if (event.op == trace::Event::Op::kHeader && !chosen) {
      abi = rm::Abi::ForVersion(event.driver_version);
      if (!abi.ok()) {
        return absl::FailedPreconditionError(absl::StrCat(
            options.file, ": ", abi.status().message(), "; or choose another with --driver"));
      }
    }
    return WriteOutput(trace::Show(**abi, event, options.verbose));
  });
}

// A bare --sim plays the driver that the trace was made on.
DriverOptions DriverFor(const trace::Trace& trace, DriverOptions options) {
  if (options.sim != "" || !options.sim_driver.empty()) return options;
  options.sim_driver = trace.driver_version;
  for (const trace::Event& event : trace.events) {
    if (options.sim_driver.empty()) options.sim_driver = trace::VersionClaimed(event);
  }
  return options;
}

absl::StatusOr<const rm::Abi*> CommonAbi(const std::string& what, const std::string& version,
                                         const broker::Device& device) {
  const std::string& found = device.welcome().driver_version;
  if (version.empty() || version == found) return rm::Abi::ForVersion(found);
  return absl::FailedPreconditionError(
      absl::StrCat(what, " is of driver ", version, ", but this driver is ", found));
}

absl::Status Report(const trace::Findings& findings) {
  if (absl::Status status = WriteOutput(findings.text); !status.ok()) return status;
  if (!findings.broken.ok()) return findings.broken;
  return findings.differences == 0 ? absl::OkStatus() : ExitWith(1);
}

absl::Status Check(const TraceOptions& options) {
  const absl::StatusOr<trace::Findings> findings =
      trace::Check(options.file, options.driver_version);
  return findings.ok() ? Report(*findings) : findings.status();
}

absl::Status Replay(const TraceOptions& options) {
  const absl::StatusOr<trace::Trace> trace = trace::LoadTrace(options.file);
  if (!trace.ok()) return trace.status();
  GuestOptions guest = options.guest;
  guest.driver = DriverFor(*trace, guest.driver);
  DeviceOr device = Connect(guest, options.direct);
  if (!device.ok()) return device.status();
  const auto abi = CommonAbi(options.file, trace->driver_version, **device);
  if (!abi.ok()) return abi.status();
  if (options.output.empty()) return Report(trace::Replay(**abi, trace->events, **device));

  const auto writer = trace::Writer::Create(options.output, options.force);
  if (!writer.ok()) return writer.status();
  device = trace::Record(*std::move(device), *writer);
  if (!device.ok()) return device.status();
  const absl::Status status = Report(trace::Replay(**abi, trace->events, **device));
  return (*writer)->status().ok() ? status : (*writer)->status();
}

absl::Status Diff(const TraceOptions& options) {
  const absl::StatusOr<trace::Trace> trace = trace::LoadTrace(options.file);
  if (!trace.ok()) return trace.status();
  const DriverOptions driver = DriverFor(*trace, options.guest.driver);
  GuestOptions guest = options.guest;
  guest.driver = guest.broker.empty() ? driver : DriverOptions{};
  // First, so that a private broker inherits nothing of the direct run.
  const DeviceOr brokered = ConnectGuest(guest);
  if (!brokered.ok()) return brokered.status();
  const DeviceOr direct = ConnectDirect(driver);
  if (!direct.ok()) return direct.status();
  auto abi = CommonAbi(options.file, trace->driver_version, **direct);
  if (abi.ok()) abi = CommonAbi("the broker", (*brokered)->welcome().driver_version, **direct);
  if (!abi.ok()) return abi.status();
  return Report(trace::Diff(**abi, trace->events, **direct, **brokered));
}

Flag FileFlag(TraceOptions& options) { return {"file", "FILE", "The trace", &options.file}; }

std::vector<Flag> RecordingFlags(TraceOptions& options, std::string output_help) {
  std::vector<Flag> flags = {
      {"--output", "FILE", std::move(output_help), &options.output},
      {"--force", "", "Replace the output file if it exists", &options.force},
      {"--direct", "", "Call the driver itself, with no broker and no isolation", &options.direct}};
  AddGuestFlags(options.guest, flags);
  return flags;
}

}  // namespace

void AddTraceCommand(std::vector<Command>& commands) {
  const auto options = std::make_shared<TraceOptions>();

  Command capture = {
      .name = "capture",
      .summary = "Run a program and write its driver calls as JSON lines",
      .description =
          "The program runs as under `gpukit run`, or with --direct as it would without gpukit. "
          "Its exit status is passed on. Without --output the trace takes standard output, and the "
          "program's goes to standard error.",
      .flags = RecordingFlags(*options, "Where the trace goes (default: standard output)"),
      .examples = {{"gpukit trace capture --output job.jsonl -- ./job", "Through a broker"},
                   {"gpukit trace capture --direct -- ./job > job.jsonl",
                    "What the driver itself answers"}},
      .run = [options] { return Capture(*options); }};
  AddLaunchFlags(options->launch, capture.flags);

  Command show = {
      .name = "show",
      .summary = "Print a trace's calls by name",
      .flags = {{"--verbose", "", "Also every field that is not zero, before and after",
                 &options->verbose},
                {"--driver", "VERSION",
                 "Use this driver's layouts (default: the trace's, or else the oldest)",
                 &options->driver_version},
                FileFlag(*options)},
      .examples = {{"gpukit trace show --verbose job.jsonl", "With the fields of each call"}},
      .run = [options] { return Show(*options); }};

  Command check = {
      .name = "check",
      .summary = "List the calls of a trace that the broker would refuse",
      .description = "Needs no driver. Exits with 1 if there are any.",
      .flags = {{"--driver", "VERSION",
                 "Use this driver's table (default: the trace's, or else the one that fits best)",
                 &options->driver_version},
                FileFlag(*options)},
      .examples = {{"gpukit trace check job.jsonl", "Whether this job can run under the broker"}},
      .run = [options] { return Check(*options); }};

  Command replay = {
      .name = "replay",
      .summary = "Make a trace's calls again, through a broker or on a driver",
      .description = "Exits with 1 if a call's result or status is not the recorded one.",
      .flags = RecordingFlags(*options, "Also write a trace of the replay"),
      .examples = {{"gpukit trace replay --sim job.jsonl", "Through a broker, on the simulator"}},
      .run = [options] { return Replay(*options); }};
  replay.flags.push_back(FileFlag(*options));

  Command diff = {
      .name = "diff",
      .summary = "Replay a trace directly and through a broker, and compare the replies",
      .description =
          "Exits with 1 if they differ in more than handles, descriptors, addresses and clocks.",
      .examples = {{"gpukit trace diff job.jsonl",
                    "Check the broker against this machine's driver"}},
      .run = [options] { return Diff(*options); }};
  AddGuestFlags(options->guest, diff.flags);
  diff.flags.push_back(FileFlag(*options));

  commands.push_back({.name = "trace",
                      .summary = "Record, show, check, replay and compare calls to NVIDIA's driver",
                      .subcommands = {std::move(capture), std::move(show), std::move(check),
                                      std::move(replay), std::move(diff)},
                      .run = [] {
                        return absl::InvalidArgumentError(
                            "trace needs capture, show, check, replay or diff");
                      }});
}

}  // namespace gpukit
