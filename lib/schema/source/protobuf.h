// libprotobuf, as the code that parses and links .proto source needs it from 3.21 to current.
// This header is heavy: include it only in this folder.
#pragma once

#include <google/protobuf/compiler/parser.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/stubs/common.h>

#include <string>

#include "schema/features.h"

#if GOOGLE_PROTOBUF_VERSION >= 4022000
#define PBTOOL_ON_ERROR RecordError
#else
#define PBTOOL_ON_ERROR AddError
#endif

namespace pbtool {

namespace pb = google::protobuf;

#if GOOGLE_PROTOBUF_VERSION >= 4022000
using ErrorText = absl::string_view;
#else
using ErrorText = const std::string&;
#endif

// Calls `visit(site, declaration)` for the file and for all in it that can carry options, always in the same
// order.
template <typename Visit>
void for_each_declaration(pb::FileDescriptorProto& file, Visit visit) {
  const auto each = [&](Site site, auto* declarations) {
    for (auto& declaration : *declarations) visit(site, declaration);
  };
  const auto members = [&](auto& self, auto& scope, auto* messages) -> void {
    each(Site::kField, scope.mutable_extension());
    each(Site::kEnum, scope.mutable_enum_type());
    for (auto& type : *scope.mutable_enum_type()) each(Site::kEnumValue, type.mutable_value());
    each(Site::kMessage, messages);
    for (pb::DescriptorProto& message : *messages) {
      each(Site::kField, message.mutable_field());
      each(Site::kOneof, message.mutable_oneof_decl());
      each(Site::kExtensionRange, message.mutable_extension_range());
      self(self, message, message.mutable_nested_type());
    }
  };
  visit(Site::kFile, file);
  members(members, file, file.mutable_message_type());
  each(Site::kService, file.mutable_service());
  for (auto& service : *file.mutable_service()) each(Site::kMethod, service.mutable_method());
}

// Whether or not this libprotobuf knows the field.
inline void clear_field(pb::Message& message, uint32_t number) {
  if (const pb::FieldDescriptor* field =
          message.GetDescriptor()->FindFieldByNumber(static_cast<int>(number))) {
    message.GetReflection()->ClearField(&message, field);
  }
  message.GetReflection()->MutableUnknownFields(&message)->DeleteByNumber(static_cast<int>(number));
}

}  // namespace pbtool
