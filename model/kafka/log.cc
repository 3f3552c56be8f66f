#include "model/kafka/log.h"

namespace replicheck::kafka {

void EpochCache::Assign(Epoch epoch, Offset start, bool evicting) {
  if (const int length = Length(); length > 0) {
    const bool starts_no_earlier = start >= length - 1;
    if (!evicting && !(epoch > Latest() && starts_no_earlier)) return;
    if (epoch == Latest() && starts_no_earlier) return;
    for (int offset = 0; offset < length; ++offset) {
      if (offset >= start || starts[offset] > epoch) starts[offset] = 0;
    }
  }
  starts[start] = epoch + 1;
}

std::optional<EpochEnd> EpochCache::EndOf(Epoch epoch, Offset leo, bool answers_older) const {
  std::optional<Epoch> at_or_below;
  for (int offset = 0, length = Length(); offset < length; ++offset) {
    if (starts[offset] == 0) continue;
    const Epoch cached = starts[offset] - 1;
    if (cached <= epoch) {
      at_or_below = cached;
    } else if (at_or_below || answers_older) {
      return EpochEnd{at_or_below.value_or(epoch), static_cast<Offset>(offset)};
    } else {
      return std::nullopt;
    }
  }
  if (at_or_below == epoch) return EpochEnd{epoch, leo};
  return std::nullopt;
}

void EpochCache::DropFrom(int offset) {
  for (int length = Length(); offset < length; ++offset) starts[offset] = 0;
}

}  // namespace replicheck::kafka
