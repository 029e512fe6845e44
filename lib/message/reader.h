// What all the views of one message share: options, warnings, and scratch space that is reused per depth.
// It also knows the levels that are open, from which a position's path is worked out only when one is needed.
// A Reader serves one thread, and any number of messages in turn.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/limits.h"
#include "base/stack.h"
#include "base/warnings.h"
#include "message/embedded_types.h"
#include "message/value.h"
#include "schema/schema.h"

namespace pbtool {

enum class UnknownFields : uint8_t {
  kKeep,    // the output can hold them
  kReport,  // it cannot: drop them with a warning
  kIgnore,  // drop them without one
};

class Reader {
 public:
  // Neighbouring occurrences of a repeated field, perhaps with other fields among them, or one occurrence of
  // a singular one.
  struct Run {
    const Field* field;
    Value value;  // of the first occurrence
    const char* begin;
    const char* end;
  };

  // Neighbouring unknown fields or, if `number` is set, one unlisted enum value taken out of a packed run.
  struct UnknownRun {
    std::string_view bytes;
    uint32_t number = 0;
    uint64_t value = 0;
  };

  // Small, since a map that is out of order needs one for each entry.
  struct MapItem {
    const char* field;  // the entry's tag
    uint64_t key;       // a number; or a string's offset from the tag and its size, in 32 bits each
  };

  struct Level {
    const MessageType* type = nullptr;
    Value message;
    Stack<Run> runs;
    std::vector<Value> merged;  // the later parts of messages that occur more than once
    std::vector<UnknownRun> unknown;
    std::vector<MapItem> map_items;
    const Field* sorted_map = nullptr;  // whose items those are
    std::optional<Value> repeated_key;  // one that it has twice
  };

  // Occurrences of fields, counted as levels are opened.
  struct Tally {
    uint64_t known = 0;
    uint64_t unknown = 0;

    bool is_mostly_unknown() const { return unknown > known; }
  };

  Reader(const Schema& schema, Limits limits, UnknownFields unknown_fields, Warnings& warnings)
      : schema_(schema), limits_(limits), unknown_fields_(unknown_fields), warnings_(&warnings) {}

  // For another thread, to read what lies inside the message that `parent` has open. It cannot tell whole
  // paths.
  Reader(const Reader& parent, Warnings& warnings)
      : schema_(parent.schema_),
        limits_(parent.limits_),
        unknown_fields_(parent.unknown_fields_),
        warnings_(&warnings),
        embedded_types_(parent.embedded_types_),
        begin_(parent.begin_),
        end_(parent.end_) {
    limits_.max_depth -= parent.depth_;
  }

  // Begins a message and returns it as a Value. Offsets count from its first byte.
  Value start(std::string_view message);

  bool is_reading(std::string_view message) const { return begin_ == message.data(); }
  // How far a scan of this text may look ahead. A default or an origin does not lie in the message.
  const char* readable_end(std::string_view text) const {
    const auto address = [](const char* at) { return reinterpret_cast<uintptr_t>(at); };
    return address(text.data()) - address(begin_) < address(end_) - address(begin_)
               ? end_
               : text.data() + text.size();
  }
  const Schema& schema() const { return schema_; }
  const Limits& limits() const { return limits_; }
  UnknownFields unknown_fields() const { return unknown_fields_; }
  Tally& tally() { return tally_; }
  // Counts what is on the wire but in no view: the upper bits of a varint that is too wide for its field, and
  // unknown fields inside a map entry. It only ever grows, even while the reader is quiet.
  uint64_t& dropped() { return dropped_; }
  uint32_t depth_left() const { return limits_.max_depth + 1 - depth_; }

  // The EmbeddedTypes must outlive the reader.
  void use(const EmbeddedTypes* embedded_types) { embedded_types_ = embedded_types; }
  const EmbeddedTypes* embedded_types() const { return embedded_types_; }

  // The type that an Any's URL names, or nullptr.
  const MessageType* packed_type(std::string_view url);

  // Opens a level for as long as it lives.
  class Scope {
   public:
    Scope(Reader& reader, const MessageType& type, const Value& message) : reader_(reader) {
      if (reader.depth_ == reader.levels_.size()) [[unlikely]] {
        reader.add_level(message);
      }
      level_ = reader.levels_[reader.depth_++].get();
      level_->type = &type;
      level_->message.assign(message);
    }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { --reader_.depth_; }

    Reader& reader() const { return reader_; }
    Level& level() const { return *level_; }

   private:
    Reader& reader_;
    Level* level_;
  };

  // Silences warnings for as long as it lives: for values that are checked but not shown.
  class Quiet {
   public:
    explicit Quiet(Reader& reader) : reader_(reader), warnings_(reader.warnings_), tally_(reader.tally_) {
      reader.warnings_ = nullptr;
    }
    Quiet(const Quiet&) = delete;
    Quiet& operator=(const Quiet&) = delete;
    ~Quiet() {
      reader_.warnings_ = warnings_;
      reader_.tally_ = tally_;
    }

   private:
    Reader& reader_;
    Warnings* warnings_;
    Tally tally_;
  };

  // For as long as it lives, lets the reader look at bytes that may lie outside the message, quietly and with
  // their unknown fields.
  class Aside {
   public:
    Aside(Reader& reader, std::string_view bytes);
    Aside(const Aside&) = delete;
    Aside& operator=(const Aside&) = delete;
    ~Aside();

   private:
    Quiet quiet_;
    Reader& reader_;
    const char* begin_;
    const char* end_;
    UnknownFields unknown_fields_;
  };

  // The offset and path of the innermost open field that holds the byte `at`.
  Diagnostic locate(const char* at) const;

  // The same for the field that has this value.
  Diagnostic locate(const Value& value) const;

  [[noreturn]] void fail(const Value& value, std::string cause, std::string remedy = {},
                         Fault fault = Fault::kOther) const;

  // Throws for what `cursor` met at `field`.
  [[noreturn]] void fail(const Cursor& cursor, WireStatus status, const WireField& field) const;

  bool should_warn(const Subject& subject) { return warnings_ != nullptr && warnings_->is_new(subject); }
  void warn(const Subject& subject, Diagnostic diagnostic) { warnings_->add(subject, std::move(diagnostic)); }

 private:
  void add_level(const Value& message);
  [[noreturn]] void fail_too_deep(Diagnostic place) const;

  const Schema& schema_;
  Limits limits_;
  UnknownFields unknown_fields_;
  Warnings* warnings_;
  const EmbeddedTypes* embedded_types_ = nullptr;
  const char* begin_ = nullptr;
  const char* end_ = nullptr;
  Tally tally_;
  uint64_t dropped_ = 0;
  std::vector<std::unique_ptr<Level>> levels_;
  uint32_t depth_ = 0;
  std::map<std::string, const MessageType*, std::less<>> packed_types_;
};

}  // namespace pbtool
