#include "checker/checksum.h"

#include <cstring>

namespace replicheck {

void Checksum::Add(std::string_view bytes) {
  std::uint64_t word = 0;
  for (; bytes.size() >= sizeof(word); bytes.remove_prefix(sizeof(word))) {
    std::memcpy(&word, bytes.data(), sizeof(word));
    Add(word);
  }
  if (bytes.empty()) return;
  word = std::uint64_t{bytes.size()} << 56;
  std::memcpy(&word, bytes.data(), bytes.size());
  Add(word);
}

}  // namespace replicheck
