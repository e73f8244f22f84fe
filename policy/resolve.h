// Chooses each value of one GPU from what its sources offer.

#ifndef GPUKIT_POLICY_RESOLVE_H_
#define GPUKIT_POLICY_RESOLVE_H_

#include <string_view>

#include "policy/judge.h"
#include "policy/match.h"
#include "policy/snapshot.h"

namespace gpukit {

// Fills in the metrics, engines, sensors and processes of `gpu`. `reason` explains the values that
// no source mentions.
void ResolveValues(const ReportGroup& reports, std::string_view reason, Judge& judge, Gpu& gpu);

}  // namespace gpukit

#endif  // GPUKIT_POLICY_RESOLVE_H_
