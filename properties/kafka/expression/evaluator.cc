// Kleene's three-valued logic, in which no result depends on the order of a set's members. That
// keeps symmetry sound.

#include <algorithm>

#include "properties/kafka/expression/expression.h"

namespace replicheck::expression {
namespace {

Value ReadWord(const Node& node, Evaluator& evaluator);

// Most nodes are leaves, and they are spared the call and the big switch.
inline Value ValueOf(const Node& node, Evaluator& evaluator) {
  if (node.op == Op::kVariable) return evaluator.variables[node.slot];
  return node.op == Op::kWord ? ReadWord(node, evaluator) : evaluator.Evaluate(node);
}

Value ReadWord(const Node& node, Evaluator& evaluator) {
  Reading reading{evaluator.config, evaluator.state, 0, 0};
  if (node.word->owner) reading.owner = ValueOf(node.parts[0], evaluator);
  if (node.word->index) reading.index = ValueOf(node.parts[1], evaluator);
  if (reading.owner == kNoValue || reading.index == kNoValue) return kNoValue;
  return node.word->read(reading);
}

Value Connect(const Node& node, Evaluator& evaluator) {
  const Value decisive = node.op == Op::kAnd ? 0 : 1;
  const Value left = ValueOf(node.parts[0], evaluator);
  if (left == (node.op == Op::kOr ? 1 : 0)) return decisive;
  const Value right = ValueOf(node.parts[1], evaluator);
  return left == kNoValue && right != decisive ? kNoValue : right;
}

Value Quantify(const Node& node, Evaluator& evaluator) {
  const Value set = ValueOf(node.parts[0], evaluator);
  if (set == kNoValue) return kNoValue;
  const Value decisive = node.op == Op::kExists ? 1 : 0;
  Value result = 1 - decisive;
  for (const int id : IdsOf(set)) {
    evaluator.Bind(node, id);
    const Value body = ValueOf(node.parts[1], evaluator);
    if (body == decisive) return decisive;
    if (body == kNoValue) result = kNoValue;
  }
  return result;
}

Value Gather(const Node& node, Evaluator& evaluator) {
  const Value set = ValueOf(node.parts[0], evaluator);
  if (set == kNoValue) return kNoValue;
  Value result = node.op == Op::kLeast || node.op == Op::kMost ? kNoValue : 0;
  for (const int id : IdsOf(set)) {
    evaluator.Bind(node, id);
    const Value body = ValueOf(node.parts[1], evaluator);
    if (body == kNoValue) return kNoValue;
    if (node.op == Op::kCount) {
      result += body;
    } else if (node.op == Op::kFilter) {
      result |= body << (id - 1);
    } else if (result == kNoValue || (body < result) == (node.op == Op::kLeast)) {
      result = body;
    }
  }
  return result;
}

Value Collect(const Node& node, Evaluator& evaluator) {
  Ids ids;
  for (const Node& part : node.parts) {
    const Value member = ValueOf(part, evaluator);
    if (member == kNoValue) return kNoValue;
    ids.insert(member);
  }
  return ids.bits;
}

bool HasMember(const kafka::Config& config, Type type, Value set, Value member) {
  if (type == Type::kBrokers || type == Type::kRecords) return IdsOf(set).contains(member);
  for (const int id : IdsOf(set)) {
    if (MemberWithId(config, type, id) == member) return true;
  }
  return false;
}

Value Apply(const Node& node, Evaluator& evaluator) {
  const Value a = ValueOf(node.parts[0], evaluator);
  const Value b = node.op > Op::kSize ? ValueOf(node.parts[1], evaluator) : 0;
  if (a == kNoValue || b == kNoValue) return kNoValue;
  // clang-format off
  switch (node.op) {
    case Op::kNot: return 1 - a;
    case Op::kNegate: return -a;
    case Op::kSize: return IdsOf(a).size();
    case Op::kEqual: return a == b;
    case Op::kUnequal: return a != b;
    case Op::kLess: return a < b;
    case Op::kAtMost: return a <= b;
    case Op::kPlus: return a + b;
    case Op::kMinus: return a - b;
    case Op::kMin: return std::min(a, b);
    case Op::kMax: return std::max(a, b);
    case Op::kIn: return HasMember(evaluator.config, node.parts[1].type, b, a);
    case Op::kNotIn: return !HasMember(evaluator.config, node.parts[1].type, b, a);
    case Op::kSubset: return (a & ~b) == 0;
    case Op::kProperSubset: return (a & ~b) == 0 && a != b;
    case Op::kUnion: return a | b;
    case Op::kIntersection: return a & b;
    case Op::kDifference: return a & ~b;
    default: return kNoValue;
  }
  // clang-format on
}

}  // namespace

Value Evaluator::Evaluate(const Node& node) {
  // clang-format off
  switch (node.op) {
    case Op::kConstant: return node.constant;
    case Op::kVariable: return variables[node.slot];
    case Op::kWord: return ReadWord(node, *this);
    case Op::kIsNone: return ValueOf(node.parts[0], *this) == kNoValue;
    case Op::kIsSome: return ValueOf(node.parts[0], *this) != kNoValue;
    case Op::kAnd: case Op::kOr: case Op::kImplies: return Connect(node, *this);
    case Op::kForall: case Op::kExists: return Quantify(node, *this);
    case Op::kCount: case Op::kFilter: case Op::kLeast: case Op::kMost: return Gather(node, *this);
    case Op::kSetOf: return Collect(node, *this);
    default: return Apply(node, *this);
  }
  // clang-format on
}

}  // namespace replicheck::expression
