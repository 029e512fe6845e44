#include "format/yaml/to_json.h"

#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <charconv>
#include <deque>
#include <map>
#include <set>
#include <sstream>
#include <utility>

#include "base/format.h"
#include "base/quote.h"
#include "base/source_text.h"
#include "base/utf8.h"
#include "format/json/lexer.h"

namespace pbtool {
namespace {

// The JSON for an unquoted scalar.
std::string typed(const std::string& text, YamlVersion version) {
  if (version == YamlVersion::k11) {
    const auto is_among = [&text](std::string_view words) {
      return words.find(format(" {} ", text)) != std::string_view::npos;
    };
    const bool is_word = text.size() <= 3 && text.find(' ') == std::string::npos;
    if (is_word && is_among(" y Y yes Yes YES on On ON ")) return "true";
    if (is_word && is_among(" n N no No NO off Off OFF ")) return "false";
    const bool is_octal =
        text.size() > 1 && text[0] == '0' && text.find_first_not_of("01234567") == std::string::npos;
    if (is_octal && text.size() < 22) return typed("0o" + text, YamlVersion::k12);
  }
  if (text == "true" || text == "True" || text == "TRUE") return "true";
  if (text == "false" || text == "False" || text == "FALSE") return "false";
  if (text == ".nan" || text == ".NaN" || text == ".NAN") return "\"NaN\"";
  if (text.starts_with("0x") || text.starts_with("0o")) {
    uint64_t value = 0;
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data() + 2, end, value, text[1] == 'x' ? 16 : 8);
    if (stop == end && error == std::errc()) return std::to_string(value);
  }
  const std::string sign = text.starts_with('-') ? "-" : "";
  std::string digits = text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
  if (digits == ".inf" || digits == ".Inf" || digits == ".INF") return format("\"{}Infinity\"", sign);
  // JSON wants a digit on both sides of the point.
  if (const size_t point = digits.find('.'); point != std::string::npos) {
    const bool after = point + 1 < digits.size() && is_digit(digits[point + 1]);
    if (point == 0 && after) digits.insert(0, 1, '0');
    if (point != 0 && !after) digits.erase(point, 1);
  }
  return !digits.starts_with('-') && is_json_number(digits) ? sign + digits : json_string(text);
}

struct YamlNode {
  enum Shape : uint8_t { kScalar, kSequence, kMapping };

  Shape shape = kScalar;
  size_t offset = 0;
  std::string text = {};                       // of a scalar, as written
  std::string json = {};                       // of a scalar
  bool is_merge_key = false;                   // an unquoted <<
  std::vector<const YamlNode*> children = {};  // of a mapping: key, value, key, value
  uint64_t size = 0;                           // of its JSON, roughly
  uint32_t depth = 0;
};

class Document final : public YAML::EventHandler {
 public:
  Document(std::string_view text, const Limits& limits, YamlVersion version)
      : text_(text), limits_(limits), version_(version) {}

  const YamlNode* root() const { return root_; }

  [[noreturn]] void refuse(size_t offset, Error error) const {
    set_position(error.diagnostic(), text_, text_.data() + std::min(offset, text_.size()));
    throw Error(error);
  }

