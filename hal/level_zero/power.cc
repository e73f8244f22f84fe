#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "hal/level_zero/family.h"

namespace gpukit::level_zero {
namespace {

struct Domain {
  uint32_t type = ZES_POWER_DOMAIN_UNKNOWN;
  std::optional<uint32_t> tile;
};

ze_result_t Describe(const Api& api, Handle handle, Domain& domain) {
  // Drivers write the limit whether or not it is wanted. Older ones ignore the extension.
  zes_power_limit_ext_desc_t limit = {};
  zes_power_ext_properties_t extension = {.defaultLimit = &limit};
  zes_power_properties_t properties = {.pNext = &extension};
  ze_result_t result = api.zesPowerGetProperties(handle, &properties);
  if (result != ZE_RESULT_SUCCESS) {
    extension = {};
    properties = {};
    result = api.zesPowerGetProperties(handle, &properties);
  }
  domain.type = extension.domain;
  if (properties.onSubdevice != 0) domain.tile = properties.subdeviceId;
  return result;
}

// Domains that do not overlap, and together cover the GPU.
using Cover = std::vector<Handle>;

// The widest first: one domain of the whole GPU, else one of the same type from each tile.
std::vector<Cover> FindCovers(const Sensors<Domain>& domains) {
  std::vector<Cover> covers;
  std::vector<Cover> by_tiles;
  for (const uint32_t type :
       {ZES_POWER_DOMAIN_CARD, ZES_POWER_DOMAIN_PACKAGE, ZES_POWER_DOMAIN_UNKNOWN,
        ZES_POWER_DOMAIN_STACK, ZES_POWER_DOMAIN_GPU}) {
    std::map<uint32_t, Handle> tiles;
    for (const auto& [handle, domain, name] : domains.found) {
      if (domain.type != type) continue;
      if (domain.tile) {
        tiles.try_emplace(*domain.tile, handle);
      } else {
        covers.push_back({handle});
      }
    }
    // A domain that could not be described may be a tile, without which the sum is too low.
    if (tiles.empty() || domains.failure != ZE_RESULT_SUCCESS) continue;
    by_tiles.emplace_back();
    for (const auto& [tile, handle] : tiles) by_tiles.back().push_back(handle);
  }
  covers.insert(covers.end(), by_tiles.begin(), by_tiles.end());
  return covers;
}

class PowerReader {
 public:
  PowerReader(const Api& api, Sensors<Domain> domains)
      : api_(api), domains_(std::move(domains)), covers_(FindCovers(domains_)) {}

  void operator()(Sample& sample) {
    ze_result_t failure = covers_.empty() ? domains_.failure : ZE_RESULT_SUCCESS;
    for (size_t i = 0; i < covers_.size(); ++i) {
      const std::optional<zes_power_energy_counter_t> sum = Sum(covers_[i], sample, failure);
      if (!sum) continue;
      // The difference between two domains' counts is no power. A gap makes the policy seed anew.
      if (std::exchange(in_use_, i).value_or(i) != i) {
        sample.Add(Metric::kPower, Missing{"Level Zero changed to another power domain"});
        return;
      }
      sample.Add(Metric::kEnergy, static_cast<double>(sum->energy) / 1e6);
      sample.Add(Metric::kPower,
                 Counter{.count = sum->energy, .base = sum->timestamp, .must_advance = true});
      return;
    }
    in_use_.reset();
    if (failure == ZE_RESULT_SUCCESS) return;
    sample.AddFailure(Metric::kPower, failure);
    sample.AddFailure(Metric::kEnergy, failure);
  }

 private:
  std::optional<zes_power_energy_counter_t> Sum(const Cover& cover, Sample& sample,
                                                ze_result_t& failure) const {
    zes_power_energy_counter_t sum = {};
    for (Handle handle : cover) {
      zes_power_energy_counter_t counter = {};
      const ze_result_t result = api_.zesPowerGetEnergyCounter(handle, &counter);
      if (!sample.Check(result) && !IsUnsupported(result)) failure = result;
      // The card domain of an Arc B580 may stay at 0 for ever.
      if (result != ZE_RESULT_SUCCESS || counter.energy == 0) return std::nullopt;
      sum = {sum.energy + counter.energy, counter.timestamp};
    }
    return sum;
  }

  const Api& api_;
  Sensors<Domain> domains_;
  std::vector<Cover> covers_;
  std::optional<size_t> in_use_;
};

}  // namespace

Family FindPower(const Api& api, Handle device, Sample& sample) {
  const auto describe = [&](Handle handle, Domain* domain) {
    return Describe(api, handle, *domain);
  };
  return PowerReader(api,
                     FindSensors<Domain>(device, api.zesDeviceEnumPowerDomains, describe, sample));
}

}  // namespace gpukit::level_zero
