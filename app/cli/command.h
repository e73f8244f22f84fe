// Commands and flags as data. The parser, --help, the man page and the completions all derive
// from these descriptions.

#ifndef GPUKIT_APP_CLI_COMMAND_H_
#define GPUKIT_APP_CLI_COMMAND_H_

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/status.h"

namespace gpukit {

struct Flag {
  // What it points to must outlive the command, and holds the default. A bool takes no value, a
  // duration is "200ms", "2s", "1m", "7d" or plain seconds, and a list is repeatable and split at
  // commas. An optional string is "--sim[=PROFILE]", and empty for the bare flag. An optional
  // integer is a size such as "8GiB". A positional list is everything after "--", word for word.
  using Target = std::variant<bool*, int64_t*, std::chrono::nanoseconds*, std::string*,
                              std::vector<std::string>*, std::optional<std::string>*,
                              std::optional<uint64_t>*>;

  std::string name;        // "--format"; without dashes, a required positional argument.
  std::string value_name;  // Completions offer paths for "FILE" and "DIR".
  std::string help;        // Names the default, if there is one.
  Target target;
  std::vector<std::string> choices;  // Completions offer them; a string must be one of them.
  int64_t min = 0;                   // For an integer.
  int64_t max = INT64_MAX;
  bool keeps_commas = false;  // For a list.
  int max_days = 1;           // For a duration.

  bool takes_the_rest() const {
    return !name.starts_with('-') && std::holds_alternative<std::vector<std::string>*>(target);
  }
  bool value_is_optional() const {
    return std::holds_alternative<std::optional<std::string>*>(target);
  }
};

struct Example {
  std::string command;
  std::string explanation;
};

struct Command {
  std::string name;
  std::string summary;
  std::string description;  // Further paragraphs, if any.
  std::vector<Flag> flags;
  std::vector<Example> examples;
  std::vector<Command> subcommands;
  // The message of an error is shown as it is. InvalidArgument is wrong usage and exits with 2,
  // any other error with 1; ExitWith chooses another status.
  std::function<absl::Status()> run;
  int failure_status = 0;    // If not 0, that of every error for which ExitWith has chosen none.
  bool unavailable = false;  // If set, arguments are ignored and `run` only says why.
};

}  // namespace gpukit

#endif  // GPUKIT_APP_CLI_COMMAND_H_
