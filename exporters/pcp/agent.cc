#include "exporters/pcp/agent.h"

#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "exporters/pcp/abi.h"
#include "exporters/pcp/instances.h"
#include "exporters/pcp/metrics.h"
#include "policy/snapshot.h"

namespace gpukit::pcp {
namespace {

using Clock = std::chrono::steady_clock;

struct Calls {
  abi::pmdaDaemon* daemon;
  abi::pmdaOpenLog* open_log;
  abi::pmdaSetFetchCallBack* set_fetch_callback;
  abi::pmdaSetLabelCallBack* set_label_callback;
  abi::pmdaInit* init;
  abi::pmdaConnect* connect;
  abi::pmdaMain* main;
  abi::pmdaFetch* fetch;
  abi::pmdaInstance* instance;
  abi::pmdaLabel* label;
  abi::pmdaAddLabels* add_labels;
};

absl::Status FindCalls(const DynamicLibrary& library, Calls& calls) {
  absl::Status status;
  const auto find = [&](const char* symbol, auto*& function) {
    if (library.Find(symbol, function)) return;
    status.Update(absl::NotFoundError(
        absl::StrCat("libpcp_pmda has no ", symbol, "; the agent needs PCP 4 or later")));
  };
  find("pmdaDaemon", calls.daemon);
  find("pmdaOpenLog", calls.open_log);
  find("pmdaSetFetchCallBack", calls.set_fetch_callback);
  find("pmdaSetLabelCallBack", calls.set_label_callback);
  find("pmdaInit", calls.init);
  find("pmdaConnect", calls.connect);
  find("pmdaMain", calls.main);
  find("pmdaFetch", calls.fetch);
  find("pmdaInstance", calls.instance);
  find("pmdaLabel", calls.label);
  find("pmdaAddLabels", calls.add_labels);
  return status;
}

// False if `type` cannot hold the number.
bool StoreNumber(double number, int type, abi::pmAtomValue& atom) {
  if (type == abi::kPmTypeDouble) {
    atom.d = number;
    return std::isfinite(number);
  }
  const double whole = std::round(number);
  if (!(whole >= 0 && whole < (type == abi::kPmTypeU32 ? 0x1p32 : 0x1p64))) return false;
  if (type == abi::kPmTypeU32) {
    atom.ul = static_cast<uint32_t>(whole);
  } else {
    atom.ull = static_cast<uint64_t>(whole);
  }
  return true;
}

Indom IndomOf(unsigned id) {
  const unsigned serial = id & abi::kBelowDomain;
  return serial > UINT8_MAX ? Indom::kNone : static_cast<Indom>(serial);
}

// The tables that the library reads, and the snapshot behind them.
struct Agent {
  Calls calls{};
  AgentOptions options;
  abi::pmdaInterface dispatch{};
  std::vector<abi::pmdaMetric> metrics;
  std::vector<abi::pmdaIndom> indoms;
  std::map<Indom, std::vector<abi::pmdaInstid>> instance_ids;

  std::shared_ptr<const Snapshot> snapshot;
  bool current = false;  // If not, the snapshot still names instances, but gives no values.
  std::optional<Clock::time_point> refreshed;
  std::map<Indom, Instances> instances;
  Answer answer;  // Keeps a string alive until the library has copied it.

  void Refresh(bool afresh = false) {
    std::shared_ptr<const Snapshot> latest = options.sample(afresh);
    refreshed = Clock::now();
    current = latest != nullptr;
    if (!current || latest == snapshot) return;
    snapshot = std::move(latest);
    instances[Indom::kNone] = ListInstances(Indom::kNone, *snapshot);
    for (abi::pmdaIndom& table : indoms) {
      const Indom indom = IndomOf(table.it_indom);
      instances[indom] = ListInstances(indom, *snapshot);
      std::vector<abi::pmdaInstid>& ids = instance_ids[indom];
      ids.clear();
      for (const auto& [number, instance] : instances[indom]) {
        ids.push_back({number, instance.name.c_str()});
      }
      table.it_numinst = static_cast<int>(ids.size());
      table.it_set = ids.data();
    }
  }

  // Clients ask for the names of what they have just fetched, which must still be there.
  void RefreshNames() {
    if (!refreshed || Clock::now() - *refreshed > std::chrono::seconds(1)) Refresh();
  }

