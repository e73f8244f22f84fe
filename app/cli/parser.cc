#include "app/cli/parser.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <span>
#include <string_view>

#include "CLI/CLI.hpp"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "app/cli/exit_status.h"
#include "app/cli/help.h"
#include "platform/console.h"
#include "platform/size.h"
#include "platform/text.h"
#include "platform/time_text.h"

namespace gpukit {
namespace {

std::string_view WithoutDashes(std::string_view word) {
  return word.substr(std::min(word.find_first_not_of('-'), word.size()));
}

// A suggestion to append to a message, if one of the names is near enough.
std::optional<std::string> Guess(std::string_view typed, const std::vector<std::string>& names) {
  const std::string_view nearest = NearestName(typed, names);
  if (!Resembles(WithoutDashes(typed), WithoutDashes(nearest))) return std::nullopt;
  return absl::StrCat("; did you mean '", nearest, "'?");
}

// Puts one typed value into a flag's target, or says what is wrong with it.
struct Store {
  const Flag& flag;
  const std::string& text;

  std::string operator()(bool* target) const {
    return absl::SimpleAtob(text, target) ? "" : "is neither true nor false";
  }

  std::string operator()(int64_t* target) const {
    if (absl::SimpleAtoi(text, target) && *target >= flag.min && *target <= flag.max) return "";
    return absl::StrCat("is not a whole number from ", flag.min,
                        flag.max == INT64_MAX ? " up" : absl::StrCat(" to ", flag.max));
  }

  std::string operator()(std::chrono::nanoseconds* target) const {
    const std::optional<std::chrono::nanoseconds> duration = ParseDuration(text);
    if (!duration) return "is not a duration such as 200ms, 2s or 1m";
    if (duration->count() < 0 || *duration > std::chrono::days(flag.max_days)) {
      return flag.max_days == 1 ? "is not between 0 and 24h"
                                : absl::StrCat("is not between 0 and ", flag.max_days, "d");
    }
    *target = *duration;
    return "";
  }

  std::string operator()(std::string* target) const {
    if (text.empty()) return absl::StrCat("is empty; give a ", flag.value_name);
    *target = flag.choices.empty() ? text : absl::AsciiStrToLower(text);
    if (flag.choices.empty() || std::ranges::count(flag.choices, *target) > 0) return "";
    return absl::StrCat("is not one of ", absl::StrJoin(flag.choices, ", "),
                        Guess(text, flag.choices).value_or(""));
  }

  std::string operator()(std::vector<std::string>* target) const {
    const std::vector<std::string> items =
        absl::StrSplit(text, flag.keeps_commas ? '\0' : ',', absl::SkipWhitespace());
    target->insert(target->end(), items.begin(), items.end());
    return items.empty() ? absl::StrCat("is empty; give a ", flag.value_name) : "";
  }

  std::string operator()(std::optional<std::string>* target) const {
    *target = text;
    return "";
  }

