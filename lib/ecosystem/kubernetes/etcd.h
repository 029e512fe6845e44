// etcd's keys and values as a container: a snapshot or a member's database, or what etcdctl get prints with
// -w json or -w protobuf.
#pragma once

#include "framing/framing.h"

namespace pbtool {

extern const Framing kEtcdFraming;

}  // namespace pbtool
