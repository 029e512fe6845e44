// Reads serialized descriptors in place. It needs no generated class, so it sees the same fields, editions
// and features among them, whichever libprotobuf is linked. The numbers are those of descriptor.proto.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace pbtool {

class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(std::string_view bytes) : bytes_(bytes) {}

  std::string_view bytes() const { return bytes_; }
  std::string_view name() const;

  bool has(uint32_t field) const;
  std::string_view text(uint32_t field) const;
  int64_t number(uint32_t field) const;  // 0 if absent
  bool flag(uint32_t field) const { return number(field) != 0; }
  Descriptor child(uint32_t field) const { return Descriptor(text(field)); }

  std::vector<std::string_view> texts(uint32_t field) const;
  std::vector<int64_t> numbers(uint32_t field) const;
  std::vector<Descriptor> children(uint32_t field) const;

 private:
  std::string_view bytes_;
};

namespace set_tag {
constexpr uint32_t kFile = 1;
}
namespace file_tag {
constexpr uint32_t kName = 1, kPackage = 2, kImport = 3, kMessage = 4, kEnum = 5, kService = 6,
                   kExtension = 7, kOptions = 8, kSourceInfo = 9, kPublicImport = 10, kWeakImport = 11,
                   kSyntax = 12, kEdition = 14, kOptionImport = 15;
}
namespace message_tag {
constexpr uint32_t kField = 2, kMessage = 3, kEnum = 4, kExtensionRange = 5, kExtension = 6, kOptions = 7,
                   kOneof = 8, kReservedRange = 9, kReservedName = 10, kVisibility = 11;
}
namespace range_tag {
constexpr uint32_t kStart = 1, kEnd = 2, kOptions = 3;
}
namespace field_tag {
constexpr uint32_t kExtendee = 2, kNumber = 3, kLabel = 4, kType = 5, kTypeName = 6, kDefault = 7,
                   kOptions = 8, kOneof = 9, kJsonName = 10, kProto3Optional = 17;
constexpr int64_t kLabelRequired = 2, kLabelRepeated = 3, kTypeGroup = 10, kLastType = 18;
}  // namespace field_tag
namespace oneof_tag {
constexpr uint32_t kOptions = 2;
}
namespace enum_tag {
constexpr uint32_t kValue = 2, kOptions = 3, kReservedRange = 4, kReservedName = 5, kVisibility = 6;
}
namespace enum_value_tag {
constexpr uint32_t kNumber = 2, kOptions = 3;
}
namespace service_tag {
constexpr uint32_t kMethod = 2, kOptions = 3;
}
namespace method_tag {
constexpr uint32_t kInput = 2, kOutput = 3, kOptions = 4, kClientStreaming = 5, kServerStreaming = 6;
}
namespace option_tag {
constexpr uint32_t kMessageSet = 1, kMapEntry = 7, kPacked = 2, kDebugRedact = 16;
}

constexpr int64_t kVisibilityLocal = 1, kVisibilityExport = 2;

}  // namespace pbtool
