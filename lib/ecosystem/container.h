// A file that holds records by key, such as a database. It is not cut into frames from the front, but listed
// as a whole, and then each record is read where it lies.
#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "framing/framing.h"
#include "io/input.h"
#include "schema/types.h"

namespace pbtool {

class Container {
 public:
  virtual ~Container() = default;

  // The payload of one of the entries, in the file or in `scratch`. Any thread may call this.
  virtual std::string_view read(const Entry& entry, Buffer& /*scratch*/) const { return entry.value; }

  // Waits for any check of the whole file, which adds to `faults`.
  virtual void finish() {}

  std::deque<Entry> entries;  // in order of key or, for a history, of revision
  std::vector<Error> faults;  // in the structure, which may have cost some entries
  std::string warning;
  bool is_in_place = true;  // the payloads are bytes of the file, at their entries' offsets
};

struct ContainerRequest {
  std::string_view bytes;  // all of the file, which outlives the container
  const std::string& path;
  const Limits& limits;
  bool history = false;
  bool reads_payloads = true;
};

struct ContainerFormat {
  // Whether the input says that it is one. It waits for no more bytes than it has to. `type` may be named
  // already.
  bool (*recognise)(Input& input, const MessageType& type);

  // Throws only if nothing at all can be read.
  std::unique_ptr<Container> (*open)(const ContainerRequest& request);

  std::string_view type = {};  // of its records, if they all have one
  bool has_history = false;

  // Whether bytes that do not say so read well as one.
  bool (*resembles)(std::string_view bytes) = nullptr;
};

}  // namespace pbtool
