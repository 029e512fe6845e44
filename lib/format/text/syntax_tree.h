// Text format as it is written, with no schema. Every node points into the text, so the comments and the
// layout are what lies between the nodes.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "base/limits.h"

namespace pbtool {

// The nodes lie in one array, each before its descendants. A message's children are fields, and a field's are
// values.
struct SyntaxNode {
  enum Kind : uint8_t { kMessage, kField, kScalar };

  std::string_view text;       // from its first token to its last. The root has all of the text
  const char* end = nullptr;   // past the comma or semicolon that follows it, or else the end of `text`
  const char* list = nullptr;  // the opening bracket of a field's list
  uint32_t name_size = 0;
  uint32_t size = 1;  // itself and its descendants
  Kind kind = kMessage;
  bool has_pieces = false;  // a scalar of several tokens, such as "a" "b"

  const char* text_end() const { return text.data() + text.size(); }
  std::string_view name() const { return text.substr(0, name_size); }

  class Children {
   public:
    struct Iterator {
      const SyntaxNode* at;
      const SyntaxNode& operator*() const { return *at; }
      void operator++() { at += at->size; }
      bool operator!=(const Iterator& other) const { return at != other.at; }
    };
    explicit Children(const SyntaxNode& parent) : parent_(parent) {}
    Iterator begin() const { return {&parent_ + 1}; }
    Iterator end() const { return {&parent_ + parent_.size}; }

   private:
    const SyntaxNode& parent_;
  };
  Children children() const { return Children(*this); }
  bool has_children() const { return size > 1; }
  bool is_last_in(const SyntaxNode& parent) const { return this + size == &parent + parent.size; }
};

// The first node is the root.
using SyntaxTree = std::vector<SyntaxNode>;

// Throws for bad syntax, with its line and column.
SyntaxTree parse_syntax(std::string_view text, const Limits& limits);

// Calls `visit` with each top-level field and then forgets it, so that a long text takes little memory.
void for_each_top_syntax(std::string_view text, const Limits& limits,
                         const std::function<void(const SyntaxNode&)>& visit);

// Without any space or comment inside it, as in [ pkg.extension ].
std::string plain_name(const SyntaxNode& field);

}  // namespace pbtool
