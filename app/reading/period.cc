#include "app/reading/period.h"

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "exporters/common/format.h"
#include "platform/time_text.h"

namespace gpukit {
namespace {

// `ends` is unset for a pipe. A time of day is the first after `not_before_ms`.
absl::Status Resolve(std::string_view flag, std::string_view text,
                     const std::optional<recording::Period>& ends, int64_t not_before_ms,
                     int64_t& unix_ms) {
  if (text.empty()) return absl::OkStatus();
  const auto wrong = [&](std::string_view why) {
    return absl::InvalidArgumentError(absl::StrCat(flag, ": '", text, "' ", why));
  };
  const std::optional<Moment> moment = ParseMoment(text);
  if (!moment) {
    return wrong(
        "is not a moment such as 2027-01-03T14:30Z, '2027-01-03 14:30', 14:30, +10m or -1h");
  }
  if (!ends && moment->kind != Moment::Kind::kAbsolute) {
    return wrong("needs a regular file; for a pipe, give a date and a time");
  }
  const recording::Period known = ends.value_or(recording::Period());
  const bool later = moment->kind == Moment::Kind::kTimeOfDay && not_before_ms > known.from_ms;
  unix_ms = moment->Resolve(later ? not_before_ms : known.from_ms, known.to_ms);
  return absl::OkStatus();
}

}  // namespace

absl::Status SelectPeriod(std::string_view from, std::string_view to, recording::Reader& reader) {
  if (from.empty() && to.empty()) return absl::OkStatus();
  std::optional<recording::Period> ends;
  if (reader.Size()) {
    const absl::StatusOr<recording::Period> found = reader.Ends();
    if (!found.ok()) return found.status();
    ends = *found;
  }
  recording::Period period;
  absl::Status status = Resolve("--from", from, ends, INT64_MIN, period.from_ms);
  status.Update(Resolve("--to", to, ends, period.from_ms, period.to_ms));
  if (!status.ok()) return status;
  if (period.from_ms > period.to_ms) {
    return absl::InvalidArgumentError(absl::StrCat(
        "--from is ", FormatTime(period.from_ms), ", later than --to, ", FormatTime(period.to_ms)));
  }
  if (status = reader.Select(period); !status.ok() || !ends) return status;
  if (status = reader.Find(0).status(); !absl::IsOutOfRange(status)) return status;
  const int64_t asked_ms = from.empty() ? period.to_ms : period.from_ms;
  return absl::NotFoundError(absl::StrCat(reader.path(), " holds no snapshot of that time (",
                                          from.empty() ? "to " : "from ", FormatTime(asked_ms),
                                          "); it goes from ", FormatTime(ends->from_ms), " to ",
                                          FormatTime(ends->to_ms)));
}

}  // namespace gpukit
