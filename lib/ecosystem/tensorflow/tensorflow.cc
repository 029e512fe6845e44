// TensorFlow: the names of its files, and what its messages hide in bytes.
#include <cstring>

#include "ecosystem/tensorflow/charts.h"
#include "ecosystem/tensorflow/tensors.h"

namespace pbtool {
namespace {

constexpr KnownFile kKnownFiles[] = {
    {"saved_model.pb*", "tensorflow.SavedModel"},
    {"fingerprint.pb*", "tensorflow.FingerprintDef"},
    {"*tfevents*", "tensorflow.Event", &kTfRecordFraming, {}, true},
    {"*.tfrecord*", "tensorflow.Example", &kTfRecordFraming, "tensorflow.SequenceExample"},
};

constexpr EmbeddedField kEmbeddedFields[] = {
    {"tensorflow.Event", "graph_def", "tensorflow.GraphDef"},
    {"tensorflow.Event", "meta_graph_def", "tensorflow.MetaGraphDef"},
    {"tensorflow.TaggedRunMetadata", "run_metadata", "tensorflow.RunMetadata"},
};

constexpr MessageCheck kChecks[] = {{kTensor, check_small_floats}};

void add_tensorflow_traits(const MessageType& type, TypeTraits& traits) {
  if (type.full_name == "tensorflow.FunctionDef") traits.naming = "signature.name";
  if (type.full_name == kTensor) add_tensor_traits(type, traits);
}

// Whether the elements of a Snappy block add up to the size that it starts with.
bool is_snappy_block(std::string_view block) {
  uint64_t size = 0;
  const char* end = block.data() + block.size();
  const char* at = read_varint(block.data(), end, size);
  uint64_t made = 0;
  while (at != nullptr && at < end) {
    const auto tag = static_cast<uint8_t>(*at++);
    const bool is_literal = tag % 4 == 0;
    const size_t extra = is_literal ? std::max(tag / 4 - 59, 0) : size_t{1} << (tag % 4 - 1);
    if (extra > static_cast<size_t>(end - at)) return false;
    uint64_t length = is_literal && extra != 0 ? 0 : tag % 4 == 1 ? tag / 4 % 8 + 3 : tag / 4;
    if (is_literal) std::memcpy(&length, at, extra);
    if (is_literal && length >= static_cast<size_t>(end - at) - extra) return false;
    at += extra + (is_literal ? length + 1 : 0);
    made += length + 1;
  }
  return at != nullptr && made == size && size != 0;
}

// TensorFlow's own form of Snappy has each block after its size, in four big-endian bytes.
std::optional<std::string> explain_snappy(std::string_view bytes) {
  if (bytes.size() <= 4 || read_big_endian(bytes.data()) > bytes.size() - 4 ||
      !is_snappy_block(bytes.substr(4, read_big_endian(bytes.data()))))
    return std::nullopt;
  return "the input is compressed with Snappy, in blocks as TensorFlow writes them, which pbtool does not "
         "read; "
         "write it with GZIP or ZLIB";
}

}  // namespace

const Ecosystem& tensorflow_ecosystem() {
  static constexpr Ecosystem kRow = {.known_files = kKnownFiles,
                                     .explain_failure = explain_snappy,
                                     .embedded_fields = kEmbeddedFields,
                                     .expand = expand_tensor_content,
                                     .spell_out = spell_out_tensor,
                                     .checks = kChecks,
                                     .add_traits = add_tensorflow_traits,
                                     .chart_reader = make_summary_reader};
  return kRow;
}

}  // namespace pbtool
