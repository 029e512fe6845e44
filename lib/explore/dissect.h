// Goes through a record as its bytes lie, from its frame's header and field by field, with or without a type.
// Every byte is passed to the visitor once, in order. Damage is passed on too, and the walk goes on after it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "pipeline/consumer.h"
#include "query/tree.h"

namespace pbtool {

// One occurrence of a field.
struct Part {
  WireField wire;                        // for a message that is cut short, `end` is where the data ends
  const Field* field = nullptr;          // if it is declared, and with a wire type that fits
  const MessageType* message = nullptr;  // if its payload is gone into
  const MessageType* owner = nullptr;
  size_t index = 0;  // among the elements of its list
  bool is_packed_in_any = false;
  std::string fault = {};  // what makes it invalid
  std::string warning = {};

  bool is_packed_run() const { return field != nullptr && wire.type != field->wire_type; }
};

// What has been found wrong with some records.
struct Findings {
  std::vector<Diagnostic> faults;  // the first few
  uint64_t fault_count = 0;
  Reader::Tally tally;  // of the fields in messages that have a type

  void add(Diagnostic fault);
  void add(const Findings& later);
};

class Dissector {
 public:
  enum class Role : uint8_t { kFraming, kCompressed, kDamage, kJson, kBytes };
  using Describe = std::function<std::string()>;

  class Visitor {
   public:
    virtual ~Visitor() = default;

    // The part is the last of parts(). For a message these are the tag and the length, and at its end any
    // end-group tag.
    virtual void value(const Dissector& walk, const Part& part) = 0;
    virtual void open(const Dissector& walk, const Part& part) = 0;
    virtual void close(const Dissector& walk, const Part& part) = 0;

    // Bytes that are no field.
    virtual void other(const Dissector& walk, Role role, uint64_t offset, uint64_t size,
                       const Describe& describe) = 0;

    virtual void end_record(const Dissector& /*walk*/, const Record& /*record*/) {}
  };

  explicit Dissector(const WorkerContext& context);

  void walk(const Record& record, Visitor& visitor);

  // They gather until they are taken.
  Findings take_findings() { return std::exchange(findings_, {}); }

  // Of the input, within the current record.
  std::string_view bytes_at(uint64_t offset, uint64_t size) const {
    return current_->frame.substr(offset - current_->origin.offset, size);
  }
  const std::vector<Part>& parts() const { return parts_; }
  std::optional<uint64_t> record() const { return record_; }
  const Entry* entry() const { return current_->origin.entry; }
  uint64_t offset_of(const char* at) const { return payload_offset_ + static_cast<uint64_t>(at - payload_); }

  // Of the last part. With `by_name`, elements that have a name go by it.
  std::string path(bool by_name = false) const;

 private:
  // Of the elements so far, by field number. Most messages have one list or none, and never use the map.
  struct Counts {
    uint32_t number = 0;
    size_t count = 0;
    std::map<uint32_t, size_t> others;
  };

  void walk_payload(std::string_view payload);
  void walk_message(const MessageType& type, std::string_view bytes);
  void walk_field(Part part, std::string_view packed_url, Counts& counts);
  std::string_view walk_damage(const MessageType& type, const Cursor& cursor, WireStatus status,
                               WireField wire, Counts& counts);
  const MessageType* message_in(Part& part, std::string_view packed_url);
  uint32_t depth_left() const { return limits_.max_depth - static_cast<uint32_t>(parts_.size()); }

  const WorkerContext& context_;
  Limits limits_;
  Visitor* visitor_ = nullptr;
  const Record* current_ = nullptr;
  Warnings unread_;
  EmbeddedTypes embedded_types_;
  mutable Reader reader_;
  mutable Tree tree_;
  std::vector<Part> parts_;
  std::optional<uint64_t> record_;
  const char* payload_ = nullptr;
  uint64_t payload_offset_ = 0;
  Findings findings_;
};

}  // namespace pbtool
