#include "format/yaml/to_json.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "base/format.h"
#include "base/quote.h"
#include "base/source_text.h"
#include "format/yaml/events.h"
#include "format/yaml/plain_scalars.h"

namespace pbtool {
namespace {

// Whole tokens of JSON that is already written. Aliases and merges copy from there, so no tree is built.
struct JsonSpan {
  const JsonOfYaml* in = nullptr;
  size_t begin = 0;
  size_t end = 0;
  size_t first_line = 0;
  size_t end_line = 0;

  std::string_view text() const { return std::string_view(in->json).substr(begin, end - begin); }
  size_t offset() const { return in->offsets[first_line]; }
};

// The elements of an array, or the members of an object with their keys.
std::vector<JsonSpan> items_of(const JsonSpan& collection, JsonWords words) {
  JsonLexer lexer;
  lexer.set_words(words);
  lexer.start_unchecked(collection.text());
  std::vector<JsonSpan> items;
  const auto add_item = [&](const char* start) {
    lexer.skip_value(Limits(), UINT32_MAX);
    const std::string_view text(start, lexer.rest().data());
    const auto begin = static_cast<size_t>(start - collection.in->json.data());
    const size_t line = items.empty() ? collection.first_line + 1 : items.back().end_line;
    items.push_back({collection.in, begin, begin + text.size(), line, line + count_line_feeds(text) + 1});
  };
  if (lexer.peek() == '{') {
    lexer.for_each_member([&](std::string_view /*key*/) { add_item(lexer.token()); });
  } else {
    lexer.for_each_element([&] {
      lexer.peek();
      add_item(lexer.token());
    });
  }
  return items;
}

class YamlConverter {
 public:
  YamlConverter(std::string_view text, const Limits& limits, YamlVersion version, JsonWords words)
      : text_(text), limits_(limits), version_(version), words_(words) {}

  JsonOfYaml convert(YamlEvents&& events) && {
    out_->json.reserve(text_.size() + text_.size() / 2);
    for (YamlEvent event = events.next(); event.kind != YamlEvent::kEnd; event = events.next()) {
      switch (event.kind) {
        case YamlEvent::kScalar: add_scalar(event); break;
        case YamlEvent::kAlias: add_alias(event); break;
        case YamlEvent::kClose: close(); break;
        default: open(event); break;
      }
    }
    if (out_->offsets.empty()) return {"{}", {0}};
    return std::move(*out_);
  }

 private:
  struct Anchor {
    size_t offset = 0;
    bool is_scalar = false;
    std::string tag = {};  // a scalar is kept as it was read, since a key is written otherwise than a value
    std::string value = {};
    JsonSpan span = {};  // of a collection, once it is closed
    size_t height = 0;
  };

  struct Collection {
    bool is_mapping = false;
    size_t offset = 0;
    JsonSpan span = {};
    size_t first_key = 0;  // in keys_
    Anchor* anchor = nullptr;
    size_t height = 1;  // the levels of collections in it, itself included
    bool has_items = false;
    bool awaits_value = false;
    bool awaits_merge = false;
    std::vector<JsonSpan> merges = {};
  };

  // It lies in the JSON that its mapping is written to, with its quotes.
  struct Key {
    size_t begin;
    size_t size;
    size_t offset;
  };

  [[noreturn]] void refuse(size_t offset, Error error) const {
    set_position(error.diagnostic(), text_, text_.data() + offset);
    throw Error(error);
  }

  bool at_key() const { return !open_.empty() && open_.back().is_mapping && !open_.back().awaits_value; }

  void add_scalar(const YamlEvent& event) {
    if (!event.anchor.empty())
      anchors_[std::string(event.anchor)] = {event.offset, true, std::string(event.tag),
                                             std::string(event.value)};
    // A document with nothing in it, as after a closing ---, is no message.
    if (open_.empty() && event.tag.empty() && event.value.empty()) return;
    if (at_key()) return add_key(event);
    JsonSpan span = start_value(event.offset);
    out_->offsets.push_back(event.offset);
    write_scalar(event);
    end_value(span, 0);
  }

  // A standard tag without its prefix, or nothing for a plain scalar with no tag.
  std::string_view kind_of(const YamlEvent& scalar) const {
    constexpr std::string_view kStandard = "tag:yaml.org,2002:";
    if (scalar.tag.empty()) return {};
    if (scalar.tag == "!") return "str";
    if (scalar.tag.starts_with(kStandard)) {
      const std::string_view kind = scalar.tag.substr(kStandard.size());
      for (const std::string_view known :
           {"str", "timestamp", "binary", "int", "float", "bool", "null", "merge"}) {
        if (kind == known) return kind == "timestamp" ? "str" : known;
      }
    }
    refuse(scalar.offset, Error({format("the tag {} has no meaning here", excerpt(scalar.tag)),
                                 "if it is text, put it in quotes"}));
  }

