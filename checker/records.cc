#include "checker/records.h"

#include <bit>
#include <cstring>

#include "checker/key_hash.h"

namespace replicheck {

static_assert(std::endian::native == std::endian::little, "a key's first bytes are its low bits");

void AppendRecords(const StateStore& store, const StateStore::Range& range, int key_bytes,
                   std::string& records) {
  std::vector<std::uint64_t> words;
  store.ReadWithHints(range, words);
  for (std::size_t at = 0; at < words.size(); at += store.key_words()) {
    AppendRecord(&words[at], key_bytes, records);
  }
}

void AddRecords(std::string_view records, int key_bytes, StateStore::Writer& writer) {
  Key key((key_bytes + 7) / 8);
  for (; !records.empty(); records.remove_prefix(key_bytes)) {
    std::memcpy(key.data(), records.data(), key_bytes);
    key[0] &= ~kHintMask;
    writer.Add(key.data(), records.front());
  }
}

}  // namespace replicheck
