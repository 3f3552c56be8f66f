#include "model/kafka/reduce/reductions.h"

#include <vector>

#include "model/kafka/reduce/dead_fields.h"
#include "model/kafka/reduce/epoch_order.h"
#include "model/kafka/reduce/epoch_ranks.h"
#include "model/kafka/reduce/late_fetches.h"
#include "model/kafka/reduce/lesser_faults.h"
#include "model/kafka/reduce/newest_versions.h"
#include "model/kafka/reduce/prompt_answers.h"
#include "model/kafka/reduce/read_versions.h"
#include "model/kafka/reduce/symmetry.h"
#include "model/kafka/reduce/unchanged_answers.h"

namespace replicheck::kafka {

// Checkpoints list the reductions that are off in this order.
std::span<const ReductionInfo> ReductionTable() {
  static const std::vector<ReductionInfo> table = {
      SymmetryInfo(),     DeadFieldsInfo(),      EpochOrderInfo(),     EpochRanksInfo(),
      LateFetchesInfo(),  LesserFaultsInfo(),    NewestVersionsInfo(), PromptAnswersInfo(),
      ReadVersionsInfo(), UnchangedAnswersInfo()};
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

Reductions SoundReductions(const Config& config, const Features& features, Reductions wanted) {
  for (const ReductionInfo& info : ReductionTable()) {
    if (!info.sound_with.includes(features) || !info.needs(config)) wanted.*info.field = false;
  }
  return wanted;
}

}  // namespace replicheck::kafka
