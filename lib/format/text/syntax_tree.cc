#include "format/text/syntax_tree.h"

#include "base/source_text.h"
#include "base/utf8.h"
#include "format/text/numbered_parser.h"
#include "format/text/syntax.h"

namespace pbtool {
namespace {

class SyntaxParser {
 public:
  SyntaxParser(const Limits& limits, SyntaxTree& nodes) : limits_(limits), nodes_(nodes) {}

  template <typename AfterField>
  void parse(std::string_view text, AfterField after_field) {
    lexer_.start(text);
    try {
      lexer_.peek();
      const char* start = lexer_.token();
      skip_debug_marker(lexer_);
      if (const std::string_view marker(start, next()); !marker.empty()) {
        nodes_.push_back(
            {marker, next(), nullptr, static_cast<uint32_t>(marker.size()), 1, SyntaxNode::kField});
        after_field();
      }
      while (lexer_.peek() != 0 || !lexer_.at_end()) {
        parse_field(limits_.max_depth);
        after_field();
      }
    } catch (Error& error) {
      lexer_.place(error.diagnostic());
      throw;
    }
  }

 private:
  const char* next() const { return lexer_.rest().data(); }

  size_t open(SyntaxNode::Kind kind) {
    lexer_.peek();
    nodes_.push_back({.text = {next(), next()}, .kind = kind});
    return nodes_.size() - 1;
  }

  void close(size_t index, const char* end) {
    SyntaxNode& node = nodes_[index];
    node.text = {node.text.data(), end};
    node.end = end;
    node.size = static_cast<uint32_t>(nodes_.size() - index);
  }

  // Returns whether it takes a colon, which !raw does not.
  bool parse_name() {
    if (lexer_.at_identifier()) {
      lexer_.identifier();
    } else if (lexer_.peek() == '[') {
      lexer_.bracketed_name();
    } else if (take_raw_keyword(lexer_)) {
      return false;
    } else {
      require_numbered_field(lexer_);
      parse_field_number(lexer_);
    }
    return true;
  }

  void parse_field(uint32_t depth_left) {
    const size_t field = open(SyntaxNode::kField);
    const bool takes_colon = parse_name();
    nodes_[field].name_size = static_cast<uint32_t>(next() - nodes_[field].text.data());
    if (takes_colon) take_colon_before_any_value(lexer_);
    if (!takes_colon && !lexer_.at_string()) lexer_.fail_expected("a quoted string");
    if (lexer_.peek() == '[') nodes_[field].list = next();
    for_each_value(lexer_, [&] {
      const size_t value = parse_value(depth_left);
      if (nodes_[field].list != nullptr && lexer_.peek() == ',') nodes_[value].end = next() + 1;
    });
    close(field, nodes_[field].list != nullptr ? next() : nodes_[field + 1].end);
    if (lexer_.take(',') || lexer_.take(';')) nodes_[field].end = next();
  }

  size_t parse_value(uint32_t depth_left) {
    const bool is_message = at_message(lexer_);
    const size_t value = open(is_message ? SyntaxNode::kMessage : SyntaxNode::kScalar);
    if (is_message) {
      if (depth_left == 0) throw too_deep(limits_);
      for_each_in_brackets(lexer_, [&] { parse_field(depth_left - 1); });
      close(value, next());
    } else if (!lexer_.at_string()) {
      const TextLexer::Number number = lexer_.number("a value");
      close(value, next());
      nodes_[value].has_pieces = nodes_[value].text.size() > number.digits.size() + 1;
    } else {
      for (bool is_later = false; lexer_.at_string(); is_later = true) {
        lexer_.literal();
        close(value, next());
        nodes_[value].has_pieces = is_later;
      }
    }
    return value;
  }

  const Limits& limits_;
  SyntaxTree& nodes_;
  TextLexer lexer_;
};

}  // namespace

SyntaxTree parse_syntax(std::string_view text, const Limits& limits) {
  SyntaxTree nodes = {{.text = without_byte_order_mark(text), .end = text.data() + text.size()}};
  SyntaxParser(limits, nodes).parse(text, [] {});
  nodes[0].size = static_cast<uint32_t>(nodes.size());
  return nodes;
}

void for_each_top_syntax(std::string_view text, const Limits& limits,
                         const std::function<void(const SyntaxNode&)>& visit) {
  SyntaxTree nodes;
  SyntaxParser(limits, nodes).parse(text, [&] {
    visit(nodes[0]);
    nodes.clear();
  });
}

std::string plain_name(const SyntaxNode& field) {
  if (field.text[0] == '!') return "!raw";
  if (field.text[0] != '[') return std::string(field.name());
  TextLexer lexer;
  lexer.start_unchecked(field.name());
  return std::string(lexer.bracketed_name());
}

}  // namespace pbtool
