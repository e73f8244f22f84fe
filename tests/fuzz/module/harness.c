#include "tests/fuzz/module/harness.h"

#include "tests/fuzz/module/kernel.h"

/* The kernel's build does not ask for these. */
#pragma clang diagnostic ignored "-Wc23-extensions"
#pragma clang diagnostic ignored "-Wsign-compare"
#pragma clang diagnostic ignored "-Wunused-parameter"

#include "call.c"
#include "frame.c"
#include "gather.c"
#include "welcome.c"

enum { kFirstAddress = 8, kStepsBeforeKill = 100000 };

struct bytes {
  u8* data;
  size_t size;
};

static struct module_input input;
static struct bytes memory, damage, unread;
static struct shim_link the_link;
static int steps;
static bool broken;

static bool is_mapped(u64 address, size_t size) {
  return address >= kFirstAddress && size <= memory.size &&
         address - kFirstAddress <= memory.size - size;
}

bool copy_from_user(void* to, u64 address, size_t size) {
  return !is_mapped(address, size) || !memcpy(to, memory.data + address - kFirstAddress, size);
}

bool copy_to_user(u64 address, const void* from, size_t size) {
  assert(is_mapped(address, size));  // Only what was read is written.
  return !memcpy(memory.data + address - kFirstAddress, from, size);
}

bool fatal_signal_pending(const struct task_struct* task) { return ++steps > kStepsBeforeKill; }

static int number_of(const struct shim_link* link, int fd) { return fd == 3 ? 5 : -1; }
void shim_link_hang_up(struct shim_link* link) { abort(); }
int shim_link_fail(struct shim_link* link, const char* format, ...) { return -EPROTO; }

int shim_link_read(struct shim_link* link, void* data, size_t size) {
  assert(size <= unread.size);  // Or it would read into the next frame.
  memcpy(data, unread.data, size);
  unread = (struct bytes){unread.data + size, unread.size - size};
  return 0;
}

/* The broker answers at once. */
int shim_link_write(struct shim_link* link, const struct shim_frame* frame, size_t* done,
                    int flags) {
  const size_t asked = frame->size - sizeof(struct gpukit_header);
  const size_t size = max((long)asked + input.reply_grows_by, 0);
  u8* const reply = calloc(1, max(size, asked));
  assert(frame->size <= GPUKIT_MAX_FRAME && shim_frame_header(frame)->size == asked);
  memcpy(reply, shim_frame_payload(frame), asked);
  *(struct gpukit_reply*)reply = (struct gpukit_reply){
      .buffer_count = ((struct gpukit_ioctl*)shim_frame_payload(frame))->buffer_count};
  for (size_t i = 0; i < min(size, damage.size); i++) reply[i] ^= damage.data[i];

  unread = (struct bytes){reply, size};
  broken = shim_calls_receive(link, shim_frame_header(frame)->id, size) != 0;
  assert(broken || unread.size == 0);
  free(reply);
  return 0;
}

int wait_for_completion_killable(struct completion* completion) {
  if (broken) shim_calls_fail(&the_link);
  assert(completion->done);
  return 0;
}

static int make_call(void) {
  static const enum gpukit_type types[] = {GPUKIT_IOCTL, GPUKIT_OPEN, GPUKIT_MAP};
  const struct gpukit_ioctl ioctl = {.request = input.request};
  const enum gpukit_type type = types[input.call % 3];
  struct shim_call* call = shim_call_new(type, &ioctl, sizeof(ioctl));
  struct shim_gather gather = {.link = &the_link, .number_of = number_of, .frame = &call->request};
  int result = 0;

  if (type == GPUKIT_IOCTL) {
    result = shim_gather(&gather, input.node % 3, input.request, kFirstAddress);
  }
  if (!result) result = shim_call_run(&the_link, call);
  assert(result > -ERESTARTSYS);
  if (call->has_buffers) shim_scatter(&gather, call->reply);
  shim_gather_free(&gather);
  shim_call_put(call);
  return result;
}

/* A block of its own, so that a sanitizer sees its end. */
static struct bytes take(struct bytes* from, size_t size) {
  const struct bytes taken = {malloc(min(size, from->size)), min(size, from->size)};
  memcpy(taken.data, from->data, taken.size);
  *from = (struct bytes){from->data + taken.size, from->size - taken.size};
  return taken;
}

int module_call(const uint8_t* data, size_t size) {
  if (size < sizeof(input)) return -EINVAL;
  memcpy(&input, data, sizeof(input));
  damage = (struct bytes){(u8*)data + sizeof(input), size - sizeof(input)};
  const struct bytes welcome = take(&damage, input.welcome_size);
  memory = take(&damage, input.memory_size);
  steps = 0;
  INIT_LIST_HEAD(&the_link.unsent);

  const bool wrong = shim_welcome_parse(&the_link.welcome, welcome.data, welcome.size);
  const int result = wrong ? -EPROTO : make_call();
  free(welcome.data);
  free(memory.data);
  return result;
}
