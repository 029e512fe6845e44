// --expand and --as: shows what hides in bytes.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "base/buffer.h"
#include "message/canonical.h"
#include "message/embedded_types.h"
#include "query/compiled_path.h"

namespace pbtool {

// Whether some of the paths can be meant only for what --expand shows, as those that diff prints can, and
// none for the bytes that it would replace.
bool ask_for_expansion(const std::vector<std::string>& paths, const MessageType& root, const Schema& schema,
                       const std::vector<std::string>& assignments);

// What --as PATH=TYPE says, for decode and for diff alike.
struct TypeAssignment {
  TypeAssignment(const std::string& text, const Schema& schema);

  // Lets later paths lead through the bytes that `compiled` ends at. Throws if it ends at none.
  void open(const CompiledPath& compiled, EmbeddedTypes& embedded_types) const;

  Path path;
  const MessageType* type;
};

// It remembers where the hidden messages of the current one lie, so each thread has its own copy.
class Expansion {
 public:
  // `expand` turns hidden values into fields, and is nullptr without --expand. Each of `assignments` is
  // PATH=TYPE. A path may go through the bytes that earlier ones open.
  Expansion(FieldExpander expand, const std::vector<std::string>& assignments, const MessageType& root,
            const Schema& schema);

  const EmbeddedTypes& embedded_types() const { return embedded_types_; }

  // Starts the reader on `wire`, and has it see the hidden messages there.
  Value start(Reader& reader, std::string_view wire);

  // Likewise, but with --expand the reader is left on a copy in `scratch`, which has the hidden values as
  // fields.
  Value unpack(Reader& reader, std::string_view wire, Buffer& scratch);

 private:
  // Whether a message of this type has to be rewritten, whatever it holds.
  bool is_opened(const MessageType& type);
  CopyTest copy_test(Reader& reader);

  std::array<std::pair<const MessageType*, bool>, 256> recently_opened_ = {};  // spares most of the look-ups
  std::map<const MessageType*, bool> is_opened_;
  FieldExpander expand_;
  const MessageType& root_;
  EmbeddedTypes embedded_types_;
  std::vector<std::pair<CompiledPath, const MessageType*>> assignments_;
};

}  // namespace pbtool
