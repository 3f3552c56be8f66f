// Finds the steps of the reduced search that match a step of the protocol.
//
// The reduced state need not equal the reduced form of the plain one. It may be better off, such as
// by having a late message that need never arrive. Nothing rests on that list being right: a walk
// goes on from the state that the reduced search really has, and must match every later step too.

#pragma once

#include <optional>

#include "model/kafka/reduce/reducer.h"
#include "model/kafka/verify/walker.h"

namespace replicheck::kafka {

class Matcher {
 public:
  Matcher(const Config& config, const Observed& observed, const Reductions& reductions)
      : reducer_(config, observed, reductions) {}

  const Reducer& reducer() const { return reducer_; }

  // The state as the search would store it.
  State Reduced(State state) const;
  // The search's steps, with their states reduced. They are valid until `steps` is used again.
  std::span<KafkaStep> ReducedSteps(const State& state, KafkaSteps& steps) const;

  // Whether `state` is `wanted`, or better off. Both are reduced.
  bool Covers(const State& state, const State& wanted) const;
  // A state that covers `wanted`, a few steps after `from`. It first tries steps like `hint`.
  std::optional<State> Follow(const State& from, const Action& hint, const State& wanted) const;

 private:
  State Settled(State state) const;
  template <class Tried>
  std::optional<State> Seek(const State& from, const State& wanted, int depth, Tried tried) const;

  Reducer reducer_;
};

}  // namespace replicheck::kafka
