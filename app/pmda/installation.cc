#include "app/pmda/installation.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "app/pmda/tool_output.h"
#include "platform/installing/installing.h"

namespace gpukit::pmda {
namespace {

std::string Variable(const std::string& name, const std::string& otherwise) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr && *value != '\0' ? value : otherwise;
}

absl::StatusOr<std::string> RunTool(const std::vector<std::string>& command) {
  setenv("PCP_DERIVED_CONFIG", "", 1);  // Derived metrics would show up among the names.
  return installing::Run(command);
}

absl::StatusOr<pcp::Names> ListNames(const Installation& pcp, const std::string& file) {
  const absl::StatusOr<std::string> listing = RunTool({pcp.bin_dir + "/pminfo", "-m", "-n", file});
  if (!listing.ok()) return listing.status();
  return NamesInListing(*listing);
}

std::string_view FirstPart(std::string_view dotted) { return dotted.substr(0, dotted.find('.')); }

// Ours are the names below kRoot, and those below kDarwinRoot that share their domain.
pcp::Names OthersNames(pcp::Names names) {
  std::set<std::string, std::less<>> our_domains;
  for (const auto& [name, pmid] : names) {
    if (FirstPart(name) == pcp::kRoot) our_domains.emplace(FirstPart(pmid));
  }
  std::erase_if(names, [&](const auto& entry) {
    const std::string_view root = FirstPart(entry.first);
    return root == pcp::kRoot ||
           (root == pcp::kDarwinRoot && our_domains.contains(FirstPart(entry.second)));
  });
  return names;
}

// The largest subtree that holds `name` and none of `others`.
std::string OwnSubtree(const std::string& name, const pcp::Names& others) {
  for (size_t dot = name.find('.'); dot != std::string::npos; dot = name.find('.', dot + 1)) {
    const std::string prefix = name.substr(0, dot + 1);
    const auto next = others.lower_bound(prefix);
    if (next == others.end() || !next->first.starts_with(prefix)) return name.substr(0, dot);
  }
  return name;
}

absl::Status CheckForClashes(const pcp::Names& ours, const pcp::Names& others) {
  if (ours.empty()) return absl::OkStatus();
  const std::string_view domain = FirstPart(ours.begin()->second);
  for (const auto& [name, pmid] : others) {
    if (FirstPart(pmid) == domain) {
      return absl::AlreadyExistsError(absl::StrCat("domain ", domain, " is taken by the metric ",
                                                   name, "; choose another with --domain"));
    }
    if (ours.contains(name) || name == pcp::kDarwinRoot) {
      return absl::AlreadyExistsError(
          absl::StrCat("another agent has the name ", name, "; give --darwin-names=false"));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Installation> Installation::Find() {
  const std::string path = Variable("PCP_CONF", Variable("PCP_DIR", "") + "/etc/pcp.conf");
  const absl::StatusOr<std::string> text = installing::Read(path);
  if (!text.ok()) {
    return absl::NotFoundError(absl::StrCat(text.status().message(), "; is PCP installed?"));
  }
  std::map<std::string, std::string> settings;
  for (const std::string_view line : absl::StrSplit(*text, '\n')) {
    const std::pair<std::string_view, std::string_view> setting =
        absl::StrSplit(absl::StripAsciiWhitespace(line), absl::MaxSplits('=', 1));
    settings.emplace(setting.first, absl::StrReplaceAll(setting.second, {{"\"", ""}}));
  }
  absl::Status status;
  const auto setting = [&](const std::string& name) {
    std::string value = Variable(name, settings[name]);
    if (value.empty()) status.Update(absl::NotFoundError(absl::StrCat(path, " has no ", name)));
    return value;
  };
  Installation found = {
      .bin_dir = setting("PCP_BIN_DIR"),
      .binadm_dir = setting("PCP_BINADM_DIR"),
      .lib_dir = setting("PCP_LIB_DIR"),
      .log_dir = setting("PCP_LOG_DIR"),
      .pmdas_dir = setting("PCP_PMDAS_DIR"),
      .pmcd_conf = setting("PCP_PMCDCONF_PATH"),
      .pmcd_socket = Variable("PMCD_SOCKET", setting("PCP_RUN_DIR") + "/pmcd.socket"),
      .pmns = Variable("PMNS_DEFAULT", setting("PCP_VAR_DIR") + "/pmns/root")};
  if (!status.ok()) return status;
  return found;
}

absl::StatusOr<std::string> Installation::EditNames(const std::string& text,
                                                    const pcp::Names& names) const {
  const absl::StatusOr<pcp::Names> before = ListNames(*this, pmns);
  if (!before.ok()) return before.status();
  const pcp::Names others = OthersNames(*before);
  if (absl::Status status = CheckForClashes(names, others); !status.ok()) return status;
  pcp::Names wanted = others;
  wanted.insert(names.begin(), names.end());
  if (wanted == *before) return text;
  if (others.empty()) return pcp::PmnsText(names);

  // The tools work on copies, so that pmcd never reads half a change.
  const std::string rest = pmns + ".gpukit-rest";
  const std::string ours = pmns + ".gpukit-ours";
  const std::string merged = pmns + ".gpukit-merged";
  const absl::Cleanup tidy = [&] {
    for (const std::string& file : {rest, ours, merged}) installing::Remove(file).IgnoreError();
  };
  std::set<std::string> subtrees;
  for (const auto& [name, pmid] : *before) {
    if (!others.contains(name)) subtrees.insert(OwnSubtree(name, others));
  }
  absl::Status status = installing::ReplaceFile(rest, text);
  if (status.ok() && !subtrees.empty()) {
    std::vector<std::string> command = {binadm_dir + "/pmnsdel", "-n", rest};
    command.insert(command.end(), subtrees.begin(), subtrees.end());
    status = RunTool(command).status();
  }
  if (!status.ok()) return status;
  if (!names.empty()) {
    status = installing::ReplaceFile(ours, pcp::PmnsText(names));
    if (status.ok())
      status = RunTool({binadm_dir + "/pmnsmerge", "-f", rest, ours, merged}).status();
    if (!status.ok()) return status;
  }

  const std::string& result = names.empty() ? rest : merged;
  const absl::StatusOr<pcp::Names> after = ListNames(*this, result);
  if (!after.ok()) return after.status();
  if (*after != wanted) {
    return absl::FailedPreconditionError(
        absl::StrCat("the agent's names do not fit beside the others in ", pmns));
  }
  return installing::Read(result);
}

// From pmcd itself, since a pid file may be left over and name some other process.
std::optional<int64_t> Installation::PmcdPid() const {
  const std::string answer =
      RunTool({bin_dir + "/pmprobe", "-h", "unix:" + pmcd_socket, "-v", "pmcd.pid"}).value_or("");
  return PidInProbe(answer);
}

bool Installation::AgentAnswers() const {
  const std::string answer = RunTool({bin_dir + "/pminfo", "-h", "unix:" + pmcd_socket, "-d",
                                      absl::StrCat(pcp::kRoot, ".hinv.ngpu")})
                                 .value_or("");
  return answer.find("Data Type") != std::string::npos;
}

}  // namespace gpukit::pmda
