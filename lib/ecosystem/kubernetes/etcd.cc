#include "ecosystem/kubernetes/etcd.h"

#include <re2/re2.h>

#include <future>
#include <unordered_map>

#include "base/base64.h"
#include "base/format.h"
#include "base/quote.h"
#include "base/sha256.h"
#include "base/string_order.h"
#include "base/utf8.h"
#include "ecosystem/container.h"
#include "ecosystem/kubernetes/bolt.h"
#include "format/json/bytes.h"
#include "format/json/lexer.h"
#include "format/json/scalars.h"
#include "message/unknown.h"
#include "wire/cursor.h"

namespace pbtool {
namespace {

// The fields of mvccpb.KeyValue, and of the RangeResponse that holds several.
constexpr uint32_t kKeyField = 1, kModRevision = 3, kValueField = 5, kLease = 6;
constexpr uint32_t kResponseHeader = 1, kPairs = 2, kMore = 3, kPairCount = 4;

// Nothing unless the bytes are a KeyValue with a key. The value is not looked at.
std::optional<Entry> read_key_value(std::string_view bytes, std::string_view file) {
  Entry entry = {.key = {}, .value = bytes.substr(bytes.size())};
  Cursor cursor(bytes);
  for (WireField field; cursor.read(field);) {
    const bool has_bytes = field.number == kKeyField || field.number == kValueField;
    if (field.number <= kLease && field.type != (has_bytes ? WireType::kLen : WireType::kVarint))
      return std::nullopt;
    if (field.number == kKeyField) entry.key = field.bytes();
    if (field.number == kValueField) entry.value = field.bytes();
    if (field.number == kModRevision) entry.revision = field.value;
  }
  entry.offset = static_cast<uint64_t>(entry.value.data() - file.data());
  entry.size = entry.value.size();
  return cursor.at_end() && !entry.key.empty() ? std::optional(entry) : std::nullopt;
}

class Store final : public Container {
 public:
  explicit Store(const ContainerRequest& request) : file_(request.bytes) {
    if (has_bolt_meta(file_) || (file_.size() >= kBoltSignature && may_start_bolt(file_))) {
      read_database(request.reads_payloads);
    } else {
      trim(without_byte_order_mark(file_)).starts_with('{') ? read_json(request.limits) : read_response();
      std::stable_sort(entries.begin(), entries.end(),
                       [](const Entry& a, const Entry& b) { return a.revision < b.revision; });
    }
    if (!request.history) keep_live_keys();
  }

  ~Store() override { is_abandoned_ = true; }

  // etcdctl's JSON is decoded only for the records that are wanted.
  std::string_view read(const Entry& entry, Buffer& scratch) const override {
    if (is_in_place) return entry.value;
    JsonLexer lexer;
    lexer.start_unchecked(entry.value);
    return entry.value.empty() ? entry.value : read_json_bytes(lexer, scratch);
  }

  void finish() override {
    if (!is_hash_right_.valid() || is_hash_right_.get()) return;
    faults.emplace_back(
        Diagnostic{.cause = "the snapshot is damaged: the SHA-256 checksum at its end does not match",
                   .remedy = "any value that was read from it may be wrong",
                   .offset = file_.size() - kSha256Size});
  }

 private:
  // The bucket's keys are revisions: a main one and a second one of 8 bytes each, and a `t` after that of a
  // deletion.
  void read_database(bool checks_hash) {
    constexpr size_t kRevisionSize = 17;
    constexpr size_t kSector = 512;
    const size_t past_sector = file_.size() % kSector;
    if (past_sector == kSha256Size && checks_hash) {
      is_hash_right_ = std::async(std::launch::async | std::launch::deferred, [this] {
        return sha256(file_.substr(0, file_.size() - kSha256Size), is_abandoned_) ==
               file_.substr(file_.size() - kSha256Size);
      });
    }
    read_bolt_bucket(file_, "key", faults, [&](std::string_view revision, std::string_view pair) {
      const bool is_deletion = revision.size() == kRevisionSize + 1 && revision.back() == 't';
      std::optional<Entry> entry = read_key_value(pair, file_);
      if (!entry || (revision.size() != kRevisionSize && !is_deletion) || revision[8] != '_')
        return add_fault(revision.data(), "the database is damaged: this is no revision of a key");
      entry->revision =
          uint64_t{read_big_endian(revision.data())} << 32 | read_big_endian(revision.data() + 4);
      entry->is_deleted = is_deletion;
      entry->key = kept(entry->key);
      entries.push_back(*entry);
    });
    if (faults.empty() && past_sector != 0 && past_sector != kSha256Size)
      add_fault(file_.data() + file_.size() - past_sector,
                "the file is cut short or has been added to: it ends neither with a page nor with a "
                "snapshot's checksum");
  }

