// Prometheus's text format, version 0.0.4.

#ifndef GPUKIT_EXPORTERS_PROMETHEUS_EXPOSITION_H_
#define GPUKIT_EXPORTERS_PROMETHEUS_EXPOSITION_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"

namespace gpukit {

inline constexpr std::string_view kPrometheusContentType =
    "text/plain; version=0.0.4; charset=utf-8";

class Labels {
 public:
  // These labels and one more. `value` is any bytes; an empty one is no label, as in Prometheus.
  Labels With(std::string_view name, std::string_view value) const;

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

// Takes samples in any order, and writes each family in one piece, as the format demands.
class Exposition {
 public:
  enum class Type : uint8_t { kGauge, kCounter };

  // `help` is one plain line. A second sample of a series is dropped, since it would fail the whole
  // scrape.
  void Add(Type type, std::string_view name, std::string_view help, const Labels& labels,
           double value, int decimals = 6);

  // A name that ends in "_total" is a counter, any other a gauge.
  void Add(std::string_view name, std::string_view help, const Labels& labels, double value,
           int decimals = 6) {
    Add(name.ends_with("_total") ? Type::kCounter : Type::kGauge, name, help, labels, value,
        decimals);
  }

  std::string Text() const;

 private:
  std::vector<std::string> families_;
  absl::flat_hash_map<std::string, size_t> by_name_;
  absl::flat_hash_set<size_t> series_;  // The hash of each series added so far.
};

}  // namespace gpukit

#endif  // GPUKIT_EXPORTERS_PROMETHEUS_EXPOSITION_H_