  std::string operator()(std::optional<uint64_t>* target) const {
    *target = ParseSize(text);
    return target->has_value() ? "" : "is not a size such as 512MiB or 8GiB";
  }
};

// One command on the path from the root to the chosen one, with what CLI11 found for it.
struct Level {
  const Command* command;
  CLI::App* app;
  std::string path;
};

std::string SeeHelp(const Level& level) { return absl::StrCat("; see '", level.path, " --help'"); }

void Declare(const Command& command, CLI::App& app) {
  app.allow_extras();
  app.allow_windows_style_options(false);
  app.require_subcommand(0, 1);
  app.set_help_flag();
  app.add_flag("-h,--help");
  for (const Flag& flag : command.flags) {
    if (flag.takes_the_rest()) continue;
    if (flag.value_is_optional()) {
      app.add_flag(flag.name + "{}");  // The bare flag gives an empty value.
    } else if (std::holds_alternative<bool*>(flag.target)) {
      app.add_flag(flag.name);
    } else {
      CLI::Option* option = app.add_option(flag.name)->type_name(flag.value_name);
      if (flag.name.starts_with('-')) option->take_all();
    }
  }
  for (const Command& subcommand : command.subcommands) {
    Declare(subcommand, *app.add_subcommand(subcommand.name));
  }
}

std::vector<Level> ChosenLevels(const Command& root, CLI::App& app) {
  std::vector<Level> levels = {{&root, &app, root.name}};
  while (!levels.back().app->get_subcommands().empty()) {
    const Level& parent = levels.back();
    CLI::App* child = parent.app->get_subcommands().front();
    const Command& command =
        *std::ranges::find(parent.command->subcommands, child->get_name(), &Command::name);
    levels.push_back({&command, child, parent.path + " " + command.name});
  }
  return levels;
}

absl::Status Unexpected(const Level& level, std::string_view word) {
  const std::vector<Flag>& flags = level.command->flags;
  std::string text = absl::StrCat("unexpected argument '", word, "'");
  for (const Flag& flag : flags) {
    if (!flag.value_is_optional()) continue;
    if (std::ranges::count(level.app->get_option(flag.name)->results(), "") == 0) continue;
    absl::StrAppend(&text, "; ", flag.name, " takes a value only as ", flag.name, "=",
                    flag.value_name);
  }
  text += std::ranges::any_of(flags, &Flag::takes_the_rest)
              ? "; usage: " + Synopsis(*level.command, level.path)
              : SeeHelp(level);
  return absl::InvalidArgumentError(text);
}

absl::Status RejectLeftovers(const Level& level) {
  const std::vector<std::string> leftovers = level.app->remaining();
  if (leftovers.empty()) return absl::OkStatus();
  const bool is_flag = leftovers.front().starts_with('-');
  const std::string typed = leftovers.front().substr(0, leftovers.front().find('='));

  std::vector<std::string> names;
  if (is_flag) {
    names.emplace_back("--help");
    for (const Flag& flag : level.command->flags) {
      if (flag.name.starts_with('-')) names.push_back(flag.name);
    }
  } else {
    for (const Command& subcommand : level.command->subcommands) names.push_back(subcommand.name);
  }
  if (names.empty() || std::ranges::count(names, typed) > 0) return Unexpected(level, typed);
  const std::string unknown =
      absl::StrCat("unknown ", is_flag ? "flag" : "command", " '", typed, "'");
  const std::string_view word = WithoutDashes(typed);
  for (const Flag& flag : level.command->flags) {
    const bool is_choice = std::ranges::count(flag.choices, word) > 0;
    if (!is_choice && flag.name != absl::StrCat("--", word)) continue;
    return absl::InvalidArgumentError(absl::StrCat(unknown, "; did you mean '", flag.name,
                                                   is_choice ? absl::StrCat(" ", word) : "", "'?"));
  }
  // "-v" is nearer to "--verbose" once it has both dashes.
  const std::string probe = is_flag ? absl::StrCat("--", word) : typed;
  return absl::InvalidArgumentError(unknown + Guess(probe, names).value_or(SeeHelp(level)));
}

// Gives the words after "--" to the command's positional arguments. CLI11 does not see them: it
// would read "[a,b]" as a list, and take a program's flags for the parent command's.
absl::Status StoreTail(const Level& level, std::span<const std::string> tail) {
  for (const Flag& flag : level.command->flags) {
    if (flag.takes_the_rest()) {
      std::get<std::vector<std::string>*>(flag.target)->assign(tail.begin(), tail.end());
      if (!tail.empty()) return absl::OkStatus();
      return absl::InvalidArgumentError(absl::StrCat(
          "missing ", flag.value_name, "; usage: ", Synopsis(*level.command, level.path)));
    }
    if (tail.empty() || flag.name.starts_with('-') || level.app->count(flag.name) > 0) continue;
    level.app->get_option(flag.name)->add_result(tail.front());
    tail = tail.subspan(1);
  }
  return tail.empty() ? absl::OkStatus() : Unexpected(level, tail.front());
}

absl::Status StoreFlags(const Level& level, const Level& last) {
  for (const Flag& flag : level.command->flags) {
    if (flag.takes_the_rest()) continue;
    const std::vector<std::string>& values = level.app->get_option(flag.name)->results();
    if (values.empty() && !flag.name.starts_with('-')) {
      return absl::InvalidArgumentError(absl::StrCat("missing ", flag.value_name, SeeHelp(level)));
    }
    if (!values.empty() &&
        std::ranges::count(last.command->flags, flag.target, &Flag::target) == 0) {
      const bool has_own = std::ranges::count(last.command->flags, flag.name, &Flag::name) > 0;
      return absl::InvalidArgumentError(absl::StrCat(
          flag.name, has_own ? " must come after '" : " is not a flag of '", last.path, "'"));
    }
    for (const std::string& text : values) {
      const std::string problem = std::visit(Store{flag, text}, flag.target);
      if (problem.empty()) continue;
      return absl::InvalidArgumentError(absl::StrCat(flag.name, ": '", text, "' ", problem));
    }
  }
  return absl::OkStatus();
}

absl::Status Run(const std::vector<Level>& levels, std::span<const std::string> tail) {
  const Level& last = levels.back();
  for (const Level& level : levels) {
    if (level.app->count("--help") > 0) return WriteOutput(HelpText(*last.command, last.path));
  }
  if (last.command->unavailable) return last.command->run();
  absl::Status status;  // Keeps the first error.
  for (const Level& level : levels) status.Update(RejectLeftovers(level));
  status.Update(StoreTail(last, tail));
  for (const Level& level : levels) status.Update(StoreFlags(level, last));
  return status.ok() ? last.command->run() : status;
}

}  // namespace

absl::Status ParseAndRun(const Command& root, const std::vector<std::string>& arguments) {
  const auto dashes = std::ranges::find(arguments, "--");
  absl::Status status;
  for (const std::string_view word : std::span(arguments.begin(), dashes)) {
    // CLI11 would take the word after "--root=" as the value.
    if (!word.starts_with("--") || word.find('=') != word.size() - 1) continue;
    status.Update(absl::InvalidArgumentError(
        absl::StrCat(word.substr(0, word.size() - 1), ": '' is empty; give a value")));
  }
  CLI::App app;
  Declare(root, app);
  try {
    app.parse(std::vector(std::reverse_iterator(dashes), arguments.rend()));
  } catch (const CLI::ParseError& error) {
    status.Update(absl::InvalidArgumentError(error.what()));
  }
  const std::vector<Level> levels = ChosenLevels(root, app);
  if (status.ok()) status = Run(levels, {dashes + (dashes != arguments.end()), arguments.end()});
  const int chosen = levels.back().command->failure_status;
  return status.ok() || chosen == 0 || absl::IsAborted(status) ? status
                                                               : ExitWith(chosen, status.message());
}

}  // namespace gpukit
