/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/*
 * What a guest and the broker say to each other over a byte stream.
 * docs/reference/protocol.md has the rules.
 *
 * This is C, for the kernel as well as for user space. Every struct is a multiple of 8 bytes and
 * has no padding. Text is UTF-8 and padded with at least one NUL. Reserved fields are sent as 0.
 */

#ifndef GPUKIT_BROKER_WIRE_PROTOCOL_H_
#define GPUKIT_BROKER_WIRE_PROTOCOL_H_

#include <linux/types.h>

#define GPUKIT_MAGIC 0x4b555047U /* "GPUK" */
#define GPUKIT_PROTOCOL_VERSION 1U

#define GPUKIT_MAX_FRAME (16U << 20) /* With its header. */
#define GPUKIT_MAX_BUFFERS 256U
#define GPUKIT_MAX_GPUS 32U

#define GPUKIT_NO_OFFSET 0xffffffffU
#define GPUKIT_NO_LIMIT 0xffffffffffffffffULL

/* This struct, and the ERROR frame, are the same in every version. */
struct gpukit_header {
  __le32 magic;
  __le16 version;
  __le16 type;
  __le32 size; /* Of the payload that follows. */
  __le32 id;   /* Chosen by the guest and repeated in the answer. 0 in what is pushed. */
};

enum gpukit_type {
  GPUKIT_ERROR = 1,
  GPUKIT_HELLO = 2,
  GPUKIT_WELCOME = 3,
  GPUKIT_OPEN = 4,
  GPUKIT_CLOSE = 5,
  GPUKIT_IOCTL = 6,
  GPUKIT_REPLY = 7,
  GPUKIT_STATUS = 8,
  GPUKIT_TENANTS = 9,
  GPUKIT_MAP = 10,
  GPUKIT_UNMAP = 11,
  GPUKIT_POLL = 12,
  GPUKIT_IOCTL_PINNED = 13,
  GPUKIT_ATTACH = 14,
  GPUKIT_PLACE = 15,
  GPUKIT_SHARE = 16,
  GPUKIT_ADOPT = 17,
  GPUKIT_SLOTS = 18,
  GPUKIT_PROCESS = 19,
  GPUKIT_APPLY = 20,
  GPUKIT_EVICT = 21,
  GPUKIT_LOCATE = 22,
  GPUKIT_DETAILS = 23,
  GPUKIT_RUNS = 24,
  /* From here up: frames that the broker sends unasked. A guest skips those that it does not know.
   */
  GPUKIT_FIRST_PUSHED = 0x8000,
  GPUKIT_EVENT = 0x8001,
  GPUKIT_UNPIN = 0x8002
};

/* Pages travel as descriptors, beside the first byte of a frame. Never granted to a VM. */
#define GPUKIT_CAN_DESCRIPTORS 1ULL
/* Pages are placed in a VM's window, and its own are named by their guest-physical address. */
#define GPUKIT_CAN_WINDOW 2ULL
/* HELLO describes the job. With GPUKIT_CAN_DESCRIPTORS, SLOTS and PROCESS are requests. */
#define GPUKIT_CAN_JOB 4ULL
/* HELLO has the job's share and ceiling of compute. */
#define GPUKIT_CAN_COMPUTE 8ULL

enum gpukit_error_code {
  GPUKIT_ERROR_VERSION = 1,
  GPUKIT_ERROR_MALFORMED = 2,
  GPUKIT_ERROR_NOT_GRANTED = 3,
  GPUKIT_ERROR_BUSY = 4,
  GPUKIT_ERROR_EVICTED = 5 /* Whoever runs the guest is to end it. */
};

/* The broker's last frame on a connection. A sentence, with no NUL, fills the rest of it. */
struct gpukit_error {
  __le32 code;
  __le32 reserved;
};

/*
 * Followed by gpu_count of gpukit_gpu_name; none asks for all that is granted. With
 * GPUKIT_CAN_WINDOW, the window's gpukit_token follows, then with GPUKIT_CAN_JOB a
 * gpukit_wish, and then with GPUKIT_CAN_COMPUTE a gpukit_compute.
 */
struct gpukit_hello {
  __le64 capabilities; /* A bit for each extension that the guest speaks. */
  __le64 memory_bytes; /* On each GPU, or GPUKIT_NO_LIMIT. */
  __le32 gpu_count;
  __le32 reserved;
};

struct gpukit_wish {
  __le64 pinned_bytes; /* Or GPUKIT_NO_LIMIT. */
  char program[64];
};

struct gpukit_compute {
  __le32 share;   /* From 1 to 1000, or 0 for none. */
  __le32 percent; /* From 1 to 100, or 0 for none. */
};

/* An index within the grant, a PCI address or a UUID. */
struct gpukit_gpu_name {
  char text[64];
};