  void read_response() {
    Cursor cursor(file_);
    WireField field;
    while (cursor.read(field)) {
      if (field.number == kMore && field.value != 0) warning = kHasMore;
      if (field.number != kPairs) continue;
      const std::optional<Entry> entry =
          field.type == WireType::kLen ? read_key_value(field.bytes(), file_) : std::nullopt;
      entry ? entries.push_back(*entry) : add_fault(field.begin, "this is no key and value of etcd");
    }
    if (!file_.starts_with('\n'))
      fail("this is neither etcd's database nor what etcdctl get prints with -w json or -w protobuf");
    if (const WireStatus status = cursor.next(field); status != WireStatus::kEnd)
      add_fault(cursor.rest().data(), cursor.describe(status, field));
  }

  // A dump can be as large as the store, so it is read in place, with the lexer of messages.
  void read_json(const Limits& limits) {
    is_in_place = false;
    JsonLexer lexer;
    try {
      lexer.start(file_);
      while (lexer.peek() != 0 || !lexer.at_end()) {
        lexer.for_each_member([&](std::string_view name) {
          if (name == "kvs" && lexer.peek() == '[')
            return lexer.for_each_element([&] { read_json_pair(lexer, limits); });
          if (name == "more" && lexer.peek() == 't') warning = kHasMore;
          if (name != "header" && name != "more" && name != "count" && name != "kvs")
            fail(format("etcdctl get prints no member {}", excerpt(name)));
          lexer.skip_value(limits, limits.max_depth);
        });
      }
    } catch (Error& error) {
      if (error.diagnostic().line == 0) lexer.place(error.diagnostic());
      faults.push_back(error);
    }
  }

  void read_json_pair(JsonLexer& lexer, const Limits& limits) {
    lexer.peek();
    Entry entry = {.key = {}, .value = {}, .offset = static_cast<uint64_t>(lexer.token() - file_.data())};
    lexer.for_each_member([&](std::string_view name) {
      if (name == "key") {
        entry.key = kept(read_json_bytes(lexer, scratch_));
      } else if (name == "mod_revision") {
        entry.revision = read_json_integer(lexer, stand_in(Kind::kUint64));
      } else if (name == "value") {
        const char* start = lexer.rest().data();
        const std::string_view digits = lexer.string("a base64 string");
        entry.value = {start, lexer.rest().data()};
        entry.size = (digits.find_last_not_of('=') + 1) * 3 / 4;
      } else {
        lexer.skip_value(limits, limits.max_depth);
      }
    });
    if (entry.key.empty()) fail("this pair has no key");
    entries.push_back(entry);
  }

  // A key's last revision counts.
  void keep_live_keys() {
    std::vector<std::string_view> keys;
    keys.reserve(entries.size());
    for (const Entry& entry : entries) keys.push_back(entry.key);
    const std::vector<uint32_t> order = sorted_order(keys);
    // The keys are kept again in their new order, in which they will be read.
    const std::deque<std::string> unsorted_keys = std::exchange(keys_, {});
    std::deque<Entry> live;
    for (size_t at = 0; at < order.size(); ++at) {
      constexpr size_t kAhead = 16;
      if (at + 2 * kAhead < order.size()) {
        __builtin_prefetch(&entries[order[at + 2 * kAhead]]);
        __builtin_prefetch(&keys[order[at + 2 * kAhead]]);
        __builtin_prefetch(keys[order[at + kAhead]].data());
      }
      const Entry& entry = entries[order[at]];
      if (!entry.is_deleted && (at + 1 == order.size() || keys[order[at + 1]] != entry.key))
        live.emplace_back(entry).key = kept(entry.key);
    }
    entries = std::move(live);
  }