  PlainScalar typed(std::string_view kind, std::string_view value) const {
    if (kind == "str" || kind == "binary") return {};
    PlainScalar scalar = read_plain_scalar(value, version_);
    if (scalar.type == PlainScalar::kNull && !kind.empty() && kind != "null") return {};
    return scalar;
  }

  void write_scalar(const YamlEvent& event) {
    const std::string_view kind = kind_of(event);
    const PlainScalar scalar = typed(kind, event.value);
    if (scalar.type == PlainScalar::kString) return write_string(event.value, kind);
    const bool is_word = kind.empty() && event.value.size() == scalar.json.size() && is_upper(event.value[0]);
    if (words_ == JsonWords::kYaml) {
      out_->json += is_word && version_ == YamlVersion::k12 ? event.value : scalar.json;
    } else if (scalar.type != PlainScalar::kNotFinite) {
      out_->json += scalar.json;
    } else if (version_ == YamlVersion::k12) {
      write_string(scalar.json == ".nan" ? "NaN" : scalar.json == ".inf" ? "Infinity" : "-Infinity");
    } else {
      refuse(event.offset, Error({format("{} is a number that JSON cannot hold", event.value),
                                  "if it is meant as text, put it in quotes"}));
    }
  }

  void write_string(std::string_view text, std::string_view kind = {}) {
    if (kind == "binary") {
      std::string digits(text);
      std::erase_if(digits, is_space);
      return write_string(digits);
    }
    quoted_.clear();
    append_json_string(quoted_, text);
    out_->json += quoted_.view();
  }

  void add_key(const YamlEvent& event) {
    Collection& mapping = open_.back();
    const std::string_view kind = kind_of(event);
    mapping.awaits_value = true;
    if (event.value == "<<" && (kind.empty() || kind == "merge")) {
      mapping.awaits_merge = true;
      if (++merge_depth_ == outputs_.size()) outputs_.emplace_back();
      out_ = &outputs_[merge_depth_];
      return;
    }
    start_item(mapping);
    out_->offsets.push_back(event.offset);
    const size_t begin = out_->json.size();
    const PlainScalar scalar = version_ == YamlVersion::k11 ? typed(kind, event.value) : PlainScalar();
    if (scalar.type == PlainScalar::kNull)
      refuse(event.offset, Error({"a key is null", "if it is meant as text, put it in quotes"}));
    scalar.type == PlainScalar::kString ? write_string(event.value, kind) : write_string(kubectl_key(scalar));
    keys_.push_back({begin, out_->json.size() - begin, event.offset});
    out_->json += ':';
  }

  void add_alias(const YamlEvent& event) {
    const auto found = anchors_.find(event.anchor);
    if (found == anchors_.end())
      refuse(event.offset,
             Error({format("invalid YAML: no anchor {} comes before this alias", excerpt(event.anchor)),
                    "if it is text, put it in quotes"}));
    const Anchor& anchor = found->second;
    if (anchor.is_scalar) {
      count_copy(anchor.value.size(), 1, event.offset);
      return add_scalar({YamlEvent::kScalar, anchor.offset, {}, anchor.tag, anchor.value});
    }
    if (anchor.span.in == nullptr)
      refuse(event.offset, Error({"the alias refers to something that holds it"}));
    count_copy(anchor.span, event.offset);
    check_collection(anchor.height, event.offset);
    JsonSpan span = start_value(event.offset);
    copy(anchor.span);
    end_value(span, anchor.height);
  }

  void open(const YamlEvent& event) {
    check_collection(1, event.offset);
    const bool is_mapping = event.kind == YamlEvent::kMapping;
    Collection collection = {is_mapping, event.offset, start_value(event.offset), keys_.size()};
    if (!event.anchor.empty()) collection.anchor = &(anchors_[std::string(event.anchor)] = {event.offset});
    open_.push_back(std::move(collection));
    out_->offsets.push_back(event.offset);
    out_->json += is_mapping ? '{' : '[';
  }

  void close() {
    Collection collection = std::move(open_.back());
    open_.pop_back();
    if (collection.is_mapping) {
      refuse_repeated_keys(collection.first_key);
      if (!collection.merges.empty()) apply_merges(collection);
      keys_.resize(collection.first_key);
    }
    out_->json += collection.is_mapping ? '}' : ']';
    end_value(collection.span, collection.height);
    // A node inside it may have taken the name over.
    if (collection.anchor != nullptr && collection.anchor->offset == collection.offset) {
      collection.anchor->span = collection.span;
      collection.anchor->height = collection.height;
    }
  }

  // A message can take two levels here: a list, and the mapping in it.
  void check_collection(size_t height, size_t offset) const {
    if (open_.size() + height > 2 * (size_t{limits_.max_depth} + 1)) refuse(offset, too_deep(limits_));
    if (at_key())
      refuse(offset, Error({"a key is not a plain value", "if this is a template, fill it in first"}));
  }

  void start_item(Collection& collection) {
    if (std::exchange(collection.has_items, true)) out_->json += ',';
    out_->json += '\n';
  }

