#include "tests/monitor/vendor_library/scenario.h"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <string_view>
#include <thread>

namespace gpukit::fake {
namespace {

std::vector<std::string> Split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(separator, start), text.size());
    std::string part(text.substr(start, end - start));
    part.erase(part.find_last_not_of(" \r") + 1);
    parts.push_back(part.erase(0, part.find_first_not_of(' ')));
    start = end + 1;
  }
  return parts;
}

std::string ReadFile(const char* path) {
  std::FILE* file = std::fopen(path, "rb");
  Require(file != nullptr, "the scenario must be readable");
  std::string text;
  for (int byte = 0; (byte = std::fgetc(file)) != EOF;) text += static_cast<char>(byte);
  std::fclose(file);
  return text;
}

}  // namespace

void Require(bool holds, const char* rule) {
  if (holds) return;
  std::fprintf(stderr, "fake vendor library: %s\n", rule);
  std::abort();
}

Scenario::Scenario(const char* variable, const char* otherwise) {
  const char* path = std::getenv(variable);
  for (const std::string& line : Split(path != nullptr ? ReadFile(path) : otherwise, '\n')) {
    if (line.empty()) continue;
    const std::vector<std::string> sides = Split(line, '=');
    Require(sides.size() == 2, "a line of a scenario is KEY = VALUE");
    values_[sides[0]] = {Split(sides[1], '|')};
  }
  if (Has("log")) log_ = std::fopen(Text("log").c_str(), "ab");
}

std::string Scenario::Text(const std::string& key, const std::string& otherwise) {
  const auto found = values_.find(key);
  if (found == values_.end()) return otherwise;
  const std::lock_guard lock(mutex_);
  auto& [list, next] = found->second;
  return list[std::min(next++, list.size() - 1)];
}

double Scenario::Real(const std::string& key, double otherwise) {
  const std::string text = Text(key);
  return text.empty() ? otherwise : std::strtod(text.c_str(), nullptr);
}

uint64_t Scenario::Integer(const std::string& key, uint64_t otherwise) {
  const std::string text = Text(key);
  return text.empty() ? otherwise : std::strtoull(text.c_str(), nullptr, 0);
}

uint32_t Scenario::Count(const std::string& prefix) const {
  for (uint32_t count = 0;; ++count) {
    const std::string object = prefix + std::to_string(count) + ".";
    const auto found = values_.lower_bound(object);
    if (found == values_.end() || !found->first.starts_with(object)) return count;
  }
}

uint32_t Scenario::Enter(const std::string& object, const char* function) {
  if (log_ != nullptr) {
    const std::string line = object + " " + function + "\n";
    const std::lock_guard lock(mutex_);
    if (++logged_[line] <= 100) {
      std::fputs(line.c_str(), log_);
      std::fflush(log_);
    }
  }
  std::string scope = object.empty() ? "" : object + ".";
  while (!scope.empty() && !Has(scope + function)) {
    scope.erase(scope.rfind('.', scope.size() - 2) + 1);
  }
  const std::string result = Text(scope + function, "0");
  if (result == "hang") std::this_thread::sleep_for(std::chrono::seconds(10));
  return static_cast<uint32_t>(std::strtoul(result.c_str(), nullptr, 0));
}

}  // namespace gpukit::fake
