#ifndef GPUKIT_EXPORTERS_TOP_TENANTS_H_
#define GPUKIT_EXPORTERS_TOP_TENANTS_H_

#include "exporters/top/canvas.h"
#include "exporters/top/scene.h"

namespace gpukit::top {

// The rows that DrawTenants needs to show all; 0 if there is no tenant.
int TenantRows(const Scene& scene);

// The tenants of all machines, from number `scroll` on, which it brings into range.
void DrawTenants(const Canvas& canvas, const Scene& scene, int& scroll);

}  // namespace gpukit::top

#endif  // GPUKIT_EXPORTERS_TOP_TENANTS_H_
