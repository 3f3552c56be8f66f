#include "checker/search.h"

#include <algorithm>

#include "checker/level_search.h"
#include "checker/liveness.h"
#include "checker/search_archive.h"
#include "checker/sharing.h"
#include "text/status.h"

namespace replicheck {
namespace {

class BudgetedSearch {
 public:
  BudgetedSearch(const Task& task, const SearchOptions& options, SearchArchive* archive)
      : task_(task), options_(options), archive_(archive), properties_(task.properties()) {
    result_.findings.resize(properties_.size());
  }

  absl::StatusOr<SearchResult> Run() && {
    const SearchPosition* saved = archive_ != nullptr ? archive_->position() : nullptr;
    if (saved != nullptr && saved->finished) return saved->result;
    int budget = 0;
    if (saved != nullptr) {
      budget = saved->fault_budget + 1;
      RETURN_IF_ERROR(Resume(*saved));
    } else if (archive_ != nullptr) {
      AllowForLoading();
    }
    for (; budget <= task_.max_faults() && GoesOn(); ++budget) RETURN_IF_ERROR(Start(budget));
    if (archive_ != nullptr && result_.stopped == StopReason::kNone)
      archive_->SaveFinished(result_);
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

  absl::Status Start(int budget) {
    const std::unique_ptr<StateSpace> space = task_.Space(budget);
    if (std::ranges::any_of(space->FirstKeys(), &Key::empty)) {
      return absl::InternalError(
          "a first state has faults, or bits that the model does not declare");
    }
    LevelSearch search(*space, options_, budget);
    if (MostOverRanks(options_.ranks, search.store().full() ? 1 : 0) != 0) {
      result_.stopped = StopReason::kMemory;
    }
    return SearchWithin(*space, search, budget);
  }

  absl::Status Resume(const SearchPosition& saved) {
    result_ = saved.result;
    const int budget = saved.fault_budget;
    const std::unique_ptr<StateSpace> space = task_.Space(budget);
    auto store =
        std::make_unique<StateStore>(space->key_bytes(), options_.memory_bytes, options_.threads);
    ASSIGN_OR_RETURN(const SearchArchive::Loaded loaded, archive_->Load(*store, options_));
    AllowForLoading();
    result_.stopped = loaded.stopped;
    if (loaded.stopped != StopReason::kNone) return absl::OkStatus();
    LevelSearch search(*space, options_, budget, std::move(store),
                       {loaded.expanded_to, saved.result.fired, saved.frontier_hits});
    return SearchWithin(*space, search, budget);
  }

  void AllowForLoading() {
    if (options_.deadline) *options_.deadline += archive_->time_loading();
  }

  void Save(const LevelSearch& search, int budget) {
    if (archive_ == nullptr) return;
    const LevelSearch::Cursor& cursor = search.cursor();
    archive_->Save({.fault_budget = budget,
                    .result = {.findings = result_.findings,
                               .states = search.store().size(),
                               .depth = search.depth(),
                               .fired = cursor.fired},
                    .frontier_hits = cursor.hits},
                   search.key_bytes(), search.store(), cursor.expanded_to);
  }

  void Count(const LevelSearch& search) {
    result_.states = SumOverRanks(options_.ranks, search.store().size());
    result_.depth = search.depth();
    result_.fired = SumOverRanks(options_.ranks, search.fired());
    if (options_.ranks == nullptr) return;
    result_.states_on_rank = FromEachRank(options_.ranks, search.store().size());
    result_.bytes_exchanged = SumOverRanks(options_.ranks, search.bytes_sent());
  }

  absl::Status SearchWithin(const StateSpace& space, LevelSearch& search, int budget) {
    while (search.has_frontier() && GoesOn()) RETURN_IF_ERROR(SearchLevel(search, budget));
    Count(search);
    if (search.has_frontier() || result_.stopped != StopReason::kNone) return absl::OkStatus();

    const bool lost_successors = LostSuccessors();
    MarkClear(lost_successors ? 0 : Open(std::not_fn(IsLiveness)), budget);
    if (const PropertyMask open = Open(IsLiveness); open != 0 && !lost_successors) {
      Save(search, budget);  // What follows cannot be saved.
      RETURN_IF_ERROR(SearchForLassos(space, search, open, budget));
    }
    result_.explored_everything = budget == task_.max_faults() && !lost_successors;
    return absl::OkStatus();
  }

  absl::Status SearchLevel(LevelSearch& search, int budget) {
    const int depth = search.frontier_level();
    const LevelSearch::Level level = search.ExpandFrontier(
        Open(std::not_fn(IsLiveness)),
        archive_ != nullptr ? std::optional(archive_->next_save()) : std::nullopt);
    if (level.overflowed) {
      return absl::InternalError("a state has set a bit that the model does not declare as used");
    }
    result_.stopped = level.stopped;
    if (!level.closed && archive_ != nullptr) {
      Save(search, budget);
      // The rest of the level may have a lesser hit, so these wait for the run that finishes it.
      // Out of memory, there may never be one.
      if (level.stopped != StopReason::kMemory) return absl::OkStatus();
    }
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
  SearchOptions options_;
  SearchArchive* archive_;
  const std::vector<PropertyInfo>& properties_;
  SearchResult result_;
};

}  // namespace

StopReason SearchOptions::ReasonToStop() const {
  if (interrupted != nullptr && *interrupted) return StopReason::kSignal;
  const bool late = deadline && std::chrono::steady_clock::now() >= *deadline;
  return late ? StopReason::kTime : StopReason::kNone;
}

absl::StatusOr<SearchResult> Search(const Task& task, const SearchOptions& options,
                                    SearchArchive* archive) {
  if (task.properties().size() > kMaxProperties) {
    return BadInput("too many properties: one search takes at most ", kMaxProperties);
  }
  return BudgetedSearch(task, options, archive).Run();
}

}  // namespace replicheck
