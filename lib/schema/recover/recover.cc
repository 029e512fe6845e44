#include "schema/recover/recover.h"

#include <google/protobuf/descriptor.pb.h>

#include <algorithm>
#include <optional>

#include "base/utf8.h"
#include "io/compression.h"
#include "schema/descriptor.h"
#include "schema/types.h"
#include "wire/cursor.h"

namespace pbtool {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kExtension = ".proto";
constexpr size_t kLongestName = 1000;
constexpr size_t kLargestDescriptor = size_t{64} << 20;

bool parses_as_file(std::string_view bytes) {
  google::protobuf::FileDescriptorProto file;
  return bytes.size() <= kLargestDescriptor &&
         file.ParsePartialFromArray(bytes.data(), static_cast<int>(bytes.size()));
}

bool is_file_name(std::string_view name) {
  return name.ends_with(kExtension) &&
         std::none_of(name.begin(), name.end(), [](char c) { return static_cast<uint8_t>(c) < ' '; });
}

// Nothing marks where an embedded descriptor ends, and in a Go binary unrelated strings follow at once.
// So each field has to make sense, given those before it.
bool continues_descriptor(const WireField& field, Descriptor so_far) {
  const bool is_index = field.number == file_tag::kPublicImport || field.number == file_tag::kWeakImport;
  const bool is_number = is_index || field.number == file_tag::kEdition;
  if (field.type != (is_number ? WireType::kVarint : WireType::kLen)) return false;
  if (is_index) return field.value < so_far.texts(file_tag::kImport).size();
  switch (field.number) {
    case file_tag::kPackage: return is_dotted_name(field.bytes()) && !so_far.has(file_tag::kPackage);
    case file_tag::kImport: return is_file_name(field.bytes());
    case file_tag::kMessage:
    case file_tag::kEnum:
    case file_tag::kService:
    case file_tag::kExtension:
      return is_dotted_name(Descriptor(field.bytes()).name()) && parses_as_file(field.whole());
    case file_tag::kOptions:
    case file_tag::kSourceInfo: return !so_far.has(field.number) && parses_as_file(field.whole());
    case file_tag::kSyntax:
      return field.bytes() == "proto2" || field.bytes() == "proto3" || field.bytes() == "editions";
    case file_tag::kEdition:
      return so_far.text(file_tag::kSyntax) == "editions" && !so_far.has(file_tag::kEdition);
    case file_tag::kOptionImport: return so_far.has(file_tag::kEdition) && is_file_name(field.bytes());
    default: return false;
  }
}

// The descriptor at the front of `bytes`, which start with its name. Empty if the name is all there is.
std::string_view descriptor_at(std::string_view bytes) {
  Cursor cursor(bytes, 0);
  WireField field;
  if (!cursor.read(field) || !is_file_name(field.bytes())) return {};
  std::string_view descriptor = field.whole();
  bool declares = false;
  for (uint32_t last = field.number; cursor.read(field); last = field.number) {
    if (field.number < last || !continues_descriptor(field, Descriptor(descriptor))) break;
    descriptor = {bytes.data(), field.end};
    declares = declares || field.number != file_tag::kPackage;
  }
  return declares ? descriptor : std::string_view();
}

// The descriptor whose name ends just before `name_end`.
std::string_view descriptor_named_at(std::string_view bytes, size_t name_end) {
  for (size_t size = kExtension.size(); size <= kLongestName && size + 2 <= name_end; ++size) {
    if (static_cast<uint8_t>(bytes[name_end - size]) < ' ') break;
    char head[1 + kLongestVarint] = {'\n'};
    const std::string_view wanted(head, write_varint(head + 1, size));
    if (!bytes.substr(0, name_end - size).ends_with(wanted)) continue;
    const std::string_view found = descriptor_at(bytes.substr(name_end - size - wanted.size()));
    if (!found.empty()) return found;
  }
  return {};
}

void scan_plain(std::string_view bytes, Descriptors& found) {
  for (size_t at = bytes.find(kExtension); at != std::string_view::npos; at = bytes.find(kExtension, at)) {
    at += kExtension.size();
    const std::string_view descriptor = descriptor_named_at(bytes, at);
    if (descriptor.empty()) continue;
    found.emplace_back(descriptor);
    at = static_cast<size_t>(descriptor.data() - bytes.data()) + descriptor.size();
  }
}

// As gogo and golang/protobuf up to 1.3 embed them.
void scan_gzipped(std::string_view bytes, Descriptors& found) {
  constexpr std::string_view kHeader = "\x1f\x8b\x08\0\0"sv;
  for (size_t at = bytes.find(kHeader); at != std::string_view::npos; at = bytes.find(kHeader, at + 1)) {
    std::optional<std::string> member = try_decompress(bytes.substr(at), kGzip, kLargestDescriptor);
    if (member && is_file_name(Descriptor(*member).name()) && parses_as_file(*member))
      found.push_back(std::move(*member));
  }
}

// Older code for PHP has the bytes as they are between single quotes, with only \ and ' escaped.
std::optional<std::string> raw_php_literal(std::string_view source) {
  constexpr std::string_view kCall = "internalAddGeneratedFile(";
  const size_t call = source.starts_with("<?php") ? source.find(kCall) : std::string_view::npos;
  const size_t start =
      call == std::string_view::npos ? call : source.find_first_not_of(" \r\n", call + kCall.size());
  if (start == std::string_view::npos || source[start] != '\'') return std::nullopt;
  std::string bytes;
  for (size_t at = start + 1; at + 1 < source.size(); bytes += source[at++]) {
    if (source[at] == '\'') return bytes;
    if (source[at] == '\\' && (source[at + 1] == '\\' || source[at + 1] == '\'')) ++at;
  }
  fail("the source is cut short inside its descriptor");
}

}  // namespace

bool is_descriptor_set(std::string_view bytes) {
  Cursor cursor(bytes, 0);
  size_t files = 0;
  for (WireField field; cursor.read(field);) {
    if (field.number != set_tag::kFile) continue;
    if (field.type != WireType::kLen || Descriptor(field.bytes()).name().empty() ||
        !parses_as_file(field.bytes()))
      return false;
    ++files;
  }
  return cursor.at_end() && files != 0;
}

bool looks_like_text(std::string_view bytes) { return !has_control_bytes(bytes.substr(0, 4096)); }

void scan_bytes(std::string_view bytes, Descriptors& found) {
  scan_plain(bytes, found);
  scan_gzipped(bytes, found);
}

Descriptors recover_descriptors(std::string_view bytes) {
  Descriptors found;
  if (is_descriptor_set(bytes)) {
    for (const std::string_view file : Descriptor(bytes).texts(set_tag::kFile)) found.emplace_back(file);
  } else if (const std::optional<std::string> literal = raw_php_literal(bytes)) {
    if (!is_descriptor_set(*literal))
      fail("its descriptor is damaged, as it is if the line ends have been changed");
    return recover_descriptors(*literal);
  } else if (is_zip(bytes)) {
    scan_zip(bytes, found);
  } else if (is_class_file(bytes)) {
    scan_class_file(bytes, found);
  } else if (looks_like_text(bytes)) {
    scan_source(bytes, found);
  } else if (!bytes.starts_with('\n')) {
    scan_bytes(bytes, found);
  } else if (descriptor_at(bytes).size() == bytes.size()) {
    // What starts like a set and is neither that nor one file is damaged. Its pieces would lack declarations.
    found.emplace_back(bytes);
  }
  return found;
}

}  // namespace pbtool
