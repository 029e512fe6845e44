// upb as a command, the fastest library that converts between binary and JSON by reflection.
// Usage: upb_peer DESCRIPTOR_SET TYPE to-json|from-json FILE
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "upb/json/decode.h"
#include "upb/json/encode.h"
#include "upb/reflection/def.h"
#include "upb/wire/decode.h"
#include "upb/wire/encode.h"

static void require(bool holds, const char* what) {
  if (holds) return;
  fprintf(stderr, "upb_peer: %s\n", what);
  exit(2);
}

static upb_StringView map_file(const char* path) {
  const int file = open(path, O_RDONLY);
  struct stat status;
  require(file >= 0 && fstat(file, &status) == 0, path);
  const char* bytes = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
  require(bytes != MAP_FAILED, path);
  return upb_StringView_FromDataAndSize(bytes, status.st_size);
}

static upb_DefPool* load_schema(const char* path, upb_Arena* arena) {
  const upb_StringView bytes = map_file(path);
  const google_protobuf_FileDescriptorSet* set =
      google_protobuf_FileDescriptorSet_parse(bytes.data, bytes.size, arena);
  require(set != NULL, "not a descriptor set");
  upb_DefPool* pool = upb_DefPool_New();
  size_t count = 0;
  const google_protobuf_FileDescriptorProto* const* files =
      google_protobuf_FileDescriptorSet_file(set, &count);
  for (size_t index = 0; index < count; ++index) {
    upb_Status status;
    upb_Status_Clear(&status);
    const bool is_added = upb_DefPool_AddFile(pool, files[index], &status) != NULL;
    require(is_added, upb_Status_ErrorMessage(&status));
  }
  return pool;
}

int main(int argc, char** argv) {
  require(argc == 5, "expected DESCRIPTOR_SET TYPE to-json|from-json FILE");
  upb_Arena* arena = upb_Arena_New();
  const upb_DefPool* pool = load_schema(argv[1], arena);
  const upb_MessageDef* type = upb_DefPool_FindMessageByName(pool, argv[2]);
  require(type != NULL, "no such type");
  const upb_MiniTable* table = upb_MessageDef_MiniTable(type);
  upb_Message* message = upb_Message_New(table, arena);
  const upb_StringView input = map_file(argv[4]);
  upb_Status status;
  upb_Status_Clear(&status);
  char* output = NULL;
  size_t size = 0;
  if (strcmp(argv[3], "to-json") == 0) {
    // As favourable to upb as can be: strings are not copied, and the output is printed in one pass.
    require(upb_Decode(input.data, input.size, message, table, NULL, kUpb_DecodeOption_AliasString, arena) ==
                kUpb_DecodeStatus_Ok,
            "cannot decode");
    const size_t room = 8 * input.size;
    output = malloc(room);
    size = upb_JsonEncode(message, type, pool, 0, output, room, &status);
    require(size < room, "cannot print");
  } else {
    const bool is_parsed = upb_JsonDecode(input.data, input.size, message, type, pool, 0, arena, &status);
    require(is_parsed, upb_Status_ErrorMessage(&status));
    require(upb_Encode(message, table, 0, arena, &output, &size) == kUpb_EncodeStatus_Ok, "cannot encode");
  }
  require(fwrite(output, 1, size, stdout) == size && fflush(stdout) == 0, "cannot write");
  return 0;
}
