// What calls do beyond the roles of their fields.

#ifndef GPUKIT_BROKER_ENGINE_RULES_H_
#define GPUKIT_BROKER_ENGINE_RULES_H_

#include "broker/engine/exchange.h"

namespace gpukit::broker {

// Refuses what the table describes but the engine does not serve. Runs before Load.
Verdict Screen(Exchange& exchange);

// Forwards or answers a translated call.
Verdict Serve(Exchange& exchange);

// object_rules.cc: the calls that make, free and share objects.
Verdict Alloc(Exchange& exchange);
Verdict AllocMemory(Exchange& exchange);
Verdict VidHeapControl(Exchange& exchange);
Verdict DupObject(Exchange& exchange);
Verdict Free(Exchange& exchange);
Verdict Share(Exchange& exchange, Exchange::Part part);
Verdict RegisterAddressSpace(Exchange& exchange, Object& target);

// view_rules.cc: the calls that would show what is not the tenant's.
Verdict CardInfo(Exchange& exchange);
Verdict ListGpuIds(Exchange& exchange);
Verdict ListActiveDevices(Exchange& exchange);
Verdict AttachOrDetach(Exchange& exchange);
Verdict MemoryInfo(Exchange& exchange, const Object& subdevice);
Verdict HeapInfo(Exchange& exchange);
Verdict ListProcesses(Exchange& exchange, const Object& subdevice);
Verdict ProcessInfo(Exchange& exchange, const Object& subdevice);

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_ENGINE_RULES_H_
