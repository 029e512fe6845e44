#include "query/path.h"

#include <algorithm>

#include "base/format.h"
#include "base/quote.h"
#include "base/source_text.h"
#include "format/text/lexer.h"
#include "schema/types.h"

namespace pbtool {
namespace {

bool is_quote(char c) { return c == '"' || c == '\''; }

class PathParser {
 public:
  explicit PathParser(std::string_view text) : text_(text), rest_(trim(text)) {}

  Path parse() {
    Path path;
    const char* start = rest_.data();
    if (take('@')) return {format("@{}", take_while(is_word)), {}};
    // A dot in front is how jq writes it, and a dot alone is the whole message.
    if (take('.') && (rest_.empty() || rest_[0] == '=')) return {".", {}};
    do {
      path.steps.push_back(parse_step());
    } while (take('.') || rest_.starts_with('['));
    if (path.steps.back().is_any_depth()) fail_expected("\".\" and a field name after \"**\"");
    path.text.assign(start, rest_.data());
    return path;
  }

  std::string_view rest() const { return rest_; }

  [[noreturn]] void fail_expected(std::string_view what) const {
    fail(format("invalid path {}: expected {}, found {}", quote(text_), what,
                rest_.empty() ? "its end" : describe_character(rest_)),
         R"(paths look like: spec.containers[0].image, labels["app"], node[name="act"].op, **.wall_time)");
  }

 private:
  bool take(char c) {
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  template <typename Belongs>
  std::string_view take_while(Belongs belongs) {
    const std::string_view taken(rest_.begin(), std::find_if_not(rest_.begin(), rest_.end(), belongs));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  // Such as [pkg.name], which no subscript looks like.
  bool at_bracketed_name() const {
    const size_t close = rest_.find(']');
    if (!rest_.starts_with('[') || close == std::string_view::npos) return false;
    const std::string_view inside = rest_.substr(1, close - 1);
    return inside.find('.') != std::string_view::npos && !is_digit(inside[0]) && is_dotted_name(inside);
  }

  // One that follows another, as in JSON's rows[0][1].
  bool at_bare_subscript() const {
    if (rest_.size() < 2 || rest_[0] != '[') return false;
    return !is_letter(rest_[1]) || rest_.find('=') < rest_.find(']');
  }

  Step parse_step() {
    Step step;
    if (rest_.starts_with("**")) {
      step.name = take_while([](char c) { return c == '*'; }).substr(0, 2);
      return step;
    }
    if (at_bare_subscript()) {
      take('[');
      parse_subscript(step);
      return step;
    }
    if (take('[')) {
      step.name = format("[{}]", take_while([](char c) { return is_word(c) || c == '.'; }));
      if (!take(']')) fail_expected("an extension's name, then \"]\"");
    } else {
      step.name = take_while(is_word);
      if (step.name.empty()) fail_expected("a field name");
    }
    if (!at_bracketed_name() && take('[')) parse_subscript(step);
    return step;
  }

  void parse_subscript(Step& step) {
    step.has_brackets = true;
    take_while(is_space);
    if (!take('*') && !rest_.starts_with(']')) {
      step.subscript = Step::Subscript::kLiteral;
      step.literal = take_literal();
      if (!step.literal.quoted && take('=')) {
        take('=');
        step.subscript = Step::Subscript::kMatching;
        step.member = step.literal.text;
        step.literal = take_literal();
      }
    }
    if (!take(']')) fail_expected("\"]\"");
  }

  Literal take_literal() {
    take_while(is_space);
    if (rest_.empty() || !is_quote(rest_[0])) {
      const std::string_view word = trim(take_while([](char c) { return c != ']' && c != '='; }));
      if (word.empty()) fail_expected("a value");
      return {std::string(word)};
    }
    size_t end = 1;
    while (end < rest_.size() && rest_[end] != rest_[0]) end += rest_[end] == '\\' ? 2 : 1;
    Literal literal = parse_literal(rest_.substr(0, end + 1));
    rest_.remove_prefix(end + 1);
    take_while(is_space);
    return literal;
  }

  std::string_view text_;
  std::string_view rest_;
};

}  // namespace

Path take_path(std::string_view& text) {
  PathParser parser(text);
  Path path = parser.parse();
  text = parser.rest();
  return path;
}

Path parse_path(std::string_view text) {
  PathParser parser(text);
  Path path = parser.parse();
  if (!parser.rest().empty()) parser.fail_expected("\".\" or the end");
  return path;
}

Literal parse_literal(std::string_view text) {
  if (text.empty() || !is_quote(text[0])) return {std::string(text)};
  try {
    TextLexer lexer;
    lexer.start(text);
    Literal literal = {std::string(lexer.string()), true};
    if (lexer.peek() != 0) lexer.fail_expected("nothing more");
    return literal;
  } catch (Error& error) {
    error.diagnostic().cause.insert(0, format("in {}: ", text));
    throw;
  }
}

}  // namespace pbtool