  // At a token that can start nothing, yaml-cpp reports empty documents without end.
  void OnDocumentStart(const YAML::Mark& mark) override {
    if (std::exchange(document_start_, offset_of(mark)) != offset_of(mark)) return;
    refuse(offset_of(mark), Error({"invalid YAML: unexpected " + describe_character(text_from(mark))}));
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    // As a key, it keeps its spelling.
    std::string_view spelled;
    for (const std::string_view word : {"null", "Null", "NULL", "~"}) {
      if (text_from(mark).starts_with(word)) spelled = word;
    }
    // A document with nothing in it, as after a closing ---, is no message.
    if (!open_.empty() || !spelled.empty()) add_scalar(mark, anchor, std::string(spelled), "null");
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    constexpr std::string_view kStandard = "tag:yaml.org,2002:";
    const std::string kind = tag.starts_with(kStandard) ? tag.substr(kStandard.size()) : tag;
    if (kind == "?" || kind == "int" || kind == "float" || kind == "bool") {
      add_scalar(mark, anchor, value, typed(value, version_)).is_merge_key = value == "<<";
    } else if (kind == "!" || kind == "str" || kind == "timestamp") {
      require_closed_quote(mark);
      add_scalar(mark, anchor, value, json_string(as_utf8(value, mark)));
    } else if (kind == "binary") {
      std::string digits = value;
      std::erase_if(digits, is_space);
      add_scalar(mark, anchor, digits, json_string(digits));
    } else {
      refuse(offset_of(mark), Error({format("the tag {} has no meaning here", excerpt(tag)),
                                     "if it is text, put it in quotes"}));
    }
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end())
      refuse(offset_of(mark), Error({"the alias refers to something that holds it"}));
    // What they stand for is built in memory, at several times this size, before any of it is used.
    aliased_ += found->second->size;
    if (aliased_ > most_aliased_) {
      refuse(offset_of(mark), Error({format("the YAML's aliases stand for more than {}, a 64th of --max-size",
                                            size_text(most_aliased_)),
                                     "if they really do, raise --max-size"},
                                    Fault::kLimit));
    }
    attach(*found->second, YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(YamlNode::kSequence, mark, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(YamlNode::kMapping, mark, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  static size_t offset_of(const YAML::Mark& mark) { return static_cast<size_t>(std::max(mark.pos, 0)); }

  std::string_view text_from(const YAML::Mark& mark) const {
    return text_.substr(std::min(offset_of(mark), text_.size()));
  }

  // yaml-cpp lets the end of the input close a quoted scalar, which so swallows all that follows it.
  void require_closed_quote(const YAML::Mark& mark) const {
    std::string_view rest = text_from(mark);
    while (rest.starts_with('&') || rest.starts_with('!'))
      rest = trim(rest.substr(std::min(rest.find_first_of(" \n"), rest.size())));
    if (!rest.starts_with('"') && !rest.starts_with('\'')) return;
    for (size_t at = 1; at < rest.size(); ++at) {
      const bool is_escape = rest[0] == '"' ? rest[at] == '\\' : rest.substr(at).starts_with("''");
      if (!is_escape && rest[at] == rest[0]) return;
      at += is_escape ? 1 : 0;
    }
    refuse(offset_of(mark), Error({"the string that opens here is never closed"}));
  }

  // yaml-cpp gives the escapes \N and \_ as single bytes, which are no UTF-8.
  const std::string& as_utf8(const std::string& value, const YAML::Mark& mark) const {
    if (is_utf8(value)) return value;
    refuse(offset_of(mark),
           Error({R"(the escapes \N and \_ are not supported)", R"(write them as \u0085 and \u00a0)"}));
  }

  // A message can take two levels here: a list, and the mapping in it.
  void check_depth(size_t depth, size_t offset) const {
    if (depth > 2 * (size_t{limits_.max_depth} + 1)) refuse(offset, limits_.too_deep());
  }

  YamlNode& add_scalar(const YAML::Mark& mark, YAML::anchor_t anchor, std::string text, std::string json) {
    YamlNode& node =
        nodes_.emplace_back(YamlNode{YamlNode::kScalar, offset_of(mark), std::move(text), std::move(json)});
    node.size = node.json.size() + sizeof(size_t);
    attach(node, anchor);
    return node;
  }

  void open(YamlNode::Shape shape, const YAML::Mark& mark, YAML::anchor_t anchor) {
    check_depth(open_.size() + 1, offset_of(mark));
    open_.emplace_back(
        &nodes_.emplace_back(YamlNode{.shape = shape, .offset = offset_of(mark), .size = sizeof(size_t)}),
        anchor);
  }

  void close() {
    const auto [node, anchor] = open_.back();
    open_.pop_back();
    if (node->shape == YamlNode::kMapping) apply_merges(*node);
    attach(*node, anchor);
  }

  void attach(const YamlNode& node, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = &node;
    if (open_.empty()) {
      if (root_ != nullptr)
        refuse(node.offset,
               Error({"a second document follows the first",
                      "several need a --framing that holds a stream; --skip and --limit pick one"}));
      root_ = &node;
      return;
    }
    YamlNode& parent = *open_.back().first;
    if (parent.shape == YamlNode::kMapping && parent.children.size() % 2 == 0 &&
        node.shape != YamlNode::kScalar) {
      refuse(node.offset, Error({"a key is not a plain value", "if this is a template, fill it in first"}));
    }
    parent.children.push_back(&node);
    parent.size += node.size;
    parent.depth = std::max(parent.depth, node.depth + 1);
    check_depth(parent.depth, parent.offset);
  }

  // A mapping's own keys win over merged ones, and earlier merged ones over later.
  void apply_merges(YamlNode& mapping) const {
    std::vector<const YamlNode*> own;
    std::vector<const YamlNode*> sources;
    std::set<std::string_view> keys;
    for (size_t i = 0; i + 1 < mapping.children.size(); i += 2) {
      const YamlNode* key = mapping.children[i];
      const YamlNode* value = mapping.children[i + 1];
      if (!key->is_merge_key) {
        if (!keys.insert(key->text).second)
          refuse(key->offset, Error({format("the key {} is given twice", excerpt(key->text))}));
        own.insert(own.end(), {key, value});
      } else if (value->shape == YamlNode::kSequence) {
        sources.insert(sources.end(), value->children.begin(), value->children.end());
      } else {
        sources.push_back(value);
      }
    }
    for (const YamlNode* source : sources) {
      if (source->shape != YamlNode::kMapping) refuse(source->offset, Error({"<< merges only mappings"}));
      for (size_t i = 0; i + 1 < source->children.size(); i += 2) {
        if (keys.insert(source->children[i]->text).second)
          own.insert(own.end(), {source->children[i], source->children[i + 1]});
      }
    }
    mapping.children = std::move(own);
  }

  std::string_view text_;
  const Limits& limits_;
  YamlVersion version_;
  uint64_t most_aliased_ = limits_.max_size / 64;
  uint64_t aliased_ = 0;
  size_t document_start_ = std::string_view::npos;
  std::deque<YamlNode> nodes_;
  std::vector<std::pair<YamlNode*, YAML::anchor_t>> open_;
  std::map<YAML::anchor_t, const YamlNode*> anchors_;
  const YamlNode* root_ = nullptr;
};

// What an editor does not show, and yaml-cpp does not name.
std::string unseen_cause(std::string_view text) {
  const auto has = [text](std::string_view part) { return text.find(part) != std::string_view::npos; };
  if (has("\n\t")) return "a line is indented with a tab, and YAML takes only spaces";
  return has(":\xC2\xA0") || has("\n\xC2\xA0")
             ? "the text has no-break spaces (U+00A0) where YAML takes plain ones"
             : "";
}

void write_json(const YamlNode& node, JsonOfYaml& out, bool is_key = false) {
  if (!out.offsets.empty()) out.json += '\n';
  out.offsets.push_back(node.offset);
  if (node.shape == YamlNode::kScalar) {
    out.json += is_key ? json_string(node.text) + ':' : node.json;
    return;
  }
  const bool is_mapping = node.shape == YamlNode::kMapping;
  out.json += is_mapping ? '{' : '[';
  for (size_t i = 0; i < node.children.size(); ++i) {
    const bool at_key = is_mapping && i % 2 == 0;
    if (i != 0 && (at_key || !is_mapping)) out.json += ',';
    write_json(*node.children[i], out, at_key);
  }
  out.json += is_mapping ? '}' : ']';
}

}  // namespace

JsonOfYaml yaml_to_json(std::string_view text, const Limits& limits, YamlVersion version) {
  Document document(text, limits, version);
  // yaml-cpp takes the one for the end of the input and the other for the start of an escape.
  if (const size_t at = text.find_first_of(std::string_view("\0\x04", 2)); at != std::string_view::npos) {
    document.refuse(at, Error({describe_character(text.substr(at)) + " cannot stand in YAML"}));
  }
  std::istringstream stream(with_line_feeds(text));
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(document)) {
    }
  } catch (const YAML::DeepRecursion& error) {
    document.refuse(static_cast<size_t>(error.mark.pos),
                    Error({"the YAML is nested deeper than its parser can follow"}, Fault::kLimit));
  } catch (const YAML::Exception& error) {
    document.refuse(static_cast<size_t>(error.mark.pos),
                    Error({"invalid YAML: " + error.msg, unseen_cause(text)}));
  }
  JsonOfYaml result;
  write_json(document.root() != nullptr ? *document.root() : YamlNode{YamlNode::kMapping}, result);
  return result;
}

}  // namespace pbtool
