#include "app/tenant/command.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_replace.h"
#include "app/tenant/control.h"
#include "broker/config/config_edit.h"
#include "exporters/cli/table.h"
#include "exporters/json/writer.h"
#include "platform/console.h"

namespace gpukit {
namespace {

struct SettingFlag {
  const char* flag;
  const char* value_name;
  const char* field;
  const char* help;
};

constexpr SettingFlag kSettings[] = {
    {"--socket", "PATH", "socket.path",
     "Its socket (add's default: NAME.sock beside the control socket)"},
    {"--owner", "USER", "socket.owner", "The socket's owner"},
    {"--group", "GROUP", "socket.group", "The socket's group"},
    {"--mode", "OCTAL", "socket.mode", "The socket's permissions, such as 0660"},
    {"--vm-socket", "PATH", "vm_socket.path", "A VM's socket, such as v.sock_9999"},
    {"--cid", "N", "cid", "The CIDs of its VMs; repeatable"},
    {"--gpu", "ID", "gpu", "All of its GPUs, by index, PCI address or UUID; repeatable"},
    {"--memory", "SIZE", "memory", "Video memory on each GPU"},
    {"--guaranteed-memory", "SIZE", "guaranteed_memory", "Of that, what no other tenant can take"},
    {"--pinned-memory", "SIZE", "pinned_memory", "System memory that the driver holds for it"},
    {"--fabric-memory", "SIZE", "fabric_memory", "Addresses on the NVLink fabric"},
    {"--share", "N", "share", "Its weight in the division of GPU time, from 1 to 1000"},
    {"--compute-limit", "PERCENT", "compute_limit", "The most of each GPU's time, such as 40%"},
    {"--frame-size", "SIZE", "frame_size", "One call with its buffers"},
    {"--objects", "N", "objects", "Driver objects"},
    {"--descriptors", "N", "descriptors", "Open device files"},
    {"--calls-in-flight", "N", "calls_in_flight", "Calls in the driver at once"},
    {"--guests", "N", "guests", "Jobs at once"},
};

struct TenantOptions {
  std::string control = "/run/gpukit/control.sock";
  std::string name;
  std::string format = "table";
  int64_t job = 0;
  std::array<std::string, std::size(kSettings)> value;
  std::array<std::vector<std::string>, std::size(kSettings)> values;
  std::vector<std::string> unset;
};

bool Repeats(const SettingFlag& setting) {
  return std::string_view(setting.field) == "gpu" || std::string_view(setting.field) == "cid";
}

// To the broker, a relative path would start at the folder of its file.
std::string Absolute(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::absolute(path, ignored).lexically_normal();
}

std::vector<broker::Setting> Settings(const TenantOptions& options) {
  std::vector<broker::Setting> settings;
  for (const std::string& name : options.unset) {
    const auto* const flag = std::ranges::find(kSettings, "--" + name, &SettingFlag::flag);
    const bool of_socket = name == "owner" || name == "group" || name == "mode";
    settings.push_back({of_socket ? flag->field : absl::StrReplaceAll(name, {{"-", "_"}})});
  }
  for (size_t i = 0; i < std::size(kSettings); ++i) {
    const std::string field = kSettings[i].field;
    const std::string& value = options.value[i];
    if (!options.values[i].empty()) settings.push_back({field, options.values[i]});
    if (!value.empty())
      settings.push_back({field, {field.ends_with(".path") ? Absolute(value) : value}});
  }
  return settings;
}

absl::Status List(const TenantOptions& options) {
  absl::StatusOr<broker::Report> report = BrokerControl(options.control).Report();
  if (!report.ok()) return report.status();
  const Snapshot snapshot = {.tenants = std::move(report->tenants), .broker = report->broker};
  return WriteOutput(options.format == "json" ? TenantsToJson(snapshot) : TenantsToTable(snapshot));
}

absl::Status Add(const TenantOptions& options) {
  std::vector<broker::Setting> settings = Settings(options);
  if (std::ranges::none_of(settings, [](const broker::Setting& setting) {
        return setting.field == "cid" || setting.field.ends_with(".path");
      })) {
    const std::string folder = options.control.substr(0, options.control.rfind('/') + 1);
    settings.insert(settings.begin(), {"socket.path", {Absolute(folder + options.name + ".sock")}});
  }
  return BrokerControl(options.control)
      .Change(options.name, [&](const auto& path, const auto& text) {
        return broker::AddTenant(path, text, options.name, settings);
      });
}

absl::Status Set(const TenantOptions& options) {
  const std::vector<broker::Setting> settings = Settings(options);
  if (settings.empty()) return absl::InvalidArgumentError("set needs a setting, such as --memory");
  return BrokerControl(options.control)
      .Change(options.name, [&](const auto& path, const auto& text) {
        return broker::SetTenant(path, text, options.name, settings);
      });
}

absl::Status Remove(const TenantOptions& options) {
  return BrokerControl(options.control)
      .Change(options.name, [&](const auto& path, const auto& text) {
        return broker::RemoveTenant(path, text, options.name);
      });
}

absl::Status Evict(const TenantOptions& options) {
  return BrokerControl(options.control).Evict(options.name, static_cast<uint32_t>(options.job));
}

absl::Status SetPaused(const TenantOptions& options, bool paused) {
  const BrokerControl control(options.control);
  broker::Setting setting = {"paused"};
  if (paused) setting.values = {"true"};
  const absl::Status status = control.Change(options.name, [&](const auto& path, const auto& text) {
    return broker::SetTenant(path, text, options.name, {&setting, 1});
  });
  return status.ok() ? control.AwaitPaused(options.name, paused) : status;
}

absl::Status Reload(const TenantOptions& options) {
  return BrokerControl(options.control).Reload();
}

}  // namespace

void AddTenantCommand(std::vector<Command>& commands) {
  const auto options = std::make_shared<TenantOptions>();
  const Flag control = {"--control-socket", "PATH",
                        "The broker's control socket (default: /run/gpukit/control.sock)",
                        &options->control};
  const Flag name = {"name", "NAME", "The tenant", &options->name};
  std::vector<Flag> adding = {control, name};
  for (size_t i = 0; i < std::size(kSettings); ++i) {
    const SettingFlag& setting = kSettings[i];
    adding.push_back({setting.flag, setting.value_name, setting.help,
                      Repeats(setting) ? Flag::Target(&options->values[i]) : &options->value[i]});
  }
  std::vector<Flag> setting = adding;
  setting.push_back({"--unset", "SETTING",
                     "Go back to its default, as in --unset memory; repeatable", &options->unset});
  const auto running = [&](absl::Status (*run)(const TenantOptions&)) {
    return [options, run] { return run(*options); };
  };
  commands.push_back(
      {.name = "tenant",
       .summary = "List, add, change, pause, remove and evict the tenants of a running broker",
       .description =
           "add, set, remove, pause and resume also change the broker's configuration file, whose "
           "comments "
           "they keep, so you must be allowed to write it. A wrong command changes nothing.",
       .subcommands =
           {{.name = "list",
             .summary = "Show the tenants, their jobs, and what each process holds",
             .flags = {control,
                       {"--format",
                        "FORMAT",
                        "table (the default) or json",
                        &options->format,
                        {"table", "json"}}},
             .run = running(List)},
            {.name = "add",
             .summary = "Add a tenant",
             .flags = adding,
             .examples = {{"gpukit tenant add alice --owner alice --gpu 0 --memory 8GiB",
                           "With the socket /run/gpukit/alice.sock"}},
             .run = running(Add)},
            {.name = "set",
             .summary = "Change a tenant; its jobs go on, unless a GPU is taken from it",
             .flags = setting,
             .examples = {{"gpukit tenant set alice --memory 16GiB",
                           "Binds its later allocations"}},
             .run = running(Set)},
            {.name = "remove",
             .summary = "Remove a tenant, and end its jobs",
             .flags = {control, name},
             .run = running(Remove)},
            {.name = "evict",
             .summary = "End a tenant's jobs, and wait until their memory is free",
             .flags = {control,
                       name,
                       {"--job",
                        "ID",
                        "Only this job, as `list` numbers it",
                        &options->job,
                        {},
                        1,
                        INT32_MAX}},
             .run = running(Evict)},
            {.name = "pause",
             .summary = "Stop a tenant's work on its GPUs; its jobs and their memory stay",
             .flags = {control, name},
             .run = [options] { return SetPaused(*options, true); }},
            {.name = "resume",
             .summary = "Let a paused tenant's work go on",
             .flags = {control, name},
             .run = [options] { return SetPaused(*options, false); }},
            {.name = "reload",
             .summary = "Read the configuration file anew, as SIGHUP does, and say if it is wrong",
             .flags = {control},
             .run = running(Reload)}},
       .run = [] {
         return absl::InvalidArgumentError(
             "tenant needs list, add, set, remove, evict, pause, resume or reload");
       }});
}

}  // namespace gpukit
