// TensorFlow: the names of its files, and what its messages hide in bytes.
#include <cstring>

#include "ecosystem/tensorflow/charts.h"
#include "ecosystem/tensorflow/checkpoint.h"
#include "ecosystem/tensorflow/examples.h"
#include "ecosystem/tensorflow/tensors.h"
#include "io/compression.h"

namespace pbtool {
namespace {

constexpr KnownFile kKnownFiles[] = {
    {"saved_model.pb*", "tensorflow.SavedModel"},
    {"fingerprint.pb*", "tensorflow.FingerprintDef"},
    {"*tfevents*", "tensorflow.Event", &kTfRecordFraming, {}, true},
    {"saved_model_debug_info.pb*", "tensorflow.GraphDebugInfo"},
    {"*.xplane.pb*", "tensorflow.profiler.XSpace"},
    {"*.tfrec*", kExample, &kTfRecordFraming, kSequenceExample},
    {"*.record", kExample, &kTfRecordFraming, kSequenceExample},
    {"*.record-*", kExample, &kTfRecordFraming, kSequenceExample},
    {"*.record.gz", kExample, &kTfRecordFraming, kSequenceExample},
};

constexpr EmbeddedField kEmbeddedFields[] = {
    {"tensorflow.Event", "graph_def", "tensorflow.GraphDef"},
    {"tensorflow.Event", "meta_graph_def", "tensorflow.MetaGraphDef"},
    {"tensorflow.TaggedRunMetadata", "run_metadata", "tensorflow.RunMetadata"},
};

constexpr MessageCheck kChecks[] = {{kTensor, check_tensor<kTensorFlowTensors>}};

void add_tensorflow_traits(const MessageType& type, TypeTraits& traits) {
  if (type.full_name == "tensorflow.FunctionDef") traits.naming = "signature.name";
  if (type.full_name == "tensorflow.Event") traits.landmarks = {"summary.value.tag", "step"};
  if (type.full_name == "tensorflow.Summary.Value") traits.landmarks = {"tag"};
  if (type.full_name == kExample || type.full_name == kSequenceExample)
    traits.path_hint = "to use the name of a feature as a path, give --flat";
  traits.is_column = type.full_name == "tensorflow.Feature" || type.full_name == "tensorflow.FeatureList";
  add_tensor_traits<kTensorFlowTensors>(type, traits);
}

// TensorFlow's own form of Snappy has each block after its size, in four big-endian bytes.
std::optional<std::string> explain_snappy(std::string_view bytes) {
  if (bytes.size() <= 4 || bytes[4] == 0 || read_big_endian(bytes.data()) > bytes.size() - 4 ||
      !is_snappy_block(bytes.substr(4, read_big_endian(bytes.data()))))
    return std::nullopt;
  return "the input is compressed with Snappy, in blocks as TensorFlow writes them, which pbtool does not "
         "read; write it with GZIP or ZLIB";
}

}  // namespace

const Ecosystem& tensorflow_ecosystem() {
  static constexpr const Framing* kContainers[] = {&kCheckpointFraming};
  static constexpr Ecosystem kRow = {.dialect = kFlatDialect,
                                     .containers = kContainers,
                                     .known_files = kKnownFiles,
                                     .role_of = role_among_checkpoints,
                                     .find_main_file = find_checkpoint_index,
                                     .identify = identify_examples,
                                     .explain_failure = explain_snappy,
                                     .embedded_fields = kEmbeddedFields,
                                     .expand = expand_tensor<kTensorFlowTensors>,
                                     .spell_out = spell_out_tensor,
                                     .checks = kChecks,
                                     .add_traits = add_tensorflow_traits,
                                     .chart_reader = make_summary_reader};
  return kRow;
}

}  // namespace pbtool
