#include "broker/engine/scheduler.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include "absl/strings/str_format.h"
#include "hal/rm/constants/constants.h"

namespace gpukit::broker {
namespace {

using std::chrono::microseconds;

// How soon a freed group's slice goes to the others, and a failed call is made again.
constexpr microseconds kLongestWait{250'000};

// libcuda makes a few groups for the copy engines beside each one for kernels.
constexpr uint32_t kOthersPerGraphicsGroup = 8;

}  // namespace

// All of the tenant's groups and channels, whose handles keep their meaning while it lives.
class Scheduler::Pinned {
 public:
  struct Entry {
    Object* object;
    ScheduledJob* job;
    Object* device;
    Object* subdevice;  // May be null.
  };

  explicit Pinned(Scheduler& scheduler) : mutex_(scheduler.objects_mutex_) {
    const MutexLock lock(mutex_);
    absl::erase_if(scheduler.clients_, [&](const auto& entry) {
      std::shared_ptr<Client> client = entry.second.client.lock();
      if (client == nullptr) return true;
      absl::flat_hash_map<const Object*, Object*> subdevices;
      for (Object* const object : client->scheduled) {
        Object* const device = DeviceAbove(*object);
        if (device == nullptr) continue;
        const auto [known, is_new] = subdevices.try_emplace(device);
        if (is_new) known->second = SubdeviceOf(*device);
        entries_.push_back({object, entry.second.job.get(), device, known->second});
        for (Object* const used : {object, device, known->second}) {
          if (used != nullptr) ++used->pins;
        }
      }
      kept_.emplace_back(std::move(client), entry.second.job);
      return false;
    });
  }
  Pinned(const Pinned&) = delete;
  Pinned& operator=(const Pinned&) = delete;

  ~Pinned() {
    const MutexLock lock(mutex_);
    for (const auto& [object, job, device, subdevice] : entries_) {
      for (Object* const used : {object, device, subdevice}) {
        if (used != nullptr) used->client->Unpin(*used);
      }
    }
  }

  const std::vector<Entry>& entries() const { return entries_; }

