// A seeded random graph as a model, with no protocol involved.

#pragma once

#include <array>
#include <random>
#include <vector>

#include "checker/model.h"
#include "checker/trace.h"

namespace replicheck::testing {

// `kExtraBytes` widens the state, to reach the store's code for long keys.
template <int kExtraBytes = 2>
struct RandomGraph {
  struct State {
    std::uint16_t node;
    std::uint16_t faults;
    std::array<std::uint8_t, kExtraBytes> echo;
  };
  struct Action {
    std::uint16_t kind;  // 1 for a fault.
    std::uint16_t to;
    Fairness fairness;
  };

  RandomGraph(unsigned seed, int nodes, int most_edges, int faults, int groups = 0)
      : max_faults(faults), edges(nodes) {
    std::mt19937 random(seed);
    std::vector<Fairness> promises = {{}};
    for (int group = 0; group < groups; ++group) {
      promises.push_back({random() % 2 == 0 ? Fairness::kWeak : Fairness::kStrong,
                          static_cast<std::uint8_t>(group)});
    }
    for (std::vector<Action>& out : edges) {
      for (unsigned i = random() % (most_edges + 1); i > 0; --i) {
        const bool fault = faults > 0 && random() % 5 == 0;
        out.push_back({fault, static_cast<std::uint16_t>(random() % nodes),
                       fault ? Fairness{} : promises[random() % promises.size()]});
      }
    }
  }

  static State At(int node, int faults) {
    State state{static_cast<std::uint16_t>(node), static_cast<std::uint16_t>(faults), {}};
    state.echo.back() = node % 251;
    return state;
  }

  std::vector<State> FirstStates() const { return {At(0, 0), At(1, 0)}; }
  void Successors(const State& state, Steps<State, Action>& steps) const {
    for (const Action& edge : edges[state.node]) {
      if (state.faults + edge.kind <= max_faults)
        steps.Add(edge) = At(edge.to, state.faults + edge.kind);
    }
  }
  static std::vector<std::string> ActionNames() { return {"step", "fault"}; }
  static int Faults(const State& state) { return state.faults; }
  int MaxFaults() const { return max_faults; }
  static Fairness FairnessOf(const Action& action) { return action.fairness; }
  static Snapshot Describe(const State& state) {
    return {
        {.name = "graph",
         .facts = {{"node", std::int64_t{state.node}}, {"faults", std::int64_t{state.faults}}}}};
  }

  int max_faults;
  std::vector<std::vector<Action>> edges;
};

}  // namespace replicheck::testing
