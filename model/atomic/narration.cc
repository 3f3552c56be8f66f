// The atomic model's states and steps in words.

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "model/atomic/atomic_model.h"

namespace replicheck::atomic {
namespace {

std::string ReplicaName(int id) { return id < 0 ? "none" : absl::StrCat("replica ", id + 1); }

std::vector<std::string> Members(unsigned set) {
  std::vector<std::string> members;
  for (; set != 0; set &= set - 1) members.push_back(absl::StrCat(std::countr_zero(set) + 1));
  return members;
}

std::vector<Fact> ViewFacts(int epoch, int leader, unsigned isr) {
  return {
      {"epoch", std::int64_t{epoch - 1}}, {"leader", ReplicaName(leader)}, {"isr", Members(isr)}};
}

std::string TextOf(const State& before, const Action& action, const State& after) {
  const std::string who = ReplicaName(action.replica);
  const Replica& replica = after.replicas[action.replica];
  const std::string decision = absl::StrCat(" (epoch ", after.epoch - 1, ", ISR {",
                                            absl::StrJoin(Members(after.isr), ", "), "})");
  switch (action.kind) {
    case Action::kElect:
      return absl::StrCat("the controller elects ", who, decision);
    case Action::kEvict:
      return absl::StrCat("the controller evicts ", who, decision);
    case Action::kBecomeLeader:
      return absl::StrCat(who, " becomes leader in epoch ", action.other - 1);
    case Action::kBecomeFollower:
      return absl::StrCat(who, " follows ", ReplicaName(after.leader_seen_by(action.replica)),
                          " in epoch ", action.other - 1,
                          replica.log == before.replicas[action.replica].log
                              ? ""
                              : absl::StrCat(" and cuts its log to ", replica.length()));
    case Action::kWrite:
      return absl::StrCat(who, " appends m", after.written, " at offset ", replica.length() - 1);
    case Action::kReplicate:
      return absl::StrCat(who, " copies m", replica.id_at(replica.length() - 1), " from ",
                          ReplicaName(action.other));
    case Action::kAdvanceHw:
      return absl::StrCat(who, " raises its HW to ", replica.hw);
    case Action::kShrinkIsr:
      return absl::StrCat(who, " drops ", ReplicaName(action.other), " from the ISR");
    case Action::kExpandIsr:
      return absl::StrCat(who, " adds ", ReplicaName(action.other), " to the ISR");
  }
  return "";
}

}  // namespace

std::vector<std::string> AtomicModel::ActionNames() {
  return {"elect",     "evict",      "become-leader", "become-follower", "write",
          "replicate", "advance-hw", "shrink-isr",    "expand-isr"};
}

Snapshot AtomicModel::Describe(const State& state) const {
  Snapshot parties = {
      {.name = "controller", .facts = ViewFacts(state.epoch, state.leader(), state.isr)}};
  for (int id = 0; id < config_.replicas; ++id) {
    const Replica& replica = state.replicas[id];
    LogView log{.leo = replica.length(), .hw = replica.hw};
    for (int offset = 0; offset < replica.length(); ++offset) {
      log.cells.push_back({.offset = offset,
                           .label = absl::StrCat("m", replica.id_at(offset)),
                           .epoch = state.epoch_of(replica.id_at(offset)) - 1});
    }
    Party party{.name = ReplicaName(id),
                .log = log,
                .facts = ViewFacts(replica.epoch, state.leader_seen_by(id), replica.isr)};
    if (state.leader_seen_by(id) == id) {
      party.badges.emplace_back(replica.epoch == state.epoch ? "leader" : "stale leader");
    }
    if ((state.isr >> id & 1) != 0) party.badges.emplace_back("ISR");
    parties.push_back(std::move(party));
  }
  return parties;
}

Step AtomicModel::Describe(const State& before, const Action& action, const State& after) const {
  Step step{.arguments = {{"replica", std::int64_t{action.replica + 1}},
                          {"other", std::int64_t{action.other}}},
            .text = TextOf(before, action, after),
            .actor = action.kind <= Action::kEvict ? "controller" : ReplicaName(action.replica)};
  if (action.kind == Action::kBecomeLeader || action.kind == Action::kBecomeFollower) {
    step.arrows = {{"controller", step.actor, absl::StrCat("epoch ", action.other - 1)}};
  } else if (action.kind == Action::kReplicate) {
    step.arrows = {{ReplicaName(action.other), step.actor, "record"}};
  } else if (action.kind >= Action::kShrinkIsr) {
    step.arrows = {{step.actor, "controller", "new ISR"}};
  }
  return step;
}

}  // namespace replicheck::atomic
