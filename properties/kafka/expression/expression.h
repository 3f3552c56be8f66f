// An expression whose names and types have been checked.

#pragma once

#include <array>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "properties/kafka/expression/syntax.h"
#include "properties/kafka/expression/vocabulary.h"

namespace replicheck::expression {

enum class Op : std::uint8_t {
  kConstant,
  kVariable,
  kWord,  // Its parts are the owner and the index, if it has them.
  kIsNone,
  kIsSome,
  // These can have a value even if a part has none: `false and x` is false whatever x is.
  kAnd,
  kOr,
  kImplies,
  // Binders, whose parts are a set and a body.
  kForall,
  kExists,
  kCount,
  kFilter,
  kLeast,
  kMost,
  // The rest have no value if a part has none.
  kSetOf,
  kNot,
  kNegate,
  kSize,
  kEqual,
  kUnequal,
  kLess,
  kAtMost,
  kPlus,
  kMinus,
  kMin,
  kMax,
  kIn,
  kNotIn,
  kSubset,
  kProperSubset,
  kUnion,
  kIntersection,
  kDifference,
};

struct Node {
  bool binds() const { return op >= Op::kForall && op <= Op::kMost; }

  Op op = Op::kConstant;
  Type type = Type::kBoolean;
  std::vector<Node> parts;
  Value constant = 0;
  const Word* word = nullptr;
  int slot = 0;          // Of the variable that it reads or binds.
  std::string variable;  // The name that it binds.
  Span span;
};

struct Expression {
  std::string text;
  Node root;  // A condition.
  Needs needs;
};

absl::StatusOr<Expression> Compile(const std::string& text);  // type_checker.cc

// Evaluates nodes in one state. It never allocates.
struct Evaluator {
  Value Evaluate(const Node& node);  // evaluator.cc
  // Gives a binder's variable the member of its set with that id.
  Value Bind(const Node& binder, int id) {
    return variables[binder.slot] = MemberWithId(config, binder.parts[0].type, id);
  }

  const kafka::Config& config;
  const kafka::State& state;
  std::array<Value, kMaxVariables> variables{};
};

// An expression that has no value is not true: it breaks an invariant, and meets no goal.
inline bool IsTrue(const Expression& expression, const kafka::Config& config,
                   const kafka::State& state) {
  return Evaluator{config, state}.Evaluate(expression.root) == 1;
}

// Sentences that say why the expression has the value that it has.
std::vector<std::string> Explain(const Expression& expression, const kafka::Config& config,
                                 const kafka::State& state);  // explanation.cc

}  // namespace replicheck::expression