  const Instance* Find(Indom indom, unsigned number) const {
    const auto list = instances.find(indom);
    if (list == instances.end()) return nullptr;
    const auto found = list->second.find(static_cast<int>(number));
    return found == list->second.end() ? nullptr : &found->second;
  }
};

// The library's callbacks take no context, and it has no call that frees what it holds of ours.
Agent& TheAgent() {
  static auto* const agent = new Agent;
  return *agent;
}

const AgentMetric* FindByPmid(unsigned pmid) {
  for (const AgentMetric& metric : AgentMetrics()) {
    if (abi::Pmid(metric.cluster, metric.item) == (pmid & abi::kBelowDomain)) return &metric;
  }
  return nullptr;
}

int Fetch(int count, unsigned* pmids, abi::pmResult** result, abi::pmdaExt* ext) {
  bool counters = false;
  bool only_of_gpus = true;
  for (const unsigned pmid : std::span(pmids, count)) {
    const AgentMetric* const metric = FindByPmid(pmid);
    counters |= metric != nullptr && metric->kind.semantics == abi::kPmSemCounter;
    only_of_gpus &= metric != nullptr && metric->indom == Indom::kGpu;
  }
  Agent& agent = TheAgent();
  // A client divides a counter's change by the time between its fetches.
  agent.Refresh(counters);
  // With no instance, the library would answer that there are no values.
  if (only_of_gpus && agent.current && !GpuCount(*agent.snapshot)) return abi::kPmErrAgain;
  return agent.calls.fetch(count, pmids, result, ext);
}

int FetchOne(abi::pmdaMetric* row, unsigned number, abi::pmAtomValue* atom) {
  Agent& agent = TheAgent();
  if (!agent.current) return abi::kPmErrAgain;
  const auto& metric = *static_cast<const AgentMetric*>(row->m_user);
  const Instance* instance = agent.Find(metric.indom, number);
  if (instance == nullptr) return abi::kPmdaFetchNovalues;
  agent.answer = metric.read(*instance);
  if (const auto* lack = std::get_if<Lack>(&agent.answer)) {
    return *lack == Lack::kNotYet ? abi::kPmErrAgain : abi::kPmdaFetchNovalues;
  }
  if (const auto* text = std::get_if<std::string>(&agent.answer)) {
    atom->cp = text->c_str();
    return abi::kPmdaFetchStatic;
  }
  const bool fits = StoreNumber(std::get<double>(agent.answer), metric.kind.type, *atom);
  return fits ? abi::kPmdaFetchStatic : abi::kPmdaFetchNovalues;
}

int NameInstances(unsigned indom, int number, char* name, abi::pmInResult** result,
                  abi::pmdaExt* ext) {
  TheAgent().RefreshNames();
  return TheAgent().calls.instance(indom, number, name, result, ext);
}

int Label(int id, int type, abi::pmLabelSet** labels, abi::pmdaExt* ext) {
  if ((type & abi::kPmLabelInstances) != 0) TheAgent().RefreshNames();
  return TheAgent().calls.label(id, type, labels, ext);
}

int LabelOne(unsigned indom, unsigned number, abi::pmLabelSet** labels) {
  const Instance* instance = TheAgent().Find(IndomOf(indom), number);
  if (instance == nullptr || instance->labels.empty()) return 0;
  return TheAgent().calls.add_labels(labels, "{%s}", instance->labels.c_str());
}

int Text(int id, int type, const char** text, abi::pmdaExt* /*ext*/) {
  if ((type & abi::kPmTextPmid) != 0) {
    const AgentMetric* const metric = FindByPmid(id);
    if (metric == nullptr) return abi::kPmErrText;
    *text = ((type & abi::kPmTextOneline) != 0 ? metric->summary : metric->help).c_str();
    return 0;
  }
  for (const IndomInfo& info : AllIndoms()) {
    if (info.indom != IndomOf(id)) continue;
    *text = info.help;
    return 0;
  }
  return abi::kPmErrText;
}

}  // namespace

absl::Status RunAgent(const DynamicLibrary& library, const AgentOptions& options) {
  Agent& agent = TheAgent();
  if (absl::Status status = FindCalls(library, agent.calls); !status.ok()) return status;
  agent.options = options;
  for (const IndomInfo& info : AllIndoms()) {
    agent.indoms.push_back({static_cast<unsigned>(info.indom)});
  }
  for (const AgentMetric& metric : AgentMetrics()) {
    const unsigned indom =
        metric.indom == Indom::kNone ? abi::kPmIndomNull : static_cast<unsigned>(metric.indom);
    agent.metrics.push_back({&metric,
                             {abi::Pmid(metric.cluster, metric.item), metric.kind.type, indom,
                              metric.kind.semantics, metric.kind.units}});
  }

  const Calls& calls = agent.calls;
  abi::pmdaInterface& dispatch = agent.dispatch;
  const auto failure = [&](std::string_view what) {
    return absl::UnavailableError(absl::StrCat(what, " (see pmerr ", dispatch.status, ")"));
  };
  const char* log_file = options.log_file.empty() ? nullptr : options.log_file.c_str();
  calls.daemon(&dispatch, abi::kPmdaInterface7, "gpukit", options.domain, log_file, nullptr);
  if (dispatch.status < 0) return failure("libpcp_pmda refused the agent");
  if (log_file != nullptr) calls.open_log(&dispatch);
  dispatch.fetch = Fetch;
  dispatch.instance = NameInstances;
  dispatch.text = Text;
  dispatch.label = Label;
  calls.set_fetch_callback(&dispatch, FetchOne);
  calls.set_label_callback(&dispatch, LabelOne);
  calls.init(&dispatch, agent.indoms.data(), static_cast<int>(agent.indoms.size()),
             agent.metrics.data(), static_cast<int>(agent.metrics.size()));
  if (dispatch.status < 0) return failure("libpcp_pmda refused the agent's metrics");
  calls.connect(&dispatch);
  // At the end of its input the library only leaves the version unknown.
  if (dispatch.status < 0 || dispatch.comm.pmapi_version == 0) {
    return absl::UnavailableError("no pmcd answers on standard input and output");
  }
  calls.main(&dispatch);
  return absl::OkStatus();
}

}  // namespace gpukit::pcp
