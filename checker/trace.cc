#include "checker/trace.h"

namespace replicheck {

const Fact* FindFact(const std::vector<Fact>& facts, const std::string& name) {
  for (const Fact& fact : facts) {
    if (fact.name == name) return &fact;
  }
  return nullptr;
}

}  // namespace replicheck
