// A short, plainly right search: the oracle for the fast one.

#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "checker/property.h"

namespace replicheck::testing {

template <class State>
std::string BytesOf(const State& state) {
  return {reinterpret_cast<const char*>(&state), sizeof(State)};
}

template <Model M>
struct Reference {
  std::vector<typename M::State> states;  // In order of distance.
  std::vector<int> distances;
  std::uint64_t transitions = 0;

  // The fewest faults, then steps, with which a run hits the property.
  std::optional<std::pair<int, int>> Simplest(const M& model, const Property<M>& property) const {
    std::set<std::pair<int, int>> costs;
    for (std::size_t i = 0; i < states.size(); ++i) {
      if (property.IsHit(states[i])) costs.emplace(FaultsOf(model, states[i]), distances[i]);
    }
    return costs.empty() ? std::nullopt : std::optional(*costs.begin());
  }
};

template <Model M>
Reference<M> ReferenceSearch(const M& model) {
  Reference<M> found;
  std::unordered_map<std::string, std::size_t> indices;
  const auto visit = [&](typename M::State state, int distance) {
    if constexpr (requires { model.Reduce(state); }) model.Reduce(state);
    const auto [entry, added] = indices.emplace(BytesOf(state), found.states.size());
    if (added) {
      found.states.push_back(state);
      found.distances.push_back(distance);
    }
    return entry->second;
  };
  for (const auto& state : model.FirstStates()) visit(state, 0);
  Steps<typename M::State, typename M::Action> steps;
  for (std::size_t i = 0; i < found.states.size(); ++i) {
    const auto state = found.states[i];
    steps.Reset(state);
    model.Successors(state, steps);
    for (const auto& step : steps.all()) {
      if (visit(step.state, found.distances[i] + 1) != i) ++found.transitions;
    }
  }
  return found;
}

}  // namespace replicheck::testing
