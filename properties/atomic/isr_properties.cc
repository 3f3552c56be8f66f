#include "properties/atomic/isr_properties.h"

#include <optional>

#include "absl/strings/str_cat.h"

namespace replicheck::atomic {
namespace {

struct Gap {
  int leader;
  int member;
};

// A member of an ISR that lacks what a leader has below its HW.
template <bool kControllersIsr>
std::optional<Gap> FindGap(const State& state, int replicas) {
  unsigned leaders = 0;
  for (int id = 0; id < replicas; ++id)
    leaders |= unsigned{state.leader_seen_by(id) == id} * unsigned{state.replicas[id].hw != 0}
               << id;
  for (; leaders != 0; leaders &= leaders - 1) {
    const int id = std::countr_zero(leaders);
    const Replica& leader = state.replicas[id];
    unsigned lacking = leader.length() < leader.hw ? ~0U : 0;
    for (int other = 0; other < kMaxReplicas; ++other) {
      lacking |= unsigned{state.replicas[other].Below(leader.hw) != leader.Below(leader.hw)}
                 << other;
    }
    lacking &= kControllersIsr ? state.isr : leader.isr;
    if (lacking != 0) return Gap{id, std::countr_zero(lacking)};
  }
  return std::nullopt;
}

template <bool kControllersIsr>
Property<AtomicModel> IsrProperty(const char* name, const char* whose, int replicas) {
  auto property = Invariant<AtomicModel>(
      name,
      absl::StrCat("Every member of ", whose, " ISR holds all that a leader has below its HW"),
      [replicas](const State& state) { return !FindGap<kControllersIsr>(state, replicas); });
  property.conclude = [replicas, whose](const Run<AtomicModel>& run, Trace& trace) {
    const Gap gap = FindGap<kControllersIsr>(run.states.back(), replicas).value_or(Gap{});
    trace.conclusion = {absl::StrCat("Replica ", gap.member + 1, " is in ", whose,
                                     " ISR, yet it differs from replica ", gap.leader + 1,
                                     " below that leader's HW of ",
                                     run.states.back().replicas[gap.leader].hw, ".")};
  };
  return property;
}

}  // namespace

std::vector<Property<AtomicModel>> IsrProperties(int replicas) {
  return {IsrProperty<false>("weak-isr", "the leader's own", replicas),
          IsrProperty<true>("strong-isr", "the controller's", replicas)};
}

}  // namespace replicheck::atomic
