// Where one task's search keeps its progress, to go on from it in another process.

#pragma once

#include <chrono>
#include <map>

#include "absl/status/statusor.h"
#include "checker/search.h"
#include "checker/state_store.h"

namespace replicheck {

// Null if the task has no such space.
std::unique_ptr<StateSpace> SpaceOf(const Task& task, Stage stage, int fault_budget);

// All that a search knows, apart from its states.
struct SearchPosition {
  bool finished = false;
  int fault_budget = 0;
  SearchResult result;
  std::map<int, Key> frontier_hits;  // In the part of the frontier that has been expanded.
  Stage stage = Stage::kTracing;
  bool scouted = false;  // The scout has been through this budget, and has not found all.
  int spaces_begun = 0;  // One space may be begun twice, so this tells the two apart.
};

class SearchArchive {
 public:
  struct Loaded {
    StateStore::Mark expanded_to;
    StopReason stopped = StopReason::kNone;  // If so, the store is of no use.
  };

  virtual ~SearchArchive() = default;

  // Null if nothing has been saved.
  virtual const SearchPosition* position() const = 0;
  // Fills an empty store with the states of an unfinished position.
  virtual absl::StatusOr<Loaded> Load(StateStore& store, const SearchOptions& options) = 0;
  // In all, for all tasks. It does not count against a time limit, or a short one would leave no
  // time to search.
  virtual std::chrono::steady_clock::duration time_loading() const = 0;

  virtual std::chrono::steady_clock::time_point next_save() const = 0;
  // The store's last closed level is the frontier. Its open level has at least the successors of
  // the states before `expanded_to`. A failure is the archive's to report: the search goes on.
  virtual void Save(const SearchPosition& position, int key_bytes, const StateStore& store,
                    const StateStore::Mark& expanded_to) = 0;
  virtual void SaveFinished(const SearchResult& result) = 0;
};

}  // namespace replicheck
