// Gets descriptors out of whatever holds them: descriptor sets, generated source, class files, jars,
// executables. Each result is a serialized FileDescriptorProto that libprotobuf can parse.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pbtool {

using Descriptors = std::vector<std::string>;

// Goes by the content, not by a name.
Descriptors recover_descriptors(std::string_view bytes);

bool is_descriptor_set(std::string_view bytes);
bool looks_like_text(std::string_view bytes);

// Those that lie anywhere in the bytes, as they are or gzipped.
void scan_bytes(std::string_view bytes, Descriptors& found);

// Those in the string and byte-array literals of source code.
void scan_source(std::string_view source, Descriptors& found);

// Those in a Java class file, and in the classes and jars inside a jar.
bool is_class_file(std::string_view bytes);
void scan_class_file(std::string_view bytes, Descriptors& found);
bool is_zip(std::string_view bytes);
void scan_zip(std::string_view bytes, Descriptors& found, int embedded_types = 0);

}  // namespace pbtool
