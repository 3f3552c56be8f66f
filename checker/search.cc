#include "checker/search.h"

#include <algorithm>

#include "checker/level_search.h"
#include "checker/liveness.h"
#include "text/status.h"

namespace replicheck {
namespace {

class BudgetedSearch {
 public:
  BudgetedSearch(const Task& task, const SearchOptions& options)
      : task_(task), options_(options), properties_(task.properties()) {
    result_.findings.resize(properties_.size());
  }

  absl::StatusOr<SearchResult> Run() && {
    for (int budget = 0; budget <= task_.max_faults() && GoesOn(); ++budget) {
      RETURN_IF_ERROR(SearchWithin(budget));
    }
    return std::move(result_);
  }

 private:
  // The properties not yet hit, of the kinds that `wanted` accepts.
  template <class Wanted>
  PropertyMask Open(Wanted wanted) const {
    PropertyMask open = 0;
    for (std::size_t i = 0; i < properties_.size(); ++i) {
      if (!result_.findings[i].hit && wanted(properties_[i])) open |= PropertyMask{1} << i;
    }
    return open;
  }

  bool GoesOn() const {
    return result_.stopped == StopReason::kNone &&
           (options_.full || Open([](const PropertyInfo& p) { return p.asked(); }) != 0);
  }

  absl::Status SearchWithin(int budget) {
    const std::unique_ptr<StateSpace> space = task_.Space(budget);
    if (std::ranges::any_of(space->FirstKeys(), &Key::empty)) {
      return absl::InternalError(
          "a first state has faults, or bits that the model does not declare");
    }
    LevelSearch search(*space, options_, budget);
    if (search.store().full()) result_.stopped = StopReason::kMemory;
    while (search.has_frontier() && GoesOn()) RETURN_IF_ERROR(SearchLevel(search, budget));
    result_.states = search.store().size();
    result_.depth = search.depth();
    result_.fired = search.fired();
    if (search.has_frontier() || result_.stopped != StopReason::kNone) return absl::OkStatus();

    const bool lost_successors = LostSuccessors();
    MarkClear(lost_successors ? 0 : Open(std::not_fn(IsLiveness)), budget);
    if (const PropertyMask open = Open(IsLiveness); open != 0 && !lost_successors) {
      RETURN_IF_ERROR(SearchForLassos(*space, search, open, budget));
    }
    result_.explored_everything = budget == task_.max_faults() && !lost_successors;
    return absl::OkStatus();
  }

  absl::Status SearchLevel(LevelSearch& search, int budget) {
    const int depth = search.frontier_level();
    const LevelSearch::Level level = search.ExpandFrontier(Open(std::not_fn(IsLiveness)));
    if (level.overflowed) {
      return absl::InternalError("a state has set a bit that the model does not declare as used");
    }
    result_.stopped = level.stopped;
    for (const auto& [property, key] : level.hits) {
      const PropertyInfo& info = properties_[property];
      if (info.kind == PropertyKind::kSanity) {
        return absl::InternalError("the model breaks its own invariant: " + info.meaning);
      }
      Finding& finding = result_.findings[property];
      finding.hit = true;
      if (!info.asked()) continue;
      ASSIGN_OR_RETURN(std::vector<Key> keys, search.PathTo(key, depth));
      finding.path = Path{.fault_budget = budget, .keys = std::move(keys)};
    }
    return absl::OkStatus();
  }

  absl::Status SearchForLassos(const StateSpace& space, const LevelSearch& search,
                               PropertyMask open, int budget) {
    ASSIGN_OR_RETURN(Lassos lassos, FindLassos(space, search, open, options_));
    result_.stopped = lassos.stopped;
    for (auto& [property, path] : lassos.paths) {
      path.fault_budget = budget;
      result_.findings[property].hit = true;
      result_.findings[property].path = std::move(path);
    }
    if (lassos.stopped == StopReason::kNone) MarkClear(Open(IsLiveness), budget);
    return absl::OkStatus();
  }

  bool LostSuccessors() const {
    for (std::size_t i = 0; i < properties_.size(); ++i) {
      if (properties_[i].kind == PropertyKind::kCapacity && result_.findings[i].hit) return true;
    }
    return false;
  }

  void MarkClear(PropertyMask properties, int budget) {
    for (; properties != 0; properties &= properties - 1) {
      result_.findings[std::countr_zero(properties)].clear_up_to_faults = budget;
    }
  }

  static bool IsLiveness(const PropertyInfo& info) { return info.kind == PropertyKind::kSettles; }

  const Task& task_;
  const SearchOptions& options_;
  const std::vector<PropertyInfo>& properties_;
  SearchResult result_;
};

}  // namespace

StopReason SearchOptions::ReasonToStop() const {
  if (interrupted != nullptr && *interrupted) return StopReason::kSignal;
  const bool late = deadline && std::chrono::steady_clock::now() >= *deadline;
  return late ? StopReason::kTime : StopReason::kNone;
}

absl::StatusOr<SearchResult> Search(const Task& task, const SearchOptions& options) {
  if (task.properties().size() > kMaxProperties) {
    return BadInput("too many properties: one search takes at most ", kMaxProperties);
  }
  return BudgetedSearch(task, options).Run();
}

}  // namespace replicheck
