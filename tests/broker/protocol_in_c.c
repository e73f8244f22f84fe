/* A kernel module includes the protocol as C, with no C library. The sizes are those of version 1.
 */

#include "broker/wire/protocol.h"

#define SIZE(name, size) _Static_assert(sizeof(struct gpukit_##name) == (size), #name)

SIZE(header, 16);
SIZE(error, 8);
SIZE(hello, 24);
SIZE(gpu_name, 64);
SIZE(welcome, 136);
SIZE(gpu, 224);
SIZE(call, 24);
SIZE(field, 40);
SIZE(open, 8);
SIZE(close, 8);
SIZE(ioctl, 16);
SIZE(buffer, 16);
SIZE(reply, 16);
SIZE(tenants, 8);
SIZE(tenant, 160);
SIZE(pci_address, 24);