  // Keys that lie together are sorted several times as fast as those that lie all over the file.
  std::string_view kept(std::string_view key) {
    constexpr size_t kBlock = size_t{256} << 10;
    if (keys_.empty() || keys_.back().size() + key.size() > keys_.back().capacity())
      keys_.emplace_back().reserve(std::max(kBlock, key.size()));
    return std::string_view(keys_.back().append(key)).substr(keys_.back().size() - key.size());
  }

  void add_fault(const char* at, std::string cause) {
    constexpr size_t kMostFaults = 10;
    if (faults.size() < kMostFaults)
      faults.emplace_back(Diagnostic{.cause = std::move(cause), .offset = at - file_.data()});
  }

  static constexpr const char* kHasMore =
      "etcdctl says that there are more keys than it has printed, as with its --limit";

  std::string_view file_;
  std::deque<std::string> keys_;
  Buffer scratch_;
  std::atomic<bool> is_abandoned_ = false;
  std::future<bool> is_hash_right_;  // last, so that it is waited for before the others go
};

// A type that could read etcdctl's JSON by itself gets it as one message.
bool is_store(Input& input, const MessageType& type) {
  constexpr size_t kJsonSample = 128;
  // With its keys sorted, as by jq -S, the count comes first.
  static const LazyRE2 kJsonStart = {R"(\{\s*(?:"count":\s*\d+,\s*)?"header":\s*\{\s*"cluster_id":)"};
  const auto may_be_json = [&] {
    const std::string_view seen = trim(without_byte_order_mark(input.window().substr(0, kJsonSample)));
    if (!seen.starts_with('{')) return false;
    const std::string_view key = trim(seen.substr(1)).substr(0, 8);
    return std::string_view(R"("header")").starts_with(key) ||
           (type.find_text_name("count") == nullptr && key == R"("count":)");
  };
  while (input.window().size() < kBoltSignature && may_start_bolt(input.window()) && !input.is_complete()) {
    if (input.peek_until_fault(input.window().size() + 1)) return false;
  }
  if (input.window().size() >= kBoltSignature && may_start_bolt(input.window())) return true;
  if (!may_be_json()) return input.is_complete() && has_bolt_meta(input.window());
  if (type.well_known != WellKnown::kNone || type.find_text_name("header") != nullptr) return false;
  input.peek_until_fault(kJsonSample);
  return RE2::PartialMatch(input.window().substr(0, kJsonSample), *kJsonStart);
}

bool resembles_response(std::string_view bytes) {
  Cursor cursor(bytes);
  WireField field;
  if (!cursor.read(field) || field.number != kResponseHeader || field.type != WireType::kLen) return false;
  size_t pairs = 0;
  for (; cursor.read(field) && field.number == kPairs; ++pairs) {
    const std::optional<Entry> entry =
        field.type == WireType::kLen ? read_key_value(field.bytes(), bytes) : std::nullopt;
    if (!entry || entry->revision == 0) return false;
  }
  if (field.number == kMore) cursor.read(field);
  return pairs != 0 && field.number == kPairCount && field.value >= pairs && cursor.at_end();
}

const ContainerFormat kStoreFormat = {
    .recognise = is_store,
    .open = [](const ContainerRequest& request) -> std::unique_ptr<Container> {
      return std::make_unique<Store>(request);
    },
    .has_history = true,
    .resembles = resembles_response};

}  // namespace

const Framing kEtcdFraming = {.name = "etcd",
                              .description = "a snapshot or listing of etcd",
                              .holds_many = true,
                              .framer = nullptr,
                              .append = nullptr,
                              .container = &kStoreFormat};

}  // namespace pbtool
