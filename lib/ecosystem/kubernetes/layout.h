// How Go's encoding/json sees the struct behind a Kubernetes message.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/address_slot.h"
#include "message/view.h"

namespace pbtool {

// The flags of schemas/kubernetes-json.txt.
enum class GoField : char {
  kAlways = 'a',
  kOmitEmpty = 'e',
  kOmitZero = 'z',
  kPointer = 'p',
  kNullablePointer = 'n',
  kInline = 'i',
};

struct Layout {
  // The types that marshal themselves.
  enum class Form : uint8_t {
    kStruct,
    kTime,
    kMicroTime,
    kDuration,
    kQuantity,
    kIntOrString,
    kRawJson,
    kBareList,
    kSchemaOrBool,  // in a CRD, as in additionalProperties
    kSchemaOrList,  // likewise, as in items and dependencies
  };

  struct Slot {
    GoField mode = GoField::kPointer;
    std::string key;
    bool is_slice = false;  // Go holds it as a slice or a map, which can be nil

    bool is_pointer() const { return mode == GoField::kPointer || mode == GoField::kNullablePointer; }
  };

  // A key of the JSON object. `path` goes through the inlined fields, if any, to its own.
  struct Member {
    Slot slot;
    std::vector<const Field*> path;
    Name quoted_key;
    bool is_printed_when_absent;
  };

  Form form = Form::kStruct;
  std::vector<Slot> slots;      // by the index of the field
  std::vector<Member> members;  // in the order of the struct
  std::vector<Member> sorted_members;
  NameIndex<Member> members_by_key;
  std::vector<const Field*> always_written;  // by number: the inlined fields, and those that cannot be nil
};

Layout::Form form_of(const MessageType& type);

// The field of a kSchemaOrBool or kSchemaOrList that holds the schema, and nullptr for any other form.
const Field* schema_in(const MessageType& type, Layout::Form form);

// A time as it is printed, or nothing if it is out of range.
std::optional<std::string> time_text(const MessageView& time, Layout::Form form);

// The type's line of schemas/kubernetes-json.txt, less what does not fit its fields.
struct TableEntry {
  const Field* field;
  GoField mode;
  std::string_view key;
};
std::vector<TableEntry> table_entries(const MessageType& type);

class Layouts {
 public:
  const Layout& of(const MessageType& type) {
    auto& [recent_type, layout] = slot_by_address(recent_, &type);
    if (recent_type == &type) return *layout;
    const Layout& found = find(type);
    recent_type = &type;
    return *(layout = &found);
  }

 private:
  const Layout& find(const MessageType& type);

  std::array<std::pair<const MessageType*, const Layout*>, 256> recent_ = {};  // spares most of the look-ups
  std::map<const MessageType*, Layout> known_;
};

constexpr std::string_view kWatchEvent = "k8s.io.apimachinery.pkg.apis.meta.v1.WatchEvent";
constexpr std::string_view kRawExtension = "k8s.io.apimachinery.pkg.runtime.RawExtension";

}  // namespace pbtool
