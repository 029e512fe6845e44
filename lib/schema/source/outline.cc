#include "schema/source/outline.h"

#include <algorithm>

#include "base/ascii.h"
#include "schema/types.h"

namespace pbtool {
namespace {

// The parser refuses far less. Each level repeats the names around it, so there has to be an end.
constexpr size_t kDeepestOutline = 100;

class OutlineScanner {
 public:
  explicit OutlineScanner(std::string_view source) : rest_(source) {}

  Outline scan() {
    while (!rest_.empty() && scopes_.size() < kDeepestOutline) take_token();
    outline_.is_reliable = outline_.is_reliable && scopes_.empty();
    for (Outline::Entry& entry : outline_.entries) {
      if (entry.site != Site::kField) entry.name = qualified(outline_.package, entry.name);
    }
    return std::move(outline_);
  }

 private:
  std::string_view take(size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void take_token() {
    const char c = rest_[0];
    if (is_space(c)) return void(take(1));
    if (rest_.starts_with("//")) return void(take(rest_.find('\n')));
    if (rest_.starts_with("/*")) {
      const size_t end = rest_.find("*/", 2);
      outline_.is_reliable = outline_.is_reliable && end != std::string_view::npos;
      return void(take(std::min(end, rest_.size()) + 2));
    }
    if (c == '"' || c == '\'') return take_string();
    const auto* end =
        std::find_if(rest_.begin(), rest_.end(), [](char each) { return !is_word(each) && each != '.'; });
    if (end != rest_.begin()) return words_.push_back(take(static_cast<size_t>(end - rest_.begin())));
    take(1);
    if (c == '\0' || (c == '}' && scopes_.empty())) outline_.is_reliable = false;
    if (c == '=' && words_.size() >= 2 && words_[words_.size() - 2] == "group") group_ = words_.back();
    if (c == '{' && brackets_ == 0) open_block();
    if (c == '}' && brackets_ == 0 && !scopes_.empty()) scopes_.pop_back();
    if (c == ';' && scopes_.empty() && starts_with_word("package")) outline_.package = name_after_keyword();
    if (c == ';' || (c == '{' && brackets_ == 0)) group_ = {};
    brackets_ = c == ';' ? 0 : brackets_ + (c == '[' ? 1 : c == ']' ? -1 : 0);
    words_.clear();
  }

  void take_string() {
    size_t end = 1;
    while (end < rest_.size() && rest_[end] != rest_[0] && rest_[end] != '\n')
      end += rest_[end] == '\\' ? 2 : 1;
    if (end >= rest_.size() || rest_[end] == '\n') outline_.is_reliable = false;
    const std::string_view quoted = take(end + 1);
    if (scopes_.empty() && starts_with_word("import"))
      outline_.imports.emplace_back(quoted.substr(1, end - 1));
    words_.clear();
  }

  bool starts_with_word(std::string_view word) const { return !words_.empty() && words_[0] == word; }

  // There may be spaces around the dots of a name.
  std::string name_after_keyword() const {
    std::string name;
    for (size_t at = 1; at < words_.size(); ++at) name += words_[at];
    return name;
  }

  void open_block() {
    if (starts_with_word("export") || starts_with_word("local")) words_.erase(words_.begin());
    if (!group_.empty()) words_ = {"message", group_};
    std::string scope = scopes_.empty() ? "" : scopes_.back();
    if (words_.size() > 1 && words_[0] == "extend")
      outline_.entries.push_back({Site::kField, name_after_keyword()});
    for (const auto& [keyword, site] : {std::pair("message", Site::kMessage), std::pair("enum", Site::kEnum),
                                        std::pair("service", Site::kService)}) {
      if (words_.size() != 2 || words_[0] != keyword) continue;
      scope = qualified(scope, words_[1]);
      outline_.entries.push_back({site, scope});
    }
    scopes_.push_back(std::move(scope));
  }

  std::string_view rest_;
  Outline outline_;
  std::vector<std::string_view> words_;  // since the last punctuation
  std::string_view group_;               // that the current statement declares
  int brackets_ = 0;                     // that are open, around a field's options
  std::vector<std::string> scopes_;      // one for each open brace, without the package
};

}  // namespace

Outline outline_of(std::string_view source) { return OutlineScanner(source).scan(); }

}  // namespace pbtool
