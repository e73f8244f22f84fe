#include "guest/container/command_line.h"

#include <algorithm>
#include <span>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace gpukit::container {
namespace {

constexpr std::string_view kOwnWithValue[] = {"--broker", "--cdi", "--pinned-memory", "--pods",
                                              "--sim-driver"};
constexpr std::string_view kGlobalsWithValue[] = {
    "--cgroup-manager", "--criu", "--log", "--log-format", "--log-level", "--root", "--rootless"};

// Of the verbs that are parsed. All their other flags take a value.
constexpr std::string_view kSwitches[] = {"--detach",
                                          "--help",
                                          "--ignore-paused",
                                          "--keep",
                                          "--no-new-keyring",
                                          "--no-new-privs",
                                          "--no-pivot",
                                          "--no-subreaper",
                                          "--tty",
                                          "-d",
                                          "-h",
                                          "-t"};

bool Among(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::count(names, name) != 0;
}

// It names a folder.
bool IsId(std::string_view id) {
  return !id.empty() && id != "." && id != ".." && std::ranges::all_of(id, [](char c) {
    return absl::ascii_isalnum(static_cast<unsigned char>(c)) || c == '_' || c == '+' || c == '-' ||
           c == '.';
  });
}

RuntimeCall::Flags TakeFlags(std::span<const std::string>& words, const auto& has_value) {
  RuntimeCall::Flags flags;
  while (!words.empty() && words.front().starts_with('-') && words.front() != "--") {
    const std::string& word = words.front();
    words = words.subspan(1);
    const size_t equals = word.find('=');
    RuntimeCall::Flag& flag = flags.emplace_back(RuntimeCall::Flag{word.substr(0, equals)});
    if (equals != std::string::npos) {
      flag.value = word.substr(equals + 1);
    } else if (has_value(word) && !words.empty()) {
      flag.value = words.front();
      words = words.subspan(1);
    }
  }
  if (!words.empty() && words.front() == "--") words = words.subspan(1);
  return flags;
}

}  // namespace

std::optional<std::string> RuntimeCall::Find(const Flags& flags, std::string_view name,
                                             std::string_view short_name) {
  std::optional<std::string> found;
  for (const Flag& flag : flags) {
    if (flag.name == name || flag.name == short_name) found = flag.value.value_or("");
  }
  return found;
}

void RuntimeCall::Replace(Flags& flags, std::string_view name, std::string_view short_name,
                          std::string value) {
  std::erase_if(flags,
                [&](const Flag& flag) { return flag.name == name || flag.name == short_name; });
  flags.push_back({std::string(name), std::move(value)});
}

std::vector<std::string> RuntimeCall::Words() const {
  std::vector<std::string> words;
  const auto add = [&](const Flags& some) {
    for (const auto& [name, value] : some) {
      const bool joins = value && name.starts_with("--");
      words.push_back(joins ? absl::StrCat(name, "=", *value) : name);
      if (value && !joins) words.push_back(*value);
    }
  };
  add(globals);
  if (!verb.empty()) words.push_back(verb);
  add(flags);
  if (!id.empty()) words.push_back(id);
  words.insert(words.end(), rest.begin(), rest.end());
  return words;
}

absl::StatusOr<RuntimeCall> ParseRuntimeCall(const std::vector<std::string>& words) {
  RuntimeCall call;
  std::span<const std::string> left = words;
  for (RuntimeCall::Flag& flag : TakeFlags(left, [](std::string_view name) {
         return Among(kOwnWithValue, name) || Among(kGlobalsWithValue, name);
       })) {
    const bool own = Among(kOwnWithValue, flag.name) || flag.name == "--sim";
    (own ? call.own : call.globals).push_back(std::move(flag));
  }
  if (left.empty()) return call;
  call.verb = left.front();
  left = left.subspan(1);

  // A verb that is not known here might start a process that nothing binds.
  constexpr std::string_view kPassed[] = {"delete", "events", "features", "h",     "help",
                                          "kill",   "list",   "pause",    "ps",    "resume",
                                          "spec",   "start",  "state",    "update"};
  constexpr std::string_view kParsed[] = {"create", "exec", "run"};
  if (Among(kParsed, call.verb)) {
    call.flags = TakeFlags(left, [](std::string_view name) { return !Among(kSwitches, name); });
    if (RuntimeCall::Find(call.flags, "--help", "-h")) return call;
    if (left.empty() || !IsId(left.front())) {
      return absl::InvalidArgumentError(call.verb + " needs a container's id, after its flags");
    }
    call.id = left.front();
    left = left.subspan(1);
    if (call.verb != "exec" && !left.empty()) {
      return absl::InvalidArgumentError("the flags of " + call.verb +
                                        " go before the container's id");
    }
  } else if (!Among(kPassed, call.verb)) {
    return absl::InvalidArgumentError("'" + call.verb +
                                      "' does not work on a container with a GPU");
  }
  call.rest.assign(left.begin(), left.end());
  return call;
}

}  // namespace gpukit::container
