// Follows an expression down to the comparisons that decided it.

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "properties/kafka/expression/expression.h"
#include "text/words.h"

namespace replicheck::expression {
namespace {

using absl::StrCat;

constexpr std::size_t kMostSentences = 10;

void AddOnce(std::vector<std::string>& items, const std::string& item) {
  if (std::ranges::find(items, item) == items.end()) items.push_back(item);
}

class Explainer {
 public:
  Explainer(const Expression& expression, const kafka::Config& config, const kafka::State& state)
      : text_(expression.text), evaluator_{config, state} {}

  std::vector<std::string> Run(const Node& root) && {
    Why(root);
    if (sentences_.size() > kMostSentences) sentences_.back() = "There are more such cases.";
    if (evaluator_.Evaluate(root) == kNoValue) {
      sentences_.push_back(
          StrCat("An invariant that has no value counts as broken. To leave such states out, put `",
                 missing_, " != none implies` before the part that uses it."));
    }
    return std::move(sentences_);
  }

 private:
  std::string Source(const Node& node) const {
    std::string source = text_.substr(node.span.begin, node.span.end - node.span.begin);
    std::ranges::replace_if(source, absl::ascii_isspace, ' ');
    absl::RemoveExtraAsciiWhitespace(&source);
    return source;
  }

  std::string Quoted(const Node& node) const { return StrCat("`", Source(node), "`"); }

  std::string Shown(Type type, Value value) const {
    return ValueText(evaluator_.config, evaluator_.state, type, value);
  }

  void Say(const std::string& claim) {
    if (sentences_.size() > kMostSentences) return;
    AddOnce(sentences_,
            StrCat(bindings_.empty() ? "" : StrCat("With ", Listed(bindings_), ", "), claim, "."));
  }

  // `node` is a condition.
  void Why(const Node& node) {
    if (sentences_.size() > kMostSentences) return;
    const Value value = evaluator_.Evaluate(node);
    if (node.op == Op::kNot) {
      Why(node.parts[0]);
    } else if (node.op >= Op::kAnd && node.op <= Op::kImplies) {
      WhyConnective(node, value);
    } else if (node.binds() && evaluator_.Evaluate(node.parts[0]) != kNoValue) {
      WhyQuantifier(node, value);
    } else {
      const std::vector<std::string> facts = FactsBehind(node, value);
      Say(StrCat(Quoted(node), value == kNoValue ? " has no value" : " is ",
                 value == kNoValue ? "" : Shown(node.type, value), facts.empty() ? "" : ": ",
                 Listed(facts)));
    }
  }

  void WhyConnective(const Node& node, Value value) {
    const Value left = evaluator_.Evaluate(node.parts[0]);
    const bool one_decides = value == (node.op == Op::kAnd ? 0 : 1);
    const bool left_decides = left == (node.op == Op::kOr ? 1 : 0);
    if (value == kNoValue) {
      Why(node.parts[left == kNoValue ? 0 : 1]);
    } else if (one_decides) {
      Why(node.parts[left_decides ? 0 : 1]);
    } else {
      Why(node.parts[0]);
      Why(node.parts[1]);
    }
  }

  // A false `forall` is explained by the members for which its body is false, and a true `exists`
  // by those for which it is true.
  void WhyQuantifier(const Node& node, Value value) {
    const Node& set = node.parts[0];
    const Ids ids = IdsOf(evaluator_.Evaluate(set));
    if (ids.empty()) Say(Quoted(set) + " is empty");
    for (const int id : ids) {
      const Value member = evaluator_.Bind(node, id);
      if (evaluator_.Evaluate(node.parts[1]) != value) continue;
      bindings_.push_back(StrCat(node.variable, " = ", Shown(MemberType(set.type), member)));
      Why(node.parts[1]);
      bindings_.pop_back();
      // One witness is enough for a goal, or for a missing value. A violation names every culprit.
      if (value == kNoValue || (value == 1 && node.op == Op::kExists)) break;
    }
  }

  std::vector<std::string> FactsBehind(const Node& node, Value value) {
    if (value == kNoValue) return {CauseOfNone(node)};
    if (node.op == Op::kIsNone || node.op == Op::kIsSome) {
      if (evaluator_.Evaluate(node.parts[0]) == kNoValue) return {CauseOfNone(node.parts[0])};
    }
    std::vector<const Node*> operands;
    for (const Node& part : node.parts) operands.push_back(&part);
    std::ranges::sort(operands, {}, [](const Node* part) { return part->span.begin; });
    std::vector<std::string> facts;
    for (const Node* operand : operands) AddFacts(*operand, facts);
    if (node.op == Op::kSubset && value == 0) {
      const Value extra = evaluator_.Evaluate(node.parts[0]) & ~evaluator_.Evaluate(node.parts[1]);
      facts.push_back(StrCat(Quoted(node.parts[1]), " lacks ", Shown(node.parts[0].type, extra)));
    }
    return facts;
  }

  void AddFacts(const Node& node, std::vector<std::string>& facts) {
    if (node.op == Op::kConstant || node.op == Op::kVariable) return;
    // The inner steps of min(a, b, c) have no text of their own.
    if (node.span.end != 0) {
      AddOnce(facts, StrCat(Quoted(node), " is ", Shown(node.type, evaluator_.Evaluate(node)),
                            node.binds() ? ForEachMember(node) : ""));
    }
    if (node.binds()) return;
    for (const Node& part : node.parts) AddFacts(part, facts);
  }

  // " (broker 1: 2, broker 2: 0)"
  std::string ForEachMember(const Node& binder) {
    const Value set = evaluator_.Evaluate(binder.parts[0]);
    if (set == kNoValue || set == 0 || binder.op == Op::kFilter) return "";
    std::string text;
    for (const int id : IdsOf(set)) {
      const Value member = evaluator_.Bind(binder, id);
      absl::StrAppend(&text, text.empty() ? " (" : ", ",
                      Shown(MemberType(binder.parts[0].type), member), ": ",
                      Shown(binder.parts[1].type, evaluator_.Evaluate(binder.parts[1])));
    }
    return text + ")";
  }

  // `node` has no value.
  std::string CauseOfNone(const Node& node) {
    for (const Node& part : node.parts) {
      if (evaluator_.Evaluate(part) == kNoValue) return CauseOfNone(part);
      if (node.binds()) break;
    }
    if (node.binds()) {
      for (const int id : IdsOf(evaluator_.Evaluate(node.parts[0]))) {
        const Value member = evaluator_.Bind(node, id);
        if (evaluator_.Evaluate(node.parts[1]) != kNoValue) continue;
        return StrCat("with ", node.variable, " = ", Shown(MemberType(node.parts[0].type), member),
                      ", ", CauseOfNone(node.parts[1]));
      }
    }
    missing_ = node.binds() ? StrCat("(", Source(node), ")") : Source(node);
    return StrCat(Quoted(node), " is none, as ",
                  node.binds() ? Quoted(node.parts[0]) + " is empty" : node.word->none_when);
  }

  const std::string& text_;
  Evaluator evaluator_;
  std::vector<std::string> bindings_;
  std::vector<std::string> sentences_;
  std::string missing_;  // The last thing found to have no value.
};

}  // namespace

std::vector<std::string> Explain(const Expression& expression, const kafka::Config& config,
                                 const kafka::State& state) {
  return Explainer(expression, config, state).Run(expression.root);
}

}  // namespace replicheck::expression