 private:
  Mutex& mutex_;
  std::vector<std::pair<std::shared_ptr<Client>, std::shared_ptr<ScheduledJob>>> kept_;
  std::vector<Entry> entries_;
};

std::shared_ptr<ScheduledJob> Scheduler::AddJob(const ComputeLimits& limits) {
  auto job = std::make_shared<ScheduledJob>(ScheduledJob{limits});
  const MutexLock lock(mutex);
  job->held = held_ || limits.percent;  // Until its gate opens.
  std::erase_if(jobs_, [](const auto& earlier) { return earlier.expired(); });
  jobs_.push_back(job);
  if (limits != ComputeLimits()) active_ = true;
  return job;
}

void Scheduler::AddClient(Client& client, std::shared_ptr<ScheduledJob> job) {
  const MutexLock lock(objects_mutex_);
  if (clients_.contains(&client)) return;
  absl::erase_if(clients_, [](const auto& entry) { return entry.second.client.expired(); });
  clients_[&client] = {client.weak_from_this(), std::move(job)};
}

std::vector<std::shared_ptr<ScheduledJob>> Scheduler::Jobs() {
  std::vector<std::shared_ptr<ScheduledJob>> jobs;
  for (const auto& weak : jobs_) {
    if (auto job = weak.lock()) jobs.push_back(std::move(job));
  }
  return jobs;
}

void Scheduler::Set(const Schedule& schedule) {
  const MutexLock lock(mutex);
  if (schedule == schedule_) return;
  if (schedule.percent != schedule_.percent || schedule.phase != schedule_.phase) gate_.reset();
  schedule_ = schedule;
  active_ = true;
}

std::optional<microseconds> Scheduler::Tick(const Engine::Clock& now) {
  const MutexLock lock(mutex);
  if (!active_) return std::nullopt;
  const std::vector<std::shared_ptr<ScheduledJob>> jobs = Jobs();
  const microseconds start = now();
  if (gate_) gate_->Advance(start, !held_);
  if (schedule_.percent && !gate_) gate_.emplace(*schedule_.percent, schedule_.phase, start);
  const bool tenant_was_held = held_;
  held_ = schedule_.paused || (gate_ && !gate_->may_open());

  bool wanted = schedule_ != Schedule();
  std::vector<bool> were_held;
  if (!jobs_period_) jobs_period_ = PeriodAlone(start);
  const microseconds period = gate_ ? kCeilingPeriod : *jobs_period_;
  microseconds phase = schedule_.phase;
  for (const auto& job : jobs) {
    if (job->gate) job->gate->Advance(start, !job->held);
    if (const std::optional<uint32_t>& percent = job->limits.percent) {
      if (!job->gate) job->gate.emplace(*percent, phase, start, period);
      phase += period * *percent / 100;
    }
    were_held.push_back(std::exchange(job->held, held_ || (job->gate && !job->gate->may_open())));
    wanted = wanted || job->limits != ComputeLimits();
  }
  Apply(false);

  // A hold begins when the driver has preempted the channels, which a long kernel can delay.
  const microseconds end = now();
  microseconds wait = kLongestWait;
  const auto settle = [&](std::optional<Gate>& gate, bool was_held, bool is_held) {
    if (!gate) return;
    const bool decided = gate->may_open();
    gate->Advance(end, !was_held);
    if (gate->may_open() != decided) wait = microseconds(0);
    if (!is_held || !decided) wait = std::min(wait, gate->wait());
  };
  settle(gate_, tenant_was_held, held_);
  for (size_t i = 0; i < jobs.size(); ++i) settle(jobs[i]->gate, were_held[i], jobs[i]->held);
  active_ = wanted || failed_;
  return active_ ? std::optional(wait) : std::nullopt;
}

bool Scheduler::IsPaused() {
  const MutexLock lock(mutex);
  return schedule_.paused && held_ && !failed_;
}

void Scheduler::Reassert() {
  if (!active_) return;
  const MutexLock lock(mutex);
  Apply(true);
}

bool Scheduler::HasRoomFor(uint32_t gpu, bool graphics, bool hidden) {
  if (!active_) return true;
  const MutexLock lock(mutex);
  if (!schedule_.turn) return true;
  if (hidden) return false;
  std::set<const ChannelGroup*> groups;
  const Pinned pinned(*this);
  for (const Pinned::Entry& entry : pinned.entries()) {
    const Substance& is = entry.object->is;
    if (is.gpu == gpu && is.group->graphics == graphics) groups.insert(is.group.get());
  }
  return groups.size() <
         size_t{MostGroups(*schedule_.turn)} * (graphics ? 1 : kOthersPerGraphicsGroup);
}

void Scheduler::Apply(bool again) {
  const Pinned pinned(*this);
  failed_ = false;
  SetSlices(pinned);
  std::map<std::tuple<bool, Object*, Object*>, std::vector<Object*>> changes;
  for (const auto& [object, job, device, subdevice] : pinned.entries()) {
    RunState& state = *object->run;
    if (!state.is_channel || (state.held == job->held && !(again && state.held))) continue;
    if (!job->held && state.disabled_by_guest) {
      state.held = false;
    } else {
      changes[{job->held, device, subdevice}].push_back(object);
    }
  }
  for (const auto& [key, channels] : changes) {
    const auto [held, device, subdevice] = key;
    const Client& client = *device->client;
    Hold(client.InDriver(*device),
         subdevice == nullptr ? rm::Target() : client.InDriver(*subdevice), channels, held);
  }
  for (const Pinned::Entry& entry : pinned.entries()) {
    if (!entry.job->held) ScheduleDeferred(*entry.object);
  }
}

// A tenant cannot make this fail by freeing its subdevice, or one channel of a list.
void Scheduler::Hold(rm::Target device, rm::Target subdevice, Objects channels, bool held) {
  const auto send = [&](Objects some) {
    std::vector<uint32_t> handles;
    for (const Object* channel : some) handles.push_back(channel->host);
    const uint32_t status = subdevice.object == 0 ? rm::NV_ERR_OBJECT_NOT_FOUND
                                                  : host_.DisableChannels(subdevice, handles, held);
    if (status != rm::NV_OK) return status;
    for (const Object* channel : some) channel->run->held = held;
    return status;
  };
  if (send(channels) == rm::NV_OK) return;
  const std::optional<rm::Target> own = host_.AllocSubdevice(device);
  if (own) subdevice = *own;
  for (Object* const& channel : channels) {
    Complain(*channel, rm::NV2080_CTRL_CMD_FIFO_DISABLE_CHANNELS, send({&channel, 1}));
  }
  if (own) host_.Free(*own);
}

// The copy engines have run lists of their own, so their groups divide a second turn. A job
// that is held leaves its part to the others.
void Scheduler::SetSlices(const Pinned& pinned) {
  std::map<std::pair<uint32_t, bool>, std::map<ScheduledJob*, std::vector<Object*>>> run_lists;
  std::set<const ChannelGroup*> seen;
  for (const Pinned::Entry& entry : pinned.entries()) {
    const Substance& is = entry.object->is;
    if (entry.object->run->is_channel || entry.job->held || !seen.insert(is.group.get()).second)
      continue;
    run_lists[{*is.gpu, is.group->graphics}][entry.job].push_back(entry.object);
  }
  for (const auto& [run_list, by_job] : run_lists) {
    std::vector<JobGroups> jobs;
    for (const auto& [job, groups] : by_job) {
      jobs.push_back({job->limits.share, static_cast<uint32_t>(groups.size())});
    }
    const std::vector<microseconds> slices = DivideTurn(schedule_.turn, jobs);
    size_t index = 0;
    for (const auto& [job, groups] : by_job) {
      const auto slice = slices.empty() ? std::nullopt : std::optional(slices[index++]);
      for (const Object* group : groups) SetSlice(*group, slice);
    }
  }
}

void Scheduler::SetSlice(const Object& group, std::optional<microseconds> slice) {
  ChannelGroup& state = *group.is.group;
  if (slice == state.our_slice) return;
  const rm::Target target = group.client->InDriver(group);
  if (!state.own_slice) state.own_slice = host_.TimeSlice(target).value_or(kUsualSlice);
  const uint32_t status = host_.SetTimeSlice(target, slice.value_or(*state.own_slice));
  if (status == rm::NV_OK) state.our_slice = slice;
  Complain(group, rm::NVA06C_CTRL_CMD_SET_TIMESLICE, status);
}

void Scheduler::ScheduleDeferred(const Object& object) {
  RunState& state = *object.run;
  const uint32_t control = std::exchange(state.deferred_control, 0);
  if (control == 0) return;
  Complain(object, control,
           rm::Control(host_.driver(), host_.abi(), object.client->InDriver(object), control,
                       state.deferred_params.data(), state.deferred_params.size()));
}

void Scheduler::Complain(const Object& object, uint32_t control, uint32_t status) {
  if (status == rm::NV_OK) return;
  if (const MutexLock lock(objects_mutex_); object.state != Object::State::kLive) return;
  failed_ = true;
  const rm::Call* const call = host_.abi().Find(rm::CallKind::kControl, control);
  const std::string why =
      absl::StrFormat("the driver has answered the broker's own call with %#x", status);
  complain_({call == nullptr ? "" : call->name, control, 0, why});
}

}  // namespace gpukit::broker
