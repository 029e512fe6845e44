// TensorFlow's checkpoints. tests/data/README.md says what the files hold.
#include "support/shell.h"

namespace pbtool::test {
namespace {

struct CheckpointShell : Shell {
  CheckpointShell() { out("cp $SCHEMAS/../data/sliced.* $SCHEMAS/../../docs/samples/step-* ."); }

  void change_byte(const std::string& name, size_t at) const { write(name, read(name).replace(at, 1, "?")); }
};

TEST_CASE("a checkpoint gives its tensors by name, with slices joined") {
  const CheckpointShell shell;
  const auto values = [&](const std::string& name, const std::string& field) {
    return shell.out("pbtool decode sliced.index --where '@key == " + name + "' --select " + field +
                     " | xargs");
  };
  CHECK(shell.out("pbtool decode sliced.index --select @key | xargs") ==
        "empty flag grid half long names words\n");
  CHECK(values("grid", "int_val") == "0 1 2 3 4 5 6 7 8 9 10 11\n");
  CHECK(values("grid", "tensor_shape.dim.size") == "3 4\n");
  CHECK(values("long", "int_val") == shell.out("seq 0 199 | xargs"));
  CHECK(values("half", "float_val") == "1.5 -2\n");
  CHECK(values("flag", "bool_val") == "true\n");
  CHECK(values("names", "string_val") == "p q r\n");
  CHECK(values("words", "string_val") == "a  " + std::string(200, 'x') + "\n");
  CHECK(values("empty", "dtype") == "DT_FLOAT\n");
}

TEST_CASE("weights are compared by name, within a tolerance") {
  const CheckpointShell shell;
  const std::string diff = "pbtool diff step-100.index step-200.index";
  CHECK(shell.differences(diff) == Has{"~ dense/kernel: float_val"});
  CHECK(shell.differences(diff + " --abs-tol 1e-6") == Has{"2 differences in 2 records"});
  CHECK(shell.out(diff + " --abs-tol 0.2 --ignore int64_val").empty());
  CHECK(shell.differences("pbtool diff step-100.index sliced.index") == Has{"7 added, 3 removed"});
}

TEST_CASE("check compares two SavedModel folders") {
  const CheckpointShell shell;
  shell.out(R"(
    for model in a b; do
      mkdir -p $model/variables $model/assets
      echo 'saved_model_schema_version: 1' | pbtool encode -t SavedModel -o $model/saved_model.pb
      echo word >$model/assets/vocabulary.txt
      for end in index data-00000-of-00001; do cp step-100.$end $model/variables/variables.$end; done
    done
    pbtool check a b 2>&1)");
  CHECK(shell.differences("echo other >b/assets/vocabulary.txt; pbtool check a b") == Has{"vocabulary.txt"});
  shell.out("for end in index data-00000-of-00001; do cp step-200.$end b/variables/variables.$end; done");
  CHECK(shell.differences("pbtool check a b") == Has{"dense/bias"});
  CHECK(shell.err("pbtool diff a b") == Has{"pbtool check"});
}

TEST_CASE("a prefix or a shard leads to the index") {
  const CheckpointShell shell;
  CHECK(shell.err("pbtool decode step-100") == Has{"did you mean step-100.index?"});
  CHECK(shell.err("pbtool decode step-100.data-00000-of-00001") == Has{"give step-100.index"});
  CHECK(shell.err("pbtool decode <step-100.index") == Has{"PREFIX.index"});
  CHECK(shell.out("mkdir run; mv step-* run; pbtool decode run --count") == "6\n");
}

TEST_CASE("a damaged or missing shard spoils only its own tensors") {
  const CheckpointShell shell;
  const std::string list = "pbtool decode step-100.index --keep-going --select dtype";
  shell.change_byte("step-100.data-00000-of-00001", 20);
  Ran ran = shell.run(list);
  CHECK(ran.status == 2);
  CHECK(ran.out == "DT_FLOAT\nDT_INT64\n");
  CHECK(ran.err == Has{"step-100.data-00000-of-00001"});
  CHECK(ran.err == Has{"wrong checksum"});
  CHECK(shell.err("pbtool diff step-100.index step-100.index") == Has{"wrong checksum"});
  CHECK(shell.err("truncate -s 5 step-100.data*; " + list) == Has{"the shard ends at byte 5"});

  ran = shell.run("rm sliced.data-00000*; pbtool decode sliced.index --keep-going --select dtype");
  CHECK(ran.status == 2);
  CHECK(ran.out == Has{"DT_BOOL"});
  CHECK(ran.err == Has{"sliced.data-00000-of-00002"});
}

TEST_CASE("a damaged index is an error with its place") {
  const CheckpointShell shell;
  shell.change_byte("step-100.index", 30);
  CHECK(shell.err("pbtool decode step-100.index") ==
        Has{"step-100.index: byte 0: the checkpoint's index is damaged"});
  CHECK(shell.err("truncate -s 100 step-200.index; pbtool decode step-200.index") == Has{"cut short"});
}

}  // namespace
}  // namespace pbtool::test
