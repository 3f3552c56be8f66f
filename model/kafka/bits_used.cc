#include "model/kafka/bits_used.h"

#include "checker/packing.h"
#include "model/kafka/protocol/fields.h"

namespace replicheck::kafka {
namespace {

struct FieldSizer : VisitsAllFields {
  template <class Member, class Greatest>
  void operator()(const char* /*name*/, Member& member, Greatest greatest, bool used = true) const {
    if (used) SetBits(member, greatest);
  }

  template <class Member, class Greatest>
  requires std::is_scalar_v<Member>
  static void SetBits(Member& member, Greatest greatest) {
    member = static_cast<Member>(BitsFor(static_cast<int>(greatest)));
  }
  static void SetBits(MaybeEpoch& epoch, int greatest) { SetBits(epoch.plus_one, greatest); }
  template <class Id, class Bits>
  static void SetBits(SmallSet<Id, Bits>& set, SmallSet<Id, Bits> greatest) {
    set = greatest;
  }
  static void SetBits(Nibbles& nibbles, Nibbles greatest) {
    for (int i = 0; i < Nibbles::kCount; ++i) nibbles.Set(i, BitsFor(greatest[i]));
  }
  template <class Value, class Greatest>
  static void SetBits(PerBroker<Value>& entries, const PerBroker<Greatest>& greatest) {
    for (int i = 0; i < kMaxBrokers; ++i) SetBits(entries.values[i], greatest.values[i]);
  }
};

}  // namespace

State BitsUsedWithin(const Config& config, const Limits& most) {
  State bits;
  const FieldSizer sizer;
  VisitFields(config, most, bits, sizer);
  return bits;
}

}  // namespace replicheck::kafka
