#include "confirm/batches.h"

#include <algorithm>

#include "confirm/wire.h"

namespace replicheck::confirm {
namespace {

constexpr int kControlBatchFlag = 0x20;

std::string_view NullableBytes(WireReader& in) {
  return in.Bytes(std::max<std::int64_t>(in.ZigZag(), 0));
}

StoredRecord ParseStoredRecord(WireReader in, std::int64_t base_offset, int epoch) {
  in.Int8();    // Attributes.
  in.ZigZag();  // Timestamp.
  const std::int64_t offset = base_offset + static_cast<int>(in.ZigZag());
  NullableBytes(in);  // Key.
  return {.offset = offset, .epoch = epoch, .value = std::string(NullableBytes(in))};
}

}  // namespace

std::vector<Batch> ParseBatches(std::string_view bytes) {
  std::vector<Batch> batches;
  for (WireReader log(bytes); log.left() > 0;) {
    const std::int64_t base_offset = log.Int64();
    WireReader in(log.Bytes(log.Int32()));
    const int epoch = in.Int32();
    in.Bytes(5);  // Format version and checksum.
    const bool control = (in.Int16() & kControlBatchFlag) != 0;
    Batch batch{.end_offset = base_offset + in.Int32() + 1, .end_position = log.position()};
    in.Bytes(30);  // Timestamps and the producer's identity.
    for (int count = in.Int32(); count > 0 && in.ok() && !control; --count) {
      batch.records.push_back(ParseStoredRecord(WireReader(NullableBytes(in)), base_offset, epoch));
    }
    if (!in.ok()) break;
    batches.push_back(std::move(batch));
  }
  return batches;
}

std::string_view BatchesBelow(std::string_view bytes, std::int64_t offset) {
  std::size_t size = 0;
  for (const Batch& batch : ParseBatches(bytes)) {
    if (batch.end_offset <= offset) size = batch.end_position;
  }
  return bytes.substr(0, size);
}

}  // namespace replicheck::confirm
