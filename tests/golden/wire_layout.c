/*
 * Version 1 of the wire protocol, as guests that are already installed know it. A break does not
 * compile. Reserved fields are left out, since they may get a meaning.
 */

#include <stddef.h>

#include "broker/wire/protocol.h"

#define VALUE(name, value) _Static_assert((name) == (value), #name)
#define SIZE(type, size) _Static_assert(sizeof(struct gpukit_##type) == (size), #type)
#define GROWS(type, size) _Static_assert(sizeof(struct gpukit_##type) >= (size), #type)
#define FIELD(type, field, offset, size)                                  \
  _Static_assert(offsetof(struct gpukit_##type, field) == (offset) &&     \
                     sizeof(((struct gpukit_##type*)0)->field) == (size), \
                 #type "." #field)

VALUE(GPUKIT_MAGIC, 0x4b555047U);
VALUE(GPUKIT_PROTOCOL_VERSION, 1U);
VALUE(GPUKIT_MAX_FRAME, 16U << 20);
VALUE(GPUKIT_MAX_BUFFERS, 256U);
VALUE(GPUKIT_MAX_GPUS, 32U);
VALUE(GPUKIT_NO_OFFSET, 0xffffffffU);
VALUE(GPUKIT_NO_LIMIT, 0xffffffffffffffffULL);
VALUE(GPUKIT_CAN_DESCRIPTORS, 1ULL);
VALUE(GPUKIT_CAN_WINDOW, 2ULL);
VALUE(GPUKIT_CALL_REPEATS, 1U);
VALUE(GPUKIT_CALL_SIZED, 2U);
VALUE(GPUKIT_FIELD_WRITABLE, 1U);
VALUE(GPUKIT_REPLY_HAS_EVENTS, 1ULL);
VALUE(GPUKIT_REPLY_WANTS_PAGES, 2ULL);
VALUE(GPUKIT_PAGE_SIZE, 4096U);
VALUE(GPUKIT_MAX_DESCRIPTORS, 64U);
VALUE(GPUKIT_RANGE_WRITABLE, 1U);
VALUE(GPUKIT_WINDOW_MAGIC, 0x574f444e49574b47ULL);

VALUE(GPUKIT_ERROR, 1);
VALUE(GPUKIT_HELLO, 2);
VALUE(GPUKIT_WELCOME, 3);
VALUE(GPUKIT_OPEN, 4);
VALUE(GPUKIT_CLOSE, 5);
VALUE(GPUKIT_IOCTL, 6);
VALUE(GPUKIT_REPLY, 7);
VALUE(GPUKIT_STATUS, 8);
VALUE(GPUKIT_TENANTS, 9);
VALUE(GPUKIT_MAP, 10);
VALUE(GPUKIT_UNMAP, 11);
VALUE(GPUKIT_POLL, 12);
VALUE(GPUKIT_IOCTL_PINNED, 13);
VALUE(GPUKIT_ATTACH, 14);
VALUE(GPUKIT_PLACE, 15);
VALUE(GPUKIT_FIRST_PUSHED, 0x8000);
VALUE(GPUKIT_EVENT, 0x8001);
VALUE(GPUKIT_UNPIN, 0x8002);

VALUE(GPUKIT_ERROR_VERSION, 1);
VALUE(GPUKIT_ERROR_MALFORMED, 2);
VALUE(GPUKIT_ERROR_NOT_GRANTED, 3);
VALUE(GPUKIT_ERROR_BUSY, 4);

VALUE(GPUKIT_CALL_ESCAPE, 0);
VALUE(GPUKIT_CALL_CLASS, 1);
VALUE(GPUKIT_CALL_CONTROL, 2);
VALUE(GPUKIT_CALL_UVM, 3);

VALUE(GPUKIT_FIELD_DESCRIPTOR, 0);
VALUE(GPUKIT_FIELD_POINTER, 1);
VALUE(GPUKIT_FIELD_CLASS_PARAMS, 2);
VALUE(GPUKIT_FIELD_CONTROL_PARAMS, 3);

VALUE(GPUKIT_NODE_CONTROL, 0);
VALUE(GPUKIT_NODE_GPU, 1);
VALUE(GPUKIT_NODE_UVM, 2);

VALUE(GPUKIT_WRITE_BACK, 0);
VALUE(GPUKIT_WRITE_COMBINING, 1);
VALUE(GPUKIT_UNCACHED, 2);

SIZE(header, 16);
FIELD(header, magic, 0, 4);
FIELD(header, version, 4, 2);
FIELD(header, type, 6, 2);
FIELD(header, size, 8, 4);
FIELD(header, id, 12, 4);

SIZE(error, 8);
FIELD(error, code, 0, 4);

SIZE(hello, 24);
FIELD(hello, capabilities, 0, 8);
FIELD(hello, memory_bytes, 8, 8);
FIELD(hello, gpu_count, 16, 4);

SIZE(gpu_name, 64);
FIELD(gpu_name, text, 0, 64);

SIZE(welcome, 136);
FIELD(welcome, capabilities, 0, 8);
FIELD(welcome, memory_bytes, 8, 8);
FIELD(welcome, frame_bytes, 16, 4);
FIELD(welcome, calls_in_flight, 20, 4);
FIELD(welcome, gpu_count, 24, 4);
FIELD(welcome, call_count, 28, 4);
FIELD(welcome, field_count, 32, 4);
FIELD(welcome, tenant, 40, 64);
FIELD(welcome, driver_version, 104, 32);

SIZE(gpu, 224);
FIELD(gpu, minor, 0, 4);
FIELD(gpu, gpu_id, 4, 4);
FIELD(gpu, pci_address, 8, 24);
FIELD(gpu, uuid, 32, 64);
FIELD(gpu, name, 96, 128);

SIZE(call, 24);
FIELD(call, kind, 0, 2);
FIELD(call, flags, 2, 2);
FIELD(call, number, 4, 4);
FIELD(call, mask, 8, 4);
FIELD(call, size, 12, 4);
FIELD(call, first_field, 16, 2);
FIELD(call, field_count, 18, 2);

SIZE(field, 40);
FIELD(field, kind, 0, 1);
FIELD(field, flags, 1, 1);
FIELD(field, size, 2, 2);
FIELD(field, offset, 4, 4);
FIELD(field, count, 8, 4);
FIELD(field, stride, 12, 4);
FIELD(field, when_offset, 16, 4);
FIELD(field, when_value, 20, 4);
FIELD(field, element_size, 24, 4);
FIELD(field, length_offset, 28, 4);
FIELD(field, first_field, 32, 2);
FIELD(field, field_count, 34, 2);
FIELD(field, selector_offset, 36, 4);

SIZE(open, 8);
FIELD(open, node, 0, 4);
FIELD(open, minor, 4, 4);

SIZE(close, 8);
FIELD(close, file, 0, 4);

SIZE(ioctl, 16);
FIELD(ioctl, file, 0, 4);
FIELD(ioctl, request, 4, 4);
FIELD(ioctl, pid, 8, 4);
FIELD(ioctl, buffer_count, 12, 4);

SIZE(buffer, 16);
FIELD(buffer, parent, 0, 4);
FIELD(buffer, pointer_offset, 4, 4);
FIELD(buffer, size, 8, 4);

SIZE(reply, 16);
FIELD(reply, result, 0, 4);
FIELD(reply, buffer_count, 4, 4);
FIELD(reply, flags, 8, 8);

SIZE(range, 24);
FIELD(range, address, 0, 8);
FIELD(range, length, 8, 8);
FIELD(range, flags, 16, 4);

SIZE(pinned, 16);
FIELD(pinned, cookie, 0, 8);
FIELD(pinned, run_count, 8, 4);

SIZE(run, 24);
FIELD(run, offset, 0, 8);
FIELD(run, length, 8, 8);
FIELD(run, descriptor, 16, 4);

SIZE(unpin, 8);
FIELD(unpin, cookie, 0, 8);

SIZE(map, 24);
FIELD(map, file, 0, 4);
FIELD(map, pid, 4, 4);
FIELD(map, offset, 8, 8);
FIELD(map, length, 16, 8);

SIZE(mapping, 24);
FIELD(mapping, id, 0, 8);
FIELD(mapping, offset, 8, 8);
FIELD(mapping, caching, 16, 4);

SIZE(unmap, 8);
FIELD(unmap, id, 0, 8);

SIZE(poll, 8);
FIELD(poll, file, 0, 4);

SIZE(token, 16);
FIELD(token, bytes, 0, 16);

SIZE(window, 24);
FIELD(window, magic, 0, 8);
FIELD(window, token, 8, 16);

SIZE(attach, 32);
FIELD(attach, token, 0, 16);
FIELD(attach, window_bytes, 16, 8);
FIELD(attach, low_bytes, 24, 8);

SIZE(place, 24);
FIELD(place, window_offset, 0, 8);
FIELD(place, length, 8, 8);
FIELD(place, offset, 16, 8);

SIZE(tenants, 8);
FIELD(tenants, tenant_count, 0, 4);
FIELD(tenants, tenant_size, 4, 4);

GROWS(tenant, 160);
FIELD(tenant, name, 0, 64);
FIELD(tenant, gpu_count, 64, 4);
FIELD(tenant, guests, 68, 4);
FIELD(tenant, memory_limit_bytes, 72, 8);
FIELD(tenant, pinned_limit_bytes, 80, 8);
FIELD(tenant, object_limit, 88, 4);
FIELD(tenant, descriptor_limit, 92, 4);
FIELD(tenant, frame_limit_bytes, 96, 4);
FIELD(tenant, call_limit, 100, 4);
FIELD(tenant, memory_bytes, 104, 8);
FIELD(tenant, pinned_bytes, 112, 8);
FIELD(tenant, objects, 120, 8);
FIELD(tenant, descriptors, 128, 8);
FIELD(tenant, calls, 136, 8);
FIELD(tenant, refusals, 144, 8);
FIELD(tenant, copied_bytes, 152, 8);

SIZE(pci_address, 24);
FIELD(pci_address, text, 0, 24);

int main(void) { return 0; }