/* Followed by gpu_count of gpukit_gpu, call_count of gpukit_call, field_count of gpukit_field. */
struct gpukit_welcome {
  __le64 capabilities; /* Those that both sides have. */
  /* The limits at this moment. The broker applies them, and may change them. */
  __le64 memory_bytes;
  __le32 frame_bytes;
  __le32 calls_in_flight;
  __le32 gpu_count;
  __le32 call_count;
  __le32 field_count;
  __le32 reserved;
  char tenant[64];
  char driver_version[32];
};

struct gpukit_gpu {
  __le32 minor;
  __le32 gpu_id;
  char pci_address[24];
  char uuid[64];
  char name[128];
};

enum gpukit_call_kind {
  GPUKIT_CALL_ESCAPE = 0,
  GPUKIT_CALL_CLASS = 1,
  GPUKIT_CALL_CONTROL = 2,
  GPUKIT_CALL_UVM = 3
};

#define GPUKIT_CALL_REPEATS 1U    /* The buffer is an array of the struct. */
#define GPUKIT_CALL_SIZED 2U      /* Parameters that are as long as the caller says. */
#define GPUKIT_CALL_HANDS_OVER 4U /* Its REPLY may have HAS_EVENTS or EXPORTED. */

/* The struct that a call takes. Sorted by kind, number and size. */
struct gpukit_call {
  __le16 kind;
  __le16 flags;
  __le32 number;
  /* It also stands for each n of its kind with (n & mask) == number that has no entry of its own.
   */
  __le32 mask;
  __le32 size;
  __le16 first_field;
  __le16 field_count;
  __le32 reserved;
};

enum gpukit_field_kind {
  GPUKIT_FIELD_DESCRIPTOR = 0,
  GPUKIT_FIELD_POINTER = 1,
  GPUKIT_FIELD_CLASS_PARAMS = 2,
  GPUKIT_FIELD_CONTROL_PARAMS = 3
};

#define GPUKIT_FIELD_WRITABLE 1U /* The buffer that it leads to may be written back. */
#define GPUKIT_FIELD_SQUARED 2U  /* That buffer has the length's square of elements. */

/* A descriptor or a pointer in a struct, or an array of them. Offsets are within that struct. */
struct gpukit_field {
  __u8 kind;
  __u8 flags;
  __le16 size; /* 4 or 8. */
  __le32 offset;
  __le32 count;
  __le32 stride;
  /* The field is there only while the 32-bit value at when_offset, if any, is when_value. */
  __le32 when_offset;
  __le32 when_value;
  /* POINTER: as many elements as the 32-bit value at length_offset, or one. */
  __le32 element_size;
  __le32 length_offset;
  __le16 first_field; /* Of an element. */
  __le16 field_count;
  /* PARAMS: where the number of the class or control is. */
  __le32 selector_offset;
};

enum gpukit_node { GPUKIT_NODE_CONTROL = 0, GPUKIT_NODE_GPU = 1, GPUKIT_NODE_UVM = 2 };

struct gpukit_open {
  __le32 node;
  __le32 minor;
};

struct gpukit_close {
  __le32 file;
  __le32 reserved;
};

/* Followed by buffer_count of gpukit_buffer. The first is the argument. */
struct gpukit_ioctl {
  __le32 file;
  __le32 request;
  __le32 pid;
  __le32 buffer_count;
};

/* Followed by its bytes, padded to a multiple of 8. */
struct gpukit_buffer {
  __le32 parent; /* The index of the earlier buffer that points to this one. */
  __le32 pointer_offset;
  __le32 size;
  union {
    __le32 reserved;
    __le32 user; /* In the first buffer of a VM's call: the caller's effective uid. */
  };
};

/* Followed by no buffer, or by all those of the IOCTL, as the call left them. */
struct gpukit_reply {
  __le32 result; /* Signed: a file, an ioctl's result, or minus an errno of Linux. */
  __le32 buffer_count;
  __le64 flags;
};

/* The file now has OS events: send POLL. */
#define GPUKIT_REPLY_HAS_EVENTS 1ULL
/* Nothing was done. The one buffer is a gpukit_range of the caller's: send IOCTL_PINNED. */
#define GPUKIT_REPLY_WANTS_PAGES 2ULL
/* The file that the call names now holds exported objects: send SHARE. Never sent to a VM. */
#define GPUKIT_REPLY_EXPORTED 4ULL

/*
 * Beside SHARE are both ends of a socket pair. The first stands for the file: until its last copy
 * is closed, any guest of the tenant gets the file for an ADOPT, which has no payload, with a copy
 * beside it.
 */
struct gpukit_share {
  __le32 file;
  __le32 reserved;
};

/* Names one of the guest's processes, for the status socket. */
struct gpukit_process {
  __le32 guest_pid;
  __le32 pid; /* On the host. */
  char name[16];
};

#define GPUKIT_PAGE_SIZE 4096U
#define GPUKIT_MAX_DESCRIPTORS 64U /* Beside one frame. */

#define GPUKIT_RANGE_WRITABLE 1U

/* Whole pages. */
struct gpukit_range {
  __le64 address;
  __le64 length;
  __le32 flags;
  __le32 reserved;
};

/*
 * Followed by run_count of gpukit_run, then by the payload of the IOCTL that wanted them. A VM may
 * send the first runs ahead in RUNS frames, which end with their runs. One with none takes them
 * back.
 */
