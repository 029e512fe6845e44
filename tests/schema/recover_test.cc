// Schemas out of generated code and compiled programs.
#include "schema/recover/recover.h"

#include <zip.h>

#include "base/format.h"
#include "schema/descriptor.h"
#include "support/shell.h"

namespace pbtool::test {
namespace {

// Large enough for the forms that generators switch to: several Java strings, and characters in C++.
std::string large_source() {
  std::string source =
      "syntax = \"proto2\"; package p; option java_outer_classname = \"Outer\";\n"
      "message A { optional sint32 depth = 200; optional string note = 2 [default = \"é?\\?=\\\"\\\\\"]; }\n";
  for (int i = 0; i < 70; ++i)
    source +=
        format("message B{} {{ optional string b = 1 [default = \"{}\"]; }}\n", i, std::string(1000, 'x'));
  return source;
}

std::string descriptor_of(const Shell& shell, std::string_view source) {
  shell.write("a.proto", format("syntax = \"proto2\"; {}", source));
  return std::string(Descriptor(shell.out("protoc -o set.pb a.proto; cat set.pb")).text(set_tag::kFile));
}

template <typename Spell>
std::string spelled(std::string_view bytes, Spell spell) {
  std::string text;
  for (const char byte : bytes) text += spell(static_cast<uint8_t>(byte));
  return text;
}

// A class file with nothing but a constant pool of these strings.
std::string class_file(const std::vector<std::string>& strings) {
  const auto two_bytes = [](size_t n) {
    return std::string{static_cast<char>(n >> 8), static_cast<char>(n)};
  };
  std::string file =
      wire("cafebabe 0000 0034") + two_bytes(2 * strings.size() + 3) + wire("05 0000000000000000");
  size_t index = 3;
  for (const std::string& string : strings) {
    const std::string text = spelled(string, [](uint8_t b) {
      return b != 0 && b < 0x80
                 ? std::string(1, static_cast<char>(b))
                 : std::string{static_cast<char>(0xC0 | b >> 6), static_cast<char>(0x80 | (b & 0x3F))};
    });
    file += "\x08" + two_bytes(index + 1) + "\x01" + two_bytes(text.size()) + text;
    index += 2;
  }
  return file + wire("0000 0000");
}

std::string zipped(const Shell& shell, const char* name, const std::string& content) {
  const std::string path = std::string(trim(shell.out("pwd"))) + "/archive";
  zipFile archive = zipOpen(path.c_str(), APPEND_STATUS_CREATE);
  REQUIRE(zipOpenNewFileInZip(archive, name, nullptr, nullptr, 0, nullptr, 0, nullptr, Z_DEFLATED, 6) ==
          ZIP_OK);
  zipWriteInFileInZip(archive, content.data(), static_cast<unsigned>(content.size()));
  zipCloseFileInZip(archive);
  zipClose(archive, nullptr);
  return shell.read("archive");
}

TEST_CASE("what protoc generates, small and large") {
  const Shell shell;
  const std::string large = large_source();
  for (const std::string& source : {large.substr(0, large.find("message B0")), large}) {
    shell.write("a.proto", source);
    shell.out("protoc --java_out=. --python_out=. --cpp_out=. --csharp_out=. a.proto");
    const std::string expected = shell.out("pbtool schema show a.proto");
    for (const std::string file : {"p/Outer.java", "a_pb2.py", "a.pb.cc", "A.cs", "p"}) {
      CHECK(shell.out("pbtool schema show a.proto -s " + file) == expected);
    }
  }
  CHECK(shell.err("head -c 9000 a_pb2.py > cut.py; pbtool schema list -s cut.py") == Has{"cut short"});
  CHECK(shell.err("pbtool schema list -s a.pb.h") == Has{"a.pb.h"});
  CHECK(shell.err("echo 'x = 1' > lite.py; pbtool schema list -s lite.py") ==
        Has{"no descriptor in this source file"});
}

TEST_CASE("Go in each of its forms, old Python, and compiled code") {
  const Shell shell;
  const std::string file =
      descriptor_of(shell, "package p; message A { optional string a = 200 [default = \"é\"]; }");
  const std::string gzipped = shell.out("gzip -9n", file);
  const auto hex = [](std::string_view bytes) {
    return spelled(bytes, [](uint8_t b) { return format("0x{:02x}, ", b); });
  };
  std::string quoted =
      spelled(file, [](uint8_t b) { return b == '\n' ? "\\n\" +\n\t\"" : format("\\x{:02x}", b); });
  quoted.replace(quoted.find("\\xc3\\xa9"), 8, "\\u00e9");
  const std::string class_bytes = class_file({"Name", file.substr(0, 20), file.substr(20), "Puzzle"});

  for (const std::string& holder : {
           "var fileDescriptor_0 = []byte{\n\t// 9 bytes of a gzipped FileDescriptorProto\n" + hex(gzipped) +
               "}",
           "var file_a_proto_rawDesc = []byte{\n" + hex(file) + "\n}",
           "// It's generated.\nvar file_a_proto_rawDesc = string([]byte{\n" + hex(file) + "\n})",
           "const file_a_proto_rawDesc = \"\" +\n\t\"" + quoted + "\"\n\nvar x = \"y\"",
           "serialized_pb=_b('" + spelled(file, [](uint8_t b) { return format("\\x{:02x}", b); }) + "')",
           wire("7f 'ELF' 00 'b.proto'") + file + "Xylophone\"\x02hi",
           wire("7f 'ELF' 00") + gzipped + "rest",
           class_bytes,
           "#!/bin/sh\nexit\n" + zipped(shell, "p/A.class", class_bytes),
           zipped(shell, "lib/inner.jar", zipped(shell, "p/A.class", class_bytes)),
       }) {
    CHECK(recover_descriptors(holder) == Descriptors{file});
  }
}

TEST_CASE("a program is read, not run") {
  const Shell shell;
  shell.write("server", wire("'#!/bin/sh' 0a 'touch ran; exit' 0a 00") +
                            descriptor_of(shell, "message A { optional int32 a = 1; }"));
  CHECK(shell.out("chmod +x server; pbtool decode -s ./server -t A; ls", wire("08 01")) ==
        "a: 1\na.proto\nserver\nset.pb\n");
}

}  // namespace
}  // namespace pbtool::test
