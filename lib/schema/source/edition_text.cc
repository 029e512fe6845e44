#include "schema/source/edition_text.h"

#include "base/format.h"

namespace pbtool {
namespace {

using Tokenizer = pb::io::Tokenizer;

// The parser reports these, with its own context.
class IgnoredErrors final : public pb::io::ErrorCollector {
 public:
  void PBTOOL_ON_ERROR(int /*line*/, int /*column*/, ErrorText /*message*/) override {}
};

struct Token {
  Tokenizer::TokenType type = Tokenizer::TYPE_END;
  std::string text;
  SourcePosition position;
  size_t offset = 0;

  bool is_word() const { return type == Tokenizer::TYPE_IDENTIFIER; }
};

std::vector<Token> tokens_of(const std::string& text) {
  pb::io::ArrayInputStream stream(text.data(), static_cast<int>(text.size()));
  IgnoredErrors errors;
  Tokenizer tokenizer(&stream, &errors);
  std::vector<Token> tokens;
  size_t line_start = 0;
  for (int line = 0; tokenizer.Next();) {
    const Tokenizer::Token& token = tokenizer.current();
    for (; line < token.line; ++line) line_start = text.find('\n', line_start) + 1;
    const size_t offset =
        line_start + offset_of(std::string_view(text).substr(line_start), {0, token.column});
    tokens.push_back({token.type, token.text, {token.line, token.column}, offset});
  }
  return tokens;
}

std::string string_value(const Token& token) {
  std::string value;
  if (token.type == Tokenizer::TYPE_STRING) Tokenizer::ParseString(token.text, &value);
  return value;
}

class Rewriter {
 public:
  explicit Rewriter(ParsedFile& file) : file_(file), tokens_(tokens_of(file.text)) {}

  Rewritten run() {
    if (at(0).text == "edition") rewrite_edition();
    if (at(0).text == "syntax" && string_value(at(2)) == "proto3") file_.edition = Edition::kProto3;
    // Without one, libprotobuf logs a complaint of its own.
    if (at(0).text != "edition" && at(0).text != "syntax") {
      result_.text = "syntax = \"proto2\";\n";
      file_.lines_added = 1;
    }
    int depth = 0;
    for (size_t i = 0; i < tokens_.size(); ++i) {
      const std::string& before = i == 0 ? ";" : at(i - 1).text;
      if (before == ";" || before == "{" || before == "}") rewrite_statement(i, depth);
      depth += at(i).text == "{" ? 1 : at(i).text == "}" ? -1 : 0;
      if (depth > kDeepest) refuse(i, "declarations are nested too deep");
    }
    result_.text.append(file_.text, copied_);
    return std::move(result_);
  }

 private:
  static constexpr int kDeepest = 30;  // libprotobuf's own limit on nested messages is just above

  const Token& at(size_t index) const { return index < tokens_.size() ? tokens_[index] : end_; }

  [[noreturn]] void refuse(size_t index, std::string cause, std::string remedy = {}) const {
    throw Error(file_.diagnostic(at(index).position, std::move(cause), std::move(remedy)));
  }

  // In order of index.
  void replace(size_t index, std::string text) {
    const Token& token = at(index);
    if (text.size() < token.text.size()) text.resize(token.text.size(), ' ');
    result_.text.append(file_.text, copied_, token.offset - copied_).append(text);
    copied_ = token.offset + token.text.size();
  }

  void rewrite_edition() {
    const std::string edition = string_value(at(2));
    if (at(1).text != "=" || (edition != "2023" && edition != "2024")) {
      refuse(0, format("pbtool does not know the edition {}", at(2).text),
             R"(editions "2023" and "2024" are supported)");
    }
    file_.edition = edition == "2023" ? Edition::k2023 : Edition::k2024;
    replace(0, "syntax");
    replace(2, "\"proto3\"");
  }

  void rewrite_statement(size_t start, int depth) {
    const std::string& first = at(start).text;
    if (first == "import" && depth == 0) return rewrite_import(start);
    if (file_.edition < Edition::k2023) return;
    const bool declares_type =
        (at(start + 1).text == "message" || at(start + 1).text == "enum") && at(start + 2).is_word();
    if ((first == "export" || first == "local") && declares_type) {
      if (file_.edition < Edition::k2024) refuse(start, format("`{}` needs edition 2024", first));
      result_.visibility[at(start + 2).position] = first == "export" ? kVisibilityExport : kVisibilityLocal;
      replace(start, "");
    }
    if (first == "reserved" && at(start + 1).type == Tokenizer::TYPE_STRING) {
      refuse(start + 1, "in editions, reserved names are written without quotes");
    }
    if (first == "reserved" && at(start + 2).text != "=") {
      for (size_t i = start + 1; at(i).is_word(); i += 2) {
        replace(i, format("\"{}\"", at(i).text));
        if (at(i + 1).text != ",") break;
      }
    }
    if ((first == "optional" || first == "required") &&
        (at(start + 1).is_word() || at(start + 1).text == ".") && at(start + 2).text != "=") {
      refuse(start, format("editions have no label `{}`", first),
             "presence is set with features.field_presence");
    }
  }

  void rewrite_import(size_t start) {
    const bool has_modifier = at(start + 1).is_word();
    file_.import_positions[string_value(at(start + (has_modifier ? 2 : 1)))] = at(start).position;
    if (at(start + 1).text != "option") return;
    if (file_.edition < Edition::k2024) refuse(start + 1, "`import option` needs edition 2024");
    replace(start + 1, "");
  }

  ParsedFile& file_;
  std::vector<Token> tokens_;
  Token end_;
  Rewritten result_;
  size_t copied_ = 0;
};

}  // namespace

Rewritten rewrite_for_parser(ParsedFile& file) { return Rewriter(file).run(); }

size_t offset_of(std::string_view text, SourcePosition position) {
  constexpr int kTabWidth = 8;
  size_t offset = 0;
  for (int line = 0; line < position.line && offset < text.size(); ++offset)
    line += text[offset] == '\n' ? 1 : 0;
  for (int column = 0; column < position.column && offset < text.size() && text[offset] != '\n'; ++offset) {
    column += text[offset] == '\t' ? kTabWidth - column % kTabWidth : 1;
  }
  return offset;
}

}  // namespace pbtool
