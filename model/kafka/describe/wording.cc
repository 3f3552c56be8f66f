#include "model/kafka/describe/wording.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "text/words.h"

namespace replicheck::kafka {
namespace {

// "m1 and m2", but "m1 to m4" for three or more in a row. The number 0 is never part of a row.
std::string ListedOrRange(const std::vector<std::string>& words, const std::vector<int>& numbers) {
  const auto gap =
      std::ranges::adjacent_find(numbers, [](int a, int b) { return a == 0 || b != a + 1; });
  return words.size() > 2 && gap == numbers.end() ? words.front() + " to " + words.back()
                                                  : Listed(words);
}

}  // namespace

std::string BrokerName(BrokerId id) { return id == kNobody ? "none" : absl::StrCat("broker ", id); }

std::vector<std::string> Members(BrokerSet brokers) {
  std::vector<std::string> members;
  for (const BrokerId id : brokers) members.push_back(absl::StrCat(id));
  return members;
}

std::string BrokerNames(BrokerSet brokers) {
  return (brokers.size() == 1 ? "broker " : "brokers ") + Listed(Members(brokers));
}

std::string IsrText(BrokerSet brokers) { return "{" + absl::StrJoin(Members(brokers), ", ") + "}"; }

std::string MessageName(MessageId message) { return absl::StrCat("m", message); }

std::vector<std::string> MessageNames(MessageSet messages) {
  std::vector<std::string> names;
  for (const MessageId message : messages) names.push_back(MessageName(message));
  return names;
}

std::string RecordNames(const State& state, RecordSet records) {
  std::vector<std::string> names;
  std::vector<int> messages;
  for (const RecordId record : records) {
    const MessageId message = state.message_of(record);
    messages.push_back(message);
    names.push_back(state.holes.contains(record) ? "a hole"
                    : message == kNoMessage      ? "the earlier records"
                                                 : MessageName(message));
  }
  return ListedOrRange(names, messages);
}

std::string RecordsAtOffsets(const Config& config, const State& state, RecordSet records) {
  std::vector<std::string> offsets;
  std::vector<int> places;
  bool several = records.size() > 1;
  for (const RecordId record : records) {
    places.push_back(state.message_of(record) == kNoMessage ? 0 : state.offset_of(record) + 1);
    if (record == config.base() && config.first_offset > 1) {
      offsets.push_back(absl::StrCat("0 to ", config.first_offset - 1));
      several = true;
    } else if (state.offset_of(record) != kNowhere) {
      offsets.push_back(absl::StrCat(config.RealOffset(state.offset_of(record))));
    }
  }
  if (offsets.empty()) return RecordNames(state, records);
  return absl::StrCat(RecordNames(state, records), several ? " (offsets " : " (offset ",
                      ListedOrRange(offsets, places), ")");
}

Election HowElected(const Config& config, const State& before, const State& after) {
  const Controller& old = before.controller;
  const BrokerId winner = after.controller.leader;
  if (old.isr.contains(winner)) return Election::kFromIsr;
  // An unclean restart takes a broker out of the ELR in the very step that may elect it.
  const Broker& was = before.broker(winner);
  const bool leaves_elr =
      config.rules.unclean_restart_detection && !was.running() && !was.stopped_cleanly;
  if (old.last_known_leader == winner && (!old.elr.contains(winner) || leaves_elr)) {
    return Election::kLastKnownLeader;
  }
  return old.elr.contains(winner) ? Election::kFromElr : Election::kUnclean;
}

}  // namespace replicheck::kafka
