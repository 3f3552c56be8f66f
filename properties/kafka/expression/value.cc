#include "properties/kafka/expression/value.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "model/kafka/describe/wording.h"

namespace replicheck::expression {

std::string TypeName(Type type) {
  constexpr std::array kNames = {"a condition",      "an integer",       "a broker",
                                 "a record",         "'none'",           "a set of brokers",
                                 "a set of records", "a set of offsets", "a set of messages",
                                 "the empty set"};
  return kNames[static_cast<int>(type)];
}

std::string ValueText(const kafka::Config& config, const kafka::State& state, Type type,
                      Value value) {
  if (value == kNoValue) return "none";
  if (type == Type::kBoolean) return value != 0 ? "true" : "false";
  if (type == Type::kInteger) return absl::StrCat(value);
  if (type == Type::kBroker) return kafka::BrokerName(static_cast<BrokerId>(value));
  if (type == Type::kRecord)
    return RecordsAtOffsets(config, state, RecordSet::Of(static_cast<RecordId>(value)));
  std::vector<std::string> members;
  for (const int id : IdsOf(value)) {
    members.push_back(ValueText(config, state, MemberType(type), MemberWithId(config, type, id)));
  }
  return "{" + absl::StrJoin(members, ", ") + "}";
}

}  // namespace replicheck::expression
