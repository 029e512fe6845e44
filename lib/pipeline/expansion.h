// --expand and --as: shows what hides in bytes.
#pragma once

#include <string>
#include <vector>

#include "base/buffer.h"
#include "message/canonical.h"
#include "message/nesting.h"
#include "query/selector.h"

namespace pbtool {

// Whether some of the paths can be meant only for what --expand shows, as those that diff prints can, and
// none for the bytes that it would replace.
bool ask_for_expansion(const std::vector<std::string>& paths, const MessageType& root, const Schema& schema,
                       const std::vector<std::string>& assignments);

class Expansion {
 public:
  // `amend` turns hidden values into fields, and is nullptr without --expand. Each of `assignments` is
  // PATH=TYPE. A path may go through the bytes that earlier ones open.
  Expansion(Amendment amend, const std::vector<std::string>& assignments, const MessageType& root,
            const Schema& schema);

  const Nesting& nesting() const { return nesting_; }

  // Starts the reader on `wire`, with the hidden messages marked in `marks`, which the reader must be using.
  Value start(Reader& reader, Nesting& marks, std::string_view wire) const;

  // With --expand, the message with its hidden values as fields, in `scratch`; otherwise the message itself.
  Value unpack(Reader& reader, Nesting& marks, const Value& message, Buffer& scratch) const;

 private:
  Amendment amend_;
  const MessageType& root_;
  Nesting nesting_;
  std::vector<std::pair<Selector, const MessageType*>> assignments_;
};

}  // namespace pbtool
