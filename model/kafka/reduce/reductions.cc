#include "model/kafka/reduce/reductions.h"

#include <vector>

#include "model/kafka/reduce/dead_fields.h"
#include "model/kafka/reduce/empty_epochs.h"
#include "model/kafka/reduce/epoch_order.h"
#include "model/kafka/reduce/epoch_ranks.h"
#include "model/kafka/reduce/failing_expansions.h"
#include "model/kafka/reduce/highest_hws.h"
#include "model/kafka/reduce/idle_positions.h"
#include "model/kafka/reduce/idle_versions.h"
#include "model/kafka/reduce/known_returns.h"
#include "model/kafka/reduce/late_fetches.h"
#include "model/kafka/reduce/lesser_faults.h"
#include "model/kafka/reduce/newest_versions.h"
#include "model/kafka/reduce/no_flushes.h"
#include "model/kafka/reduce/prompt_answers.h"
#include "model/kafka/reduce/prompt_metadata.h"
#include "model/kafka/reduce/prompt_restarts.h"
#include "model/kafka/reduce/read_versions.h"
#include "model/kafka/reduce/settled_states.h"
#include "model/kafka/reduce/symmetry.h"
#include "model/kafka/reduce/unchanged_answers.h"

namespace replicheck::kafka {

// Checkpoints list the reductions that are off in this order.
std::span<const ReductionInfo> ReductionTable() {
  static const std::vector<ReductionInfo> table = {
      SymmetryInfo(),          DeadFieldsInfo(),       EpochOrderInfo(),     EpochRanksInfo(),
      LateFetchesInfo(),       LesserFaultsInfo(),     NewestVersionsInfo(), PromptAnswersInfo(),
      ReadVersionsInfo(),      UnchangedAnswersInfo(), PromptMetadataInfo(), PromptRestartsInfo(),
      HighestHwsInfo(),        NoFlushesInfo(),        SettledStatesInfo(),  IdleVersionsInfo(),
      FailingExpansionsInfo(), KnownReturnsInfo(),     EmptyEpochsInfo(),    IdlePositionsInfo()};
  return table;
}

Reductions AllReductions() {
  Reductions all;
  for (const ReductionInfo& info : ReductionTable()) all.*info.field = true;
  return all;
}

Reductions ReductionsWithoutSwitch() {
  Reductions some;
  for (const ReductionInfo& info : ReductionTable()) {
    some.*info.field = info.switched_by == ReductionInfo::Switch::kNone;
  }
  return some;
}

Reductions ForTraces(Reductions wanted) {
  for (const ReductionInfo& info : ReductionTable()) {
    if (info.only_for_proofs) wanted.*info.field = false;
  }
  return wanted;
}

Reductions SoundReductions(const Config& config, const Features& features, Reductions wanted) {
  const auto is_sound = [&](const ReductionInfo& info, const Config& narrowed) {
    return info.sound_with.includes(features) && info.needs(narrowed) &&
           (info.builds_on == nullptr || wanted.*info.builds_on);
  };
  // `epoch-order` needs failing expansions in some releases, and they are of no use without it.
  Config narrowed = config;
  if (wanted.failing_expansions && is_sound(FailingExpansionsInfo(), config)) {
    LetExpansionsFail(narrowed);
  }
  for (const ReductionInfo& info : ReductionTable()) {
    if (!is_sound(info, narrowed)) wanted.*info.field = false;
  }
  if (!wanted.epoch_order) wanted.failing_expansions = false;
  return wanted;
}

}  // namespace replicheck::kafka
