#include "ecosystem/tensorflow/bundle_index.h"

#include <leveldb/env.h>
#include <leveldb/iterator.h>
#include <leveldb/options.h>
#include <leveldb/table.h>

#include <memory>
#include <optional>

#include "base/crc32c.h"
#include "base/format.h"
#include "base/little_endian.h"
#include "wire/varint.h"

namespace pbtool {
namespace {

constexpr size_t kFooter = 48;
constexpr size_t kBlockTrailer = 5;  // a type byte and a checksum

// It notes where a read first goes wrong, since libleveldb's errors have no place.
class TableFile final : public leveldb::RandomAccessFile {
 public:
  explicit TableFile(std::string_view bytes) : bytes_(bytes) {}

  leveldb::Status Read(uint64_t offset, size_t size, leveldb::Slice* result,
                       char* /*scratch*/) const override {
    const std::string_view part = bytes_.substr(std::min<uint64_t>(offset, bytes_.size()), size);
    *result = {part.data(), part.size()};
    const bool is_block = offset + kFooter != bytes_.size();
    last_read = offset;
    if (!first_damage && is_block &&
        (part.size() < kBlockTrailer ||
         masked_crc32c(part.substr(0, part.size() - 4)) != little_endian_at<uint32_t>(part, part.size() - 4)))
      first_damage = offset;
    return leveldb::Status::OK();
  }

  mutable uint64_t last_read = 0;
  mutable std::optional<uint64_t> first_damage;

 private:
  std::string_view bytes_;
};

// libleveldb allocates as much as a block's handle claims, before it reads any of it.
bool handle_fits(std::string_view& handle, uint64_t file_size) {
  uint64_t offset = 0;
  uint64_t size = 0;
  const char* at = read_varint(handle.data(), handle.data() + handle.size(), offset);
  if (at != nullptr) at = read_varint(at, handle.data() + handle.size(), size);
  if (at != nullptr) handle.remove_prefix(static_cast<size_t>(at - handle.data()));
  return at != nullptr && offset <= file_size && size <= file_size - offset;
}

Error index_fault(const leveldb::Status& status, const TableFile& file) {
  return Error(
      {.cause = "the checkpoint's index is damaged: " + replaced(status.ToString(), {{"Corruption: ", ""}}),
       .offset = file.first_damage.value_or(file.last_read)});
}

}  // namespace

bool is_bundle_index(std::string_view file) {
  return file.size() >= kFooter && file.ends_with("\x57\xFB\x80\x8B\x24\x75\x47\xDB");
}

void read_bundle_index(std::string_view file, std::vector<Error>& faults,
                       const std::function<void(std::string_view, std::string_view)>& visit) {
  if (!is_bundle_index(file))
    throw Error(
        {.cause = "this is no checkpoint's index, or it is cut short: it does not end with a table's footer",
         .offset = file.size()});
  std::string_view handles = file.substr(file.size() - kFooter);
  const bool has_meta_block = handle_fits(handles, file.size());
  if (!has_meta_block || !handle_fits(handles, file.size()))
    throw Error({.cause = "the checkpoint's index is damaged: its footer points outside the file",
                 .offset = file.size() - kFooter});
  TableFile bytes(file);
  leveldb::Options options;
  options.paranoid_checks = true;
  leveldb::Table* opened = nullptr;
  if (const leveldb::Status status = leveldb::Table::Open(options, &bytes, file.size(), &opened);
      !status.ok())
    throw index_fault(status, bytes);
  const std::unique_ptr<leveldb::Table> table(opened);
  leveldb::ReadOptions reading;
  reading.verify_checksums = true;
  const std::unique_ptr<leveldb::Iterator> pair(table->NewIterator(reading));
  for (pair->SeekToFirst(); pair->Valid(); pair->Next())
    visit({pair->key().data(), pair->key().size()}, {pair->value().data(), pair->value().size()});
  if (!pair->status().ok()) faults.push_back(index_fault(pair->status(), bytes));
}

}  // namespace pbtool
