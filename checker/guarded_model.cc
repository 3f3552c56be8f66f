#include "checker/guarded_model.h"

#include <cstdio>
#include <cstdlib>

namespace replicheck {

void AbandonModel(const char* flaw) {
  constexpr int kInternalError = 4;
  std::fprintf(stderr, "internal error: the model %s\n", flaw);
  std::_Exit(kInternalError);
}

}  // namespace replicheck
