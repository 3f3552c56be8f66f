#include "properties/atomic_properties.h"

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
  for (int id = 0; id < replicas; ++id) {
    const Replica& leader = state.replicas[id];
    if (leader.hw == 0 || state.leader_seen_by(id) != id) continue;
    for (unsigned rest = kControllersIsr ? state.isr : leader.isr; rest != 0; rest &= rest - 1) {
      const int member = std::countr_zero(rest);
      if (leader.length() < leader.hw ||
          state.replicas[member].Below(leader.hw) != leader.Below(leader.hw)) {
        return Gap{id, member};
      }
    }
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