  JsonSpan start_value(size_t offset) {
    if (open_.empty()) {
      if (!out_->offsets.empty())
        refuse(offset, Error({"a second document follows the first",
                              "several need a --framing that holds a stream; --skip and --limit pick one"}));
    } else if (open_.back().is_mapping) {
      out_->json += '\n';
    } else {
      start_item(open_.back());
    }
    return {.in = out_, .begin = out_->json.size(), .first_line = out_->offsets.size()};
  }

  void end_value(JsonSpan& span, size_t height) {
    span.end = out_->json.size();
    span.end_line = out_->offsets.size();
    if (open_.empty()) return;
    Collection& parent = open_.back();
    parent.height = std::max(parent.height, height + 1);
    parent.awaits_value = false;
    if (!std::exchange(parent.awaits_merge, false)) return;
    parent.merges.push_back(span);
    out_ = &outputs_[--merge_depth_];
  }

  // All that aliases stand for is built in memory before any of it is used. Each token has an offset too.
  void count_copy(size_t size, size_t tokens, size_t offset) {
    constexpr size_t kCostOfToken = 6;
    const uint64_t most = limits_.max_size / 64;
    copied_ += size + kCostOfToken * tokens;
    if (copied_ <= most) return;
    refuse(offset,
           Error({format("the YAML's aliases stand for more than {}, a 64th of --max-size", size_text(most)),
                  "if they really do, raise --max-size"},
                 Fault::kLimit));
  }
  void count_copy(const JsonSpan& span, size_t offset) {
    count_copy(span.end - span.begin, span.end_line - span.first_line, offset);
  }

  void copy(const JsonSpan& span) {
    out_->json.append(span.in->json, span.begin, span.end - span.begin);
    for (size_t line = span.first_line; line < span.end_line; ++line)
      out_->offsets.push_back(span.in->offsets[line]);
  }

  std::string_view text_of(const Key& key) const { return {out_->json.data() + key.begin, key.size}; }

  static std::string first_string(std::string_view json) {
    JsonLexer lexer;
    lexer.start_unchecked(json);
    return std::string(lexer.string(""));
  }

  void refuse_repeated_keys(size_t first) {
    const auto order = [this](const Key& key) { return std::tuple(key.size, text_of(key), key.begin); };
    std::sort(keys_.begin() + static_cast<ptrdiff_t>(first), keys_.end(),
              [&](const Key& one, const Key& other) { return order(one) < order(other); });
    const Key* repeated = nullptr;
    for (size_t i = first + 1; i < keys_.size(); ++i) {
      if (text_of(keys_[i]) == text_of(keys_[i - 1]) &&
          (repeated == nullptr || keys_[i].begin < repeated->begin))
        repeated = &keys_[i];
    }
    if (repeated == nullptr) return;
    refuse(repeated->offset,
           Error({format("the key {} is given twice", excerpt(first_string(text_of(*repeated))))}));
  }

  // A mapping's own keys win over merged ones, and earlier merged ones over later.
  void apply_merges(Collection& mapping) {
    std::set<std::string> keys;
    for (size_t i = mapping.first_key; i < keys_.size(); ++i) keys.insert(first_string(text_of(keys_[i])));
    for (const JsonSpan& merge : mapping.merges) {
      // A merge inside a merge is copied once for each level.
      if (merge_depth_ != 0) count_copy(merge, mapping.offset);
      for (const JsonSpan& source : merge.text()[0] == '[' ? items_of(merge, words_) : std::vector{merge}) {
        if (source.text()[0] != '{') refuse(source.offset(), Error({"<< merges only mappings"}));
        for (const JsonSpan& member : items_of(source, words_)) {
          if (!keys.insert(first_string(member.text())).second) continue;
          start_item(mapping);
          copy(member);
        }
      }
    }
  }

  std::string_view text_;
  const Limits& limits_;
  YamlVersion version_;
  JsonWords words_;

  // The first is the result. The value of a << is set aside in the next one until its mapping closes.
  std::deque<JsonOfYaml> outputs_ = std::deque<JsonOfYaml>(1);
  size_t merge_depth_ = 0;
  JsonOfYaml* out_ = &outputs_.front();

  std::vector<Collection> open_;
  std::vector<Key> keys_;  // of all the open mappings
  std::map<std::string, Anchor, std::less<>> anchors_;
  uint64_t copied_ = 0;
  Buffer quoted_;
};

}  // namespace

JsonOfYaml yaml_to_json(std::string_view text, const Limits& limits, YamlVersion version, JsonWords words) {
  const auto convert = [&](RespelledYaml* respelled) {
    return YamlConverter(text, limits, version, words).convert(YamlEvents(text, respelled));
  };
  try {
    if (!must_respell_yaml(text, version)) return convert(nullptr);
  } catch (const YamlSyntaxError&) {
    // If the fault is the text's and not libyaml's, the second reading finds it again.
  }
  RespelledYaml respelled(text, version);
  return convert(&respelled);
}

}  // namespace pbtool
