#include "policy/judge.h"

#include <optional>
#include <utility>
#include <variant>

#include "absl/strings/str_cat.h"

namespace gpukit {

Value Judge::Rule(const Reading& reading, const Bounds& bounds) {
  return Rule({reading.source, reading.metric, false, 0, reading.channel}, reading.value, bounds);
}

Value Judge::Rule(Source source, uint64_t client_id, const Client::Engine& engine) {
  return Rule({source, Metric::kUtilization, true, client_id, engine.name}, engine.busy_percent,
              Info(Metric::kUtilization).bounds);
}

Value Judge::Rule(Key key, const RawValue& raw, const Bounds& bounds) {
  const Source source = std::get<Source>(key);
  if (const auto* missing = std::get_if<Missing>(&raw)) return Value::Unavailable(missing->reason);

  std::optional<double> number;
  if (const auto* counter = std::get_if<Counter>(&raw)) {
    if (auto node = previous_.extract(key)) current_.insert(std::move(node));
    number = current_[std::move(key)].Update(*counter);
  } else {
    number = std::get<double>(raw);
  }
  if (!number) return Value::Seeded(source);
  if (const auto admitted = Admit(*number, bounds)) return Value::Fresh(*admitted, source);
  if (*number == 0) {
    return Value::Unavailable(absl::StrCat(Name(source), " reads 0, which means none"));
  }
  return Value::Unavailable(absl::StrCat(Name(source), " gave the implausible value ", *number));
}

void Judge::EndRound() {
  previous_ = std::move(current_);
  current_.clear();
}

}  // namespace gpukit
