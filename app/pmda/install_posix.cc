// Does what pmdaproc.sh does for PCP's own agents, but for this: that script throws out another
// agent that has the domain, signals every pmcd by name, and starts one where none runs.

#include <algorithm>
#include <chrono>
#include <functional>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "app/pmda/install.h"
#include "app/pmda/installation.h"
#include "app/pmda/pmcd_conf.h"
#include "exporters/pcp/pmns.h"
#include "platform/console.h"
#include "platform/installing/installing.h"
#include "platform/system.h"

namespace gpukit::pmda {
namespace {

constexpr std::string_view kProgram = "pmdagpukit";
constexpr std::string_view kFiles[] = {kProgram, "Install", "Remove", "domain.h", "pmns"};

// The two files that pmcd reads.
struct SetUp {
  std::string conf;
  std::optional<std::string> pmns;  // Unset until pmcd's first start has built it.
};

std::string AgentFolder(const Installation& pcp) {
  return absl::StrCat(pcp.pmdas_dir, "/", kAgentName);
}

bool WaitUntil(std::chrono::seconds patience, const std::function<bool()>& done) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!done()) {
    if (std::chrono::steady_clock::now() > deadline ||
        !SleepUnlessStopped(std::chrono::milliseconds(100))) {
      return false;
    }
  }
  return true;
}

// Runs `change` on the present set-up, under the lock that PCP's lockpmns takes.
absl::Status Locked(const Installation& pcp,
                    const std::function<absl::Status(const SetUp&)>& change) {
  absl::Status status = installing::CheckReplaceable(pcp.pmcd_conf);
  status.Update(installing::CheckReplaceable(pcp.pmns));
  if (absl::IsPermissionDenied(status)) {
    return absl::PermissionDeniedError(absl::StrCat(status.message(), "; run this as root"));
  }
  if (!status.ok()) return status;

  CatchStopSignals();  // Ctrl-C must not leave the lock behind.
  const std::string lock = pcp.pmns + ".lock";
  const bool free = WaitUntil(std::chrono::seconds(5), [&] {
    status = installing::CreateExclusively(lock);
    return !absl::IsAlreadyExists(status);
  });
  if (!free) {
    return absl::UnavailableError(
        absl::StrCat("PCP's name space is locked; if no other install runs, delete ", lock));
  }
  if (!status.ok()) return status;
  const absl::Cleanup unlock = [&] { installing::Remove(lock).IgnoreError(); };

  const absl::StatusOr<std::string> conf = installing::Read(pcp.pmcd_conf);
  if (!conf.ok()) return conf.status();
  const absl::StatusOr<std::string> pmns = installing::Read(pcp.pmns);
  if (absl::IsNotFound(pmns.status())) return change({*conf});
  return pmns.ok() ? change({*conf, *pmns}) : pmns.status();
}

absl::Status Update(const std::string& path, const std::optional<std::string>& content) {
  if (!content) return installing::Remove(path);
  const absl::StatusOr<std::string> present = installing::Read(path);
  if (present.ok() && *present == *content) return absl::OkStatus();
  return installing::ReplaceFile(path, *content);
}

absl::Status Apply(const Installation& pcp, const SetUp& set_up, std::optional<int64_t> pmcd) {
  absl::Status status = Update(pcp.pmns, set_up.pmns);
  if (status.ok()) status = Update(pcp.pmcd_conf, set_up.conf);
  return status.ok() && pmcd ? installing::AskToReload(*pmcd) : status;
}

absl::Status AwaitAgent(const Installation& pcp, bool answers) {
  if (WaitUntil(std::chrono::seconds(15), [&] { return pcp.AgentAnswers() == answers; })) {
    return absl::OkStatus();
  }
  return absl::UnavailableError(absl::StrCat("pmcd did not ", answers ? "start" : "stop",
                                             " the agent; see the logs in ", pcp.log_dir, "/pmcd"));
}

// Takes our entry out of pmcd.conf. While the names stay, they tell when pmcd has acted.
absl::Status StopAgent(const Installation& pcp, const SetUp& now, std::optional<int64_t> pmcd) {
  const std::string conf = WithEntry(now.conf, "");
  if (conf == now.conf) return absl::OkStatus();
  const absl::Status status = Apply(pcp, {conf, now.pmns}, pmcd);
  return status.ok() && pmcd ? AwaitAgent(pcp, false) : status;
}

// pmcd hands the command to pmdaroot, which splits it at spaces and knows no quotes.
absl::Status CheckWord(std::string_view word) {
  const auto special = [](unsigned char c) {
    return c <= ' ' || c == 0x7f || std::string_view("\"'#\\").find(c) != std::string_view::npos;
  };
  if (std::ranges::none_of(word, special)) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      "pmcd cannot pass on '", word, "', which has a space, a quote, a backslash or a # in it"));
}

absl::StatusOr<std::vector<std::string>> AgentArguments(const InstallOptions& options) {
  std::vector<std::string> words = {"--domain", absl::StrCat(options.domain)};
  for (const AgentFlag& flag : options.flags) {
    words.push_back(flag.name);
    if (flag.value.empty()) continue;
    const absl::StatusOr<std::string> value =
        flag.is_path ? installing::RealPath(flag.value) : flag.value;
    if (!value.ok()) return value.status();
    if (absl::Status status = CheckWord(*value); !status.ok()) return status;
    words.push_back(*value);
  }
  return words;
}

