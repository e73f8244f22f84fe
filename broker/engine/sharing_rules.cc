#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "broker/engine/create.h"
#include "broker/engine/rules.h"
#include "hal/rm/constants/constants.h"
#include "platform/mutex.h"

namespace gpukit::broker {
namespace {

Sharing SharingOf(const Object& object) {
  const Object* at = &object;
  while (at->sharing == nullptr && !at->above.empty()) at = at->above.front();
  return at->sharing == nullptr ? Sharing() : *at->sharing;
}

bool MayDuplicate(const Exchange& exchange, const Object& object) REQUIRES(exchange.mutex()) {
  if (exchange.IsCallers(*object.client)) return true;
  const Sharing sharing = SharingOf(object);
  if (object.client->owner != exchange.guest().id) return sharing.other_guests;
  return sharing.all_users || sharing.users.contains(exchange.request().user);
}

// Each control comes in two forms: for one object, and for a run of places in the file.
struct Run {
  explicit Run(const Params& params) : many(params.Has("objects")) {
    if (!many) return;
    first = params.Get("index");
    count = params.Get("numObjects");
  }

  std::string_view handles() const { return many ? "objects" : "object.data.rmObject.hObject"; }
  std::string_view parent() const { return many ? "hParent" : "object.data.rmObject.hParent"; }

