#include "checker/replay.h"

namespace replicheck {

bool SameState(Snapshot a, Snapshot b) {
  for (Snapshot* snapshot : {&a, &b}) {
    for (Party& party : *snapshot) {
      if (!party.log) continue;
      for (Cell& cell : party.log->cells) cell.mark = Cell::Mark::kNone;
    }
  }
  return a == b;
}

}  // namespace replicheck