struct gpukit_pinned {
  __le64 cookie; /* A VM's choice. It comes back in one UNPIN, whatever became of the call. */
  __le32 run_count;
  __le32 reserved;
};

/* Whole pages. */
struct gpukit_run {
  __le64 offset; /* In the descriptor, or guest-physical. */
  __le64 length;
  __le32 descriptor; /* An index among those beside the frame. 0 from a VM. */
  __le32 reserved;
};

/* The GPU no longer reaches the pages. It may come before the call's REPLY. */
struct gpukit_unpin {
  __le64 cookie;
};

/* An mmap of the file. The one buffer of a REPLY with result 0 is a gpukit_mapping. */
struct gpukit_map {
  __le32 file;
  __le32 pid;
  __le64 offset;
  __le64 length;
};

enum gpukit_caching { GPUKIT_WRITE_BACK = 0, GPUKIT_WRITE_COMBINING = 1, GPUKIT_UNCACHED = 2 };

struct gpukit_mapping {
  __le64 id;     /* For UNMAP, when the guest's last mapping of it is gone. 0 needs none. */
  __le64 offset; /* In the window, or in the descriptor beside the frame. */
  __le32 caching;
  __le32 reserved;
};

struct gpukit_unmap {
  __le64 id;
};

/* The payload of POLL, which asks for a descriptor to poll or for EVENT frames, and of those. */
struct gpukit_poll {
  __le32 file;
  __le32 reserved;
};

struct gpukit_token {
  __u8 bytes[16];
};

#define GPUKIT_WINDOW_MAGIC 0x574f444e49574b47ULL /* "GKWINDOW" */

/* The start of a VM's window: a pmem device, or an ivshmem's BAR 2. Nothing is placed in this page.
 */
struct gpukit_window {
  __le64 magic;
  struct gpukit_token token;
};

/* A VMM's first frame, with the descriptor of the guest's RAM beside it. It gets one REPLY. */
struct gpukit_attach {
  struct gpukit_token token;
  __le64 window_bytes;
  __le64 low_bytes; /* So much RAM starts at guest-physical 0. The rest starts at 4 GiB. */
};

/* To a VMM, which sends a REPLY. With no descriptor beside it, it takes the pages away again. */
struct gpukit_place {
  __le64 window_offset;
  __le64 length;
  __le64 offset;
};

/* Followed by tenant_count of gpukit_tenant, each of tenant_size bytes, so that it can grow. */
struct gpukit_tenants {
  __le32 tenant_count;
  __le32 tenant_size;
};

/* Followed by gpu_count of gpukit_pci_address. */
struct gpukit_tenant {
  char name[64];
  __le32 gpu_count;
  __le32 guests;
  __le64 memory_limit_bytes; /* Or GPUKIT_NO_LIMIT. */
  __le64 pinned_limit_bytes;
  __le32 object_limit;
  __le32 descriptor_limit;
  __le32 frame_limit_bytes;
  __le32 call_limit;
  __le64 memory_bytes;
  __le64 pinned_bytes;
  __le64 objects;
  __le64 descriptors;
  __le64 calls;
  __le64 refusals;
  __le64 copied_bytes;
};

struct gpukit_pci_address {
  char text[24];
};

#define GPUKIT_LAST_RELOAD_FAILED 1U

/* DETAILS: this, and a gpukit_details for each tenant. */
struct gpukit_broker {
  __le64 failed_reloads;
  __le32 flags;
  __le32 details_size;
};

/* Followed by the __le64 bytes held on each of the tenant's GPUs, its jobs, and their holdings. */
struct gpukit_details {
  __le64 quota_refusals;
  __le64 restarts;
  __le64 guaranteed_bytes; /* Or GPUKIT_NO_LIMIT. */
  __le32 job_count;
  __le32 holding_count;
  char problem[256]; /* Empty unless it is degraded. */
};

/* Follows gpukit_details, if details_size has room for it. */
struct gpukit_schedule {
  struct gpukit_compute compute;
  __le32 paused;
  __le32 reserved;
};

#define GPUKIT_NO_ID 0xffffffffU

struct gpukit_job {
  __le32 id;
  __le32 pid; /* These two may be GPUKIT_NO_ID. */
  __le32 uid;
  __le32 connected;
  char program[64];
};

/* Video memory that one process has allocated on one GPU. */
struct gpukit_holding {
  __le32 job;
  __le32 gpu; /* An index among the tenant's. */
  __le64 bytes;
  struct gpukit_process process; /* Its pid may be GPUKIT_NO_ID. */
};

/*
 * The control socket takes one request on each connection: STATUS, LOCATE, or one of these.
 * APPLY's struct is followed by a whole configuration, or by nothing for a reload.
 * EVICT takes job 0 for all.
 */
struct gpukit_command {
  char tenant[64];
  __le32 job;
  __le32 reserved;
};

#endif /* GPUKIT_BROKER_WIRE_PROTOCOL_H_ */