  bool many;
  uint32_t first = 0;
  uint32_t count = 1;
};

Denial NotExported() { return {"fd holds no exported object", rm::NV_ERR_INVALID_PARAMETER}; }

std::shared_ptr<File> ExportedFile(Exchange& exchange) {
  const std::shared_ptr<File> file = exchange.NamedFile();
  const MutexLock lock(exchange.mutex());
  return file != nullptr && file->use == File::Use::kExport ? file : nullptr;
}

}  // namespace

// Every wider circle (all, the user, the GPU) shrinks to the calling process: the tenant's worker.
Verdict Share(Exchange& exchange) {
  const Exchange::Part part = exchange.selected() == nullptr ? kArgument : kParams;
  const Params policy = exchange.Sent(part);
  const uint32_t type = policy.Get("sharePolicy.type");
  const uint32_t action = policy.Get("sharePolicy.action");
  const bool narrows =
      (action & (rm::RS_SHARE_ACTION_FLAG_REVOKE | rm::RS_SHARE_ACTION_FLAG_REQUIRE)) != 0;
  bool past_guest = type != rm::RS_SHARE_TYPE_NONE && type != rm::RS_SHARE_TYPE_PID;
  uint32_t target = 0;
  std::optional<uint32_t> user;
  if (type == rm::RS_SHARE_TYPE_CLIENT) {
    const MutexLock lock(exchange.mutex());
    const Client* client =
        exchange.HoldClient(policy.Get("sharePolicy.target"), Exchange::Whose::kTenants);
    if (client == nullptr) {
      return Denial{"its target is not a client of this tenant", rm::NV_ERR_INVALID_CLIENT};
    }
    past_guest = client->owner != exchange.guest().id;
    if (!past_guest) user = client->user;
    // A policy outlives its target, whose handle may then go to another tenant.
    if (narrows) target = client->root->host;
  } else if (type >= rm::RS_SHARE_TYPE_MAX) {
    return Denial{"it is an unknown kind of sharing", rm::NV_ERR_INVALID_ARGUMENT};
  }
  exchange.Substitute(part, "sharePolicy.target", target);
  if (type != rm::RS_SHARE_TYPE_NONE && target == 0) {
    exchange.Substitute(part, "sharePolicy.type", rm::RS_SHARE_TYPE_PID);
  }
  exchange.Forward();

  Object* const object = exchange.ObjectIn("hObject");
  if (object == nullptr || !exchange.succeeded()) return {};
  const bool copies =
      (policy.Get("sharePolicy.accessMask.limbs") & 1 << rm::RS_ACCESS_DUP_OBJECT) != 0;
  const MutexLock lock(exchange.mutex());
  const bool composes = (action & rm::RS_SHARE_ACTION_FLAG_COMPOSE) != 0;
  if (composes && !copies) return {};
  object->sharing = std::make_unique<Sharing>(composes ? SharingOf(*object) : Sharing());
  Sharing& sharing = *object->sharing;
  if (!copies) return {};
  if (past_guest) sharing.other_guests = !narrows;
  // To the driver all users are the worker, so it cannot apply a rule that tells them apart.
  if ((action & rm::RS_SHARE_ACTION_FLAG_REQUIRE) != 0) {
    sharing = {sharing.other_guests};
  } else if (user && narrows) {
    sharing.users.erase(*user);
  } else if (user) {
    sharing.users.insert(*user);
  } else if (type == rm::RS_SHARE_TYPE_ALL || type == rm::RS_SHARE_TYPE_GPU ||
             type == rm::RS_SHARE_TYPE_SMC_PARTITION) {
    sharing.all_users = !narrows;
  }
  return {};
}

Verdict DupObject(Exchange& exchange) {
  const Object* const original = exchange.ObjectIn("hObjectSrc");
  if (original == nullptr) {
    return Denial{"hObjectSrc is not an object", rm::NV_ERR_OBJECT_NOT_FOUND};
  }
  if (const MutexLock lock(exchange.mutex()); !MayDuplicate(exchange, *original)) {
    return Denial{"another guest or user has not shared hObjectSrc",
                  rm::NV_ERR_INSUFFICIENT_PERMISSIONS};
  }
  return Create(exchange,
                {"hParent", "hObject", exchange.Sent(kArgument).Get("hObject"), original->is});
}

Verdict Export(Exchange& exchange) {
  Guest& guest = exchange.guest();
  const Run run(exchange.Sent(kParams));
  std::vector<File::Exported> exported(run.count);  // One without a slot empties its place.
  for (uint32_t i = 0; i < run.count; ++i) {
    if (const Object* object = exchange.ObjectIn(run.handles(), kParams, i)) {
      exported[i] = {object->is, guest.Take({Resource::Kind::kObjects})};
      if (exported[i].slot == nullptr) return TooManyObjects();
    }
  }
  const std::shared_ptr<File> file = exchange.NamedFile();
  if (file == nullptr) return Denial{"it names no file", rm::NV_ERR_INVALID_PARAMETER};

  const MutexLock exporting(file->exports_mutex);
  MutexLock lock(guest.tenancy.mutex);
  const File::Use before = file->use;
  if (file->is_control || (before != File::Use::kNone && before != File::Use::kExport)) {
    return Denial{"fd has a mapping, events or linked files", rm::NV_ERR_STATE_IN_USE};
  }
  file->use = File::Use::kExport;
  lock.unlock();
  exchange.Forward();
  lock.lock();
  if (!exchange.succeeded()) {
    file->use = before;
    return {};
  }
  for (uint32_t i = 0; i < run.count; ++i) {
    file->exports.erase(run.first + i);
    if (exported[i].slot != nullptr) file->exports[run.first + i] = std::move(exported[i]);
  }
  if (guest.reach == Reach::kDescriptors) exchange.request().outcome->exported = !file->shared;
  return {};
}

Verdict DescribeExport(Exchange& exchange) {
  return ExportedFile(exchange) == nullptr ? NotExported() : Forward(exchange);
}

Verdict Import(Exchange& exchange) {
  const std::shared_ptr<File> file = ExportedFile(exchange);
  if (file == nullptr) return NotExported();
  const Params sent = exchange.Sent(kParams);
  const Run run(sent);
  const MutexLock importing(file->exports_mutex);
  std::vector<Object*> objects(run.count);
  for (uint32_t i = 0; i < run.count; ++i) {
    if (const auto found = file->exports.find(run.first + i); found != file->exports.end()) {
      const ObjectPlan plan = {.handle = sent.Get(run.handles(), i),
                               .is = found->second.substance,
                               .parent = exchange.ObjectIn(run.parent(), kParams)};
      if (Verdict verdict = Reserve(exchange, plan, objects[i])) return verdict;
    }
    // At an empty place too: when it fails, the driver frees whatever the list names.
    exchange.Substitute(kParams, run.handles(), objects[i] == nullptr ? 0 : objects[i]->host, i);
  }
  exchange.Forward();
  for (uint32_t i = 0; i < run.count && exchange.succeeded(); ++i) {
    if (objects[i] == nullptr) continue;
    exchange.Working(kParams).Set(run.handles(), objects[i]->guest, i);
    Adopt(exchange, *objects[i]);
  }
  return {};
}

}  // namespace gpukit::broker
