// Where the fields of a state lie, as the visitor of fields.h finds them.

#pragma once

#include <cstring>
#include <set>
#include <string>
#include <vector>

#include "model/kafka/protocol/fields.h"

namespace replicheck::kafka {

struct FieldPlace {
  std::string name;
  std::size_t start;
  std::size_t size;
  bool names_a_broker;
};

template <class Base>
struct FieldLister : Base {
  template <class Member, class Greatest>
  void operator()(const char* name, Member& member, Greatest, bool /*used*/ = true) {
    const auto start =
        reinterpret_cast<const char*>(&member) - reinterpret_cast<const char*>(state);
    const bool is_epoch = std::same_as<Member, Epoch> || std::same_as<Member, MaybeEpoch>;
    places.push_back(
        {name, static_cast<std::size_t>(start), sizeof(Member), !PlainField<Member> && !is_epoch});
  }

  const State* state;
  std::vector<FieldPlace> places;
};

template <class Base>
std::vector<FieldPlace> FieldsOf(const Config& config, const Limits& most, State state) {
  FieldLister<Base> lister{.state = &state};
  VisitFields(config, most, state, lister);
  return lister.places;
}

// With as many brokers, records and old versions as a state can hold.
inline const std::vector<FieldPlace>& AllFields() {
  static const std::vector<FieldPlace> all = FieldsOf<VisitsAllFields>(
      {.replicas = kMaxBrokers}, {.records = kMaxRecords, .old_versions = kMaxBacklog}, {});
  return all;
}

inline std::set<std::string> ChangedFields(const State& before, const State& after) {
  std::set<std::string> changed;
  for (const FieldPlace& field : AllFields()) {
    if (std::memcmp(reinterpret_cast<const char*>(&before) + field.start,
                    reinterpret_cast<const char*>(&after) + field.start, field.size) != 0) {
      changed.insert(field.name);
    }
  }
  return changed;
}

}  // namespace replicheck::kafka
