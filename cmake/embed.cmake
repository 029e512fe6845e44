# cmake -DPROTOC=protoc -DARGUMENTS=list -DOUTPUT=bundled.cc -P embed.cmake
# Compiles schemas and writes the definition of bundled_descriptor_set().

# Upstream's files have imports that they do not use, so protoc's warnings are shown only if it fails.
execute_process(COMMAND "${PROTOC}" --include_imports -o "${OUTPUT}.binpb" ${ARGUMENTS}
                RESULT_VARIABLE status ERROR_VARIABLE messages)
if(NOT status EQUAL 0)
  message(FATAL_ERROR "protoc failed (${status}):\n${messages}")
endif()

file(READ "${OUTPUT}.binpb" hex HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
file(WRITE "${OUTPUT}" "#include \"schema/bundled.h\"

std::string_view pbtool::bundled_descriptor_set() {
  static constexpr char kBytes[] = \"${escaped}\";
  return {kBytes, sizeof kBytes - 1};
}
")
