#include "model/kafka/wording.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "text/words.h"

namespace replicheck::kafka {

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
  for (const RecordId record : records) {
    const MessageId message = state.message_of(record);
    names.push_back(message == 0 ? "the earlier records" : MessageName(message));
  }
  return Listed(names);
}

std::string RecordsAtOffsets(const Config& config, const State& state, RecordSet records) {
  std::vector<std::string> offsets;
  bool several = records.size() > 1;
  for (const RecordId record : records) {
    if (state.message_of(record) == 0 && config.first_offset > 1) {
      offsets.push_back(absl::StrCat("0 to ", config.first_offset - 1));
      several = true;
    } else if (state.offset_of(record) != kNowhere) {
      offsets.push_back(absl::StrCat(config.RealOffset(state.offset_of(record))));
    }
  }
  if (offsets.empty()) return RecordNames(state, records);
  return absl::StrCat(RecordNames(state, records), several ? " (offsets " : " (offset ",
                      Listed(offsets), ")");
}

}  // namespace replicheck::kafka
