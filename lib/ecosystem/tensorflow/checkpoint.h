// A checkpoint as a container of tensors by name: PREFIX.index, which is a LevelDB table, and the data shards
// beside it.
#pragma once

#include "ecosystem/ecosystem.h"

namespace pbtool {

extern const Framing kCheckpointFraming;

// A shard is part of its index. A SavedModel's assets, and the file that names the latest checkpoint, are no
// protobuf.
FileRole role_among_checkpoints(const std::string& path);

// The index that goes with a shard, or with the prefix by which TensorFlow names a checkpoint.
std::optional<std::string> find_checkpoint_index(const std::string& path);

}  // namespace pbtool
