// Rewrites the source of an editions file as proto3, which has the same grammar but for a few words.
// It works on tokens and keeps every line where it is, so that positions in errors stay true.
#pragma once

#include <map>
#include <string>

#include "schema/source/parsed_file.h"

namespace pbtool {

struct Rewritten {
  std::string text;
  std::map<SourcePosition, int64_t> visibility;  // by the position of the declared name
};

// Also sets the file's edition and the positions of its imports. Other files come back unchanged, but for a
// `syntax` line if they lack one.
Rewritten rewrite_for_parser(ParsedFile& file);

// The offset in `text` of a tokenizer's position.
size_t offset_of(std::string_view text, SourcePosition position);

}  // namespace pbtool
