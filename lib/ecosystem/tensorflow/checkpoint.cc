#include "ecosystem/tensorflow/checkpoint.h"

#include <fnmatch.h>

#include <filesystem>
#include <mutex>

#include "base/format.h"
#include "base/limits.h"
#include "ecosystem/container.h"
#include "ecosystem/tensorflow/bundle_index.h"
#include "ecosystem/tensorflow/bundle_tensor.h"
#include "ecosystem/tensorflow/tensors.h"
#include "io/compression.h"
#include "wire/cursor.h"

namespace pbtool {
namespace {

constexpr std::string_view kIndexEnding = ".index";

class Checkpoint final : public Container {
 public:
  explicit Checkpoint(const ContainerRequest& request)
      : path_(without_compression_extension(request.path)), limits_(request.limits) {
    is_in_place = false;
    read_bundle_index(request.bytes, faults,
                      [this](std::string_view key, std::string_view value) { pairs_.emplace(key, value); });
    read_header();
    // The keys of slices start with a zero byte.
    for (auto pair = pairs_.lower_bound("\1"); pair != pairs_.end(); ++pair) {
      Entry& entry = entries.emplace_back(Entry{pair->first, pair->second});
      try {
        for (const BundleEntry& part : parts_of(entry)) {
          if (entry.size == 0) entry.offset = part.offset;
          entry.size += part.size;
        }
      } catch (const Error&) {
        continue;  // Reading it will give the error again, in its turn.
      }
    }
  }

  std::string_view read(const Entry& entry, Buffer& scratch) const override {
    if (entry.size > limits_.max_size)
      throw too_large(limits_, format("a tensor of {}", size_text(entry.size)));
    std::vector<TensorData> data;
    for (const BundleEntry& part : parts_of(entry)) {
      const std::string name = shard_name(part.shard);
      naming_input(name, [&] { data.emplace_back(part, bytes_of(part, name)); });
    }
    append_tensor(scratch, BundleEntry(entry.value), data);
    return scratch.view();
  }

  void finish() override {
    for (const auto& [name, shard] : shards_)
      naming_input(name, [&input = shard] { input.require_intact(); });
  }

 private:
  // A BundleHeaderProto, under the empty key.
  void read_header() {
    const auto header = pairs_.find("");
    if (header == pairs_.end() && faults.empty())
      fail("this is a LevelDB table, but no checkpoint's index: it has no header");
    if (header == pairs_.end()) throw Error(faults.front());
    Cursor cursor(header->second);
    for (WireField field; cursor.read(field);) {
      if (field.number == 1 && field.type == WireType::kVarint) shard_count_ = field.value;
      if (field.number == 2 && field.value != 0)
        fail("this checkpoint is big-endian, which pbtool does not read");
    }
    if (shard_count_ == 0)
      fail("this is a checkpoint of TensorFlow's first format, which pbtool does not read");
  }

  // Its own entry, or those of its slices.
  std::vector<BundleEntry> parts_of(const Entry& entry) const {
    const BundleEntry whole(entry.value);
    std::vector<BundleEntry> parts;
    for (const std::vector<Extent>& slice : whole.slices) {
      const auto pair = pairs_.find(slice_key(entry.key, slice));
      if (pair == pairs_.end()) fail("the checkpoint is damaged: a slice of this tensor is not in the index");
      if (parts.emplace_back(pair->second).dtype != whole.dtype)
        fail("the checkpoint is damaged: a slice has another dtype than its tensor");
    }
    return parts.empty() ? std::vector{whole} : parts;
  }

  std::string shard_name(uint64_t shard) const {
    if (!path_.ends_with(kIndexEnding))
      fail("a checkpoint's tensors are in shards that are found by the name of its index",
           "give the file PREFIX.index itself");
    return format("{}.data-{:05}-of-{:05}", path_.substr(0, path_.size() - kIndexEnding.size()), shard,
                  shard_count_);
  }

  // A shard that is missing spoils only its own tensors.
  std::string_view bytes_of(const BundleEntry& part, const std::string& name) const {
    const std::lock_guard lock(mutex_);
    std::string_view shard;
    try {
      if (!shards_.contains(name)) shards_.emplace(name, Input::open(name));
      shard = shards_.at(name).read_all(limits_);
    } catch (const Error& error) {
      throw Error(error.diagnostic());
    }
    if (part.offset > shard.size() || part.size > shard.size() - part.offset)
      fail(format("truncated: this tensor has {}, and the shard ends at byte {}", count_of(part.size, "byte"),
                  shard.size()));
    return shard.substr(part.offset, part.size);
  }

  std::string path_;
  Limits limits_;
  std::map<std::string, std::string, std::less<>> pairs_;
  uint64_t shard_count_ = 0;
  mutable std::mutex mutex_;
  mutable std::map<std::string, Input> shards_;
};

// Every index starts with the header's pair: no key, and a value whose first field is the count of shards.
bool is_checkpoint(Input& input, const MessageType& /*type*/) {
  const std::string_view start = input.window();
  const bool has_header = start.size() > 4 && start.starts_with(std::string_view("\0\0", 2)) &&
                          start[2] >= 6 && start[2] <= 12 && start[3] == '\x08' &&
                          start.substr(5, 6).find("\x1A\x02\x08\x01") != std::string_view::npos;
  return has_header || (input.is_complete() && is_bundle_index(input.window()));
}

const ContainerFormat kCheckpointFormat = {
    .recognise = is_checkpoint,
    .open = [](const ContainerRequest& request) -> std::unique_ptr<Container> {
      return std::make_unique<Checkpoint>(request);
    },
    .type = kTensor};

}  // namespace

const Framing kCheckpointFraming = {.name = "tf-checkpoint",
                                    .description = "the index of a TensorFlow checkpoint",
                                    .holds_many = true,
                                    .framer = nullptr,
                                    .append = nullptr,
                                    .container = &kCheckpointFormat};

std::optional<std::string> find_checkpoint_index(const std::string& path) {
  std::error_code ignored;
  const bool is_shard = fnmatch("*.data-[0-9]*-of-[0-9]*[0-9]", path.c_str(), 0) == 0;
  if (!is_shard && std::filesystem::exists(path, ignored)) return std::nullopt;
  const std::string index = path.substr(0, is_shard ? path.rfind('.') : path.size()).append(kIndexEnding);
  return std::filesystem::exists(index, ignored) ? std::optional(index) : std::nullopt;
}

FileRole role_among_checkpoints(const std::string& path) {
  namespace fs = std::filesystem;
  const fs::path file = path;
  std::error_code ignored;
  if (find_checkpoint_index(path)) return FileRole::kPartOfAnother;
  for (fs::path folder = file.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
    if (folder.stem() == "assets" && (fs::exists(folder.parent_path() / "saved_model.pb", ignored) ||
                                      fs::exists(folder.parent_path() / "saved_model.pbtxt", ignored)))
      return FileRole::kOpaque;
  }
  const bool names_latest = file.filename() == "checkpoint" && fs::is_regular_file(file, ignored) &&
                            Input::open(path).peek(1).starts_with("model_checkpoint_path:");
  return names_latest ? FileRole::kOpaque : FileRole::kRecords;
}

}  // namespace pbtool