// The program is copied: pmcd runs it as root, so it must not lie where a user can replace it.
absl::Status WriteAgentFolder(const Installation& pcp, const InstallOptions& options,
                              const std::vector<std::string>& arguments, const pcp::Names& names) {
  const absl::StatusOr<std::string> program = installing::Read(installing::OwnPath());
  if (!program.ok()) return program.status();
  const std::string folder = AgentFolder(pcp);
  absl::Status status = installing::MakeFolder(folder);
  const auto write = [&](std::string_view name, std::string_view content, bool executable) {
    if (!status.ok()) return;
    status = installing::ReplaceFile(absl::StrCat(folder, "/", name), content, executable);
  };
  const std::string script = absl::StrCat("#!/bin/sh\nexec '", folder, "/", kProgram, "' pmda ");
  write(kProgram, *program, true);
  write("Install",
        absl::StrCat(script, "install --darwin-names=", options.darwin_names ? "true" : "false",
                     " '", absl::StrJoin(arguments, "' '"), "'\n"),
        true);
  write("Remove", script + "remove\n", true);
  write("domain.h", absl::StrCat("#define GPUKIT ", options.domain, "\n"), false);
  write("pmns", pcp::PmnsText(names), false);
  return status;
}

absl::Status RemoveAgentFolder(const Installation& pcp) {
  const std::string folder = AgentFolder(pcp);
  absl::Status status;
  for (const std::string_view name : kFiles) {
    status.Update(installing::Remove(absl::StrCat(folder, "/", name)));
  }
  installing::Remove(folder).IgnoreError();  // Files that are not ours keep it.
  return status;
}

absl::Status InstallInto(const Installation& pcp, const SetUp& before,
                         const InstallOptions& options, const std::vector<std::string>& arguments) {
  if (const std::optional<std::string> other = OtherAgentWithDomain(before.conf, options.domain)) {
    return absl::AlreadyExistsError(absl::StrCat("domain ", options.domain,
                                                 " is taken by the agent ", *other,
                                                 "; choose another with --domain"));
  }
  const pcp::Names names = pcp::AgentNames(options.domain, options.darwin_names);
  const absl::StatusOr<std::string> pmns =
      before.pmns ? pcp.EditNames(*before.pmns, names) : pcp::PmnsText(names);
  if (!pmns.ok()) return pmns.status();
  const std::string line =
      absl::StrCat(kAgentName, "\t", options.domain, "\tpipe\tbinary\t\t", AgentFolder(pcp), "/",
                   kProgram, " pmda ", absl::StrJoin(arguments, " "), " --log ", pcp.log_dir,
                   "/pmcd/", kAgentName, ".log");

  const std::optional<int64_t> pmcd = pcp.PmcdPid();
  absl::Status status = WriteAgentFolder(pcp, options, arguments, names);
  if (status.ok() && !before.pmns) {  // pmcd's start script then adds the other agents' names.
    status = Update(pcp.pmns.substr(0, pcp.pmns.rfind('/') + 1) + ".NeedRebuild", "");
  }
  // pmcd restarts an agent only if its line changes, and the program may be a new one.
  if (status.ok() && pmcd) status = StopAgent(pcp, before, pmcd);
  if (status.ok()) status = Apply(pcp, {WithEntry(before.conf, line), *pmns}, pmcd);
  if (status.ok() && pmcd) status = AwaitAgent(pcp, true);
  if (!status.ok()) {
    Apply(pcp, before, pmcd).IgnoreError();
    if (WithEntry(before.conf, "") == before.conf) RemoveAgentFolder(pcp).IgnoreError();
    return status;
  }
  const std::string next =
      pmcd ? "try 'pminfo -f gpukit'"
           : absl::StrCat("no pmcd answers at ", pcp.pmcd_socket, ", so it loads when pmcd starts");
  Log(absl::StrCat("installed the agent as domain ", options.domain, "; ", next));
  return absl::OkStatus();
}

absl::Status RemoveFrom(const Installation& pcp, const SetUp& before) {
  SetUp after = {WithEntry(before.conf, "")};
  if (before.pmns) {
    absl::StatusOr<std::string> pmns = pcp.EditNames(*before.pmns, {});
    if (!pmns.ok()) return pmns.status();
    // PCP's tools take no empty name space, and its start script builds one that is missing.
    if (*pmns != pcp::PmnsText({})) after.pmns = *std::move(pmns);
  }
  const bool installed = after.conf != before.conf || after.pmns != before.pmns;
  absl::Status status;
  if (installed) {
    const std::optional<int64_t> pmcd = pcp.PmcdPid();
    status = StopAgent(pcp, before, pmcd);
    if (status.ok()) status = Apply(pcp, after, pmcd);
  }
  if (status.ok()) status = RemoveAgentFolder(pcp);
  if (status.ok()) Log(installed ? "removed the agent" : "the agent is not installed");
  return status;
}

}  // namespace

absl::Status Install(const InstallOptions& options) {
  const absl::StatusOr<std::vector<std::string>> arguments = AgentArguments(options);
  if (!arguments.ok()) return arguments.status();
  const absl::StatusOr<Installation> pcp = Installation::Find();
  if (!pcp.ok()) return pcp.status();
  for (const std::string& folder : {pcp->pmdas_dir, pcp->log_dir}) {
    if (absl::Status status = CheckWord(folder); !status.ok()) return status;
  }
  return Locked(
      *pcp, [&](const SetUp& before) { return InstallInto(*pcp, before, options, *arguments); });
}

absl::Status Remove() {
  const absl::StatusOr<Installation> pcp = Installation::Find();
  if (!pcp.ok()) return pcp.status();
  return Locked(*pcp, [&](const SetUp& before) { return RemoveFrom(*pcp, before); });
}

std::string LibraryFolder() { return Installation::Find().value_or(Installation()).lib_dir; }

}  // namespace gpukit::pmda
