// Prints the records of a file as JSON Lines. Usage: example TYPE FILE
#include <pbtool/pbtool.h>

#include <iostream>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  try {
    pbtool::MessageCodec codec(argv[1]);
    pbtool::RecordFile file(argv[2]);
    while (const auto record = file.next()) {
      std::cout << codec.convert(*record, "binary", "json");
      for (const std::string& warning : codec.warnings()) std::cerr << warning << '\n';
    }
  } catch (const pbtool::Failure& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
  }
}
