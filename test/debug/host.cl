// A kernel that has been there and back shows a debugger its lines, variables and types.
// RUN: clang --target=spir64 -g -O0 -c -emit-llvm %s -o %t.bc
// RUN: . %S/Inputs/dialects.sh; in_each_dialect %t.bc on_host %s

// CHECK: DW_AT_name ("host.cl")
// CHECK: DW_AT_name ("weights")
// CHECK-NEXT: DW_AT_type ({{.*}} "int[2][3]")
constant int weights[2][3] = {{1, 2, 3}, {4, 5, 6}};

// CHECK: DW_TAG_enumeration_type
// CHECK: DW_AT_name ("BEHIND")
// CHECK-NEXT: DW_AT_const_value (-2)
enum Side { BEHIND = -2, AHEAD };

typedef struct Link {
  global struct Link *next;
  float8 lanes;
  enum Side side;
} Chain;

// CHECK: DW_AT_name ("walk")
// CHECK: DW_AT_decl_line ([[#@LINE+1]])
kernel void walk(global Chain *chain, int steps) {
  // CHECK: DW_TAG_formal_parameter
  // CHECK-NEXT: DW_AT_location (DW_OP_fbreg
  // CHECK-NEXT: DW_AT_name ("chain")
  // CHECK: DW_AT_type ({{.*}} "Chain *")
  // CHECK: DW_TAG_lexical_block
  // CHECK: DW_AT_location (DW_OP_fbreg
  // CHECK-NEXT: DW_AT_name ("step")
  // CHECK: DW_AT_decl_line ([[#@LINE+2]])
  // CHECK-NEXT: DW_AT_type ({{.*}} "int")
  for (int step = 0; step < steps; step++)
    chain = chain->next;
  chain->side = weights[steps][1];
}

// CHECK: DW_TAG_typedef
// CHECK-NEXT: DW_AT_type ({{.*}} "Link")
// CHECK-NEXT: DW_AT_name ("Chain")
// CHECK: DW_AT_name ("next")
// CHECK-NEXT: DW_AT_type ({{.*}} "Link *")
// CHECK: DW_AT_name ("lanes")
// CHECK-NEXT: DW_AT_type ({{.*}} "float8")
// CHECK: DW_AT_data_member_location (0x20)
// CHECK: DW_AT_GNU_vector
// CHECK: DW_AT_count (0x08)

// CHECK: md5_checksum:
// CHECK: 0x{{[0-9a-f]+}} 34 13
// CHECK: 0x{{[0-9a-f]+}} 35 17
