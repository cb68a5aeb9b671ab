// Classes, templates, namespaces and imports come back from every dialect, though spirv-val
// refuses the obvious instructions for most of them.
// RUN: clang --target=spir64 -x clcpp -g -fstandalone-debug -O0 -c -emit-llvm %s -o %t.bc
// RUN: . %S/Inputs/dialects.sh; in_each_dialect %t.bc FileCheck %s --input-file trip.ll

// CHECK-DAG: ![[#SHAPES:]] = !DINamespace(name: "shapes"
namespace shapes {
// CHECK-DAG: ![[#BASE:]] = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Base", scope: ![[#SHAPES]]
struct Base {
  // CHECK-DAG: name: "SIDES", scope: ![[#BASE]], {{.*}}DIFlagStaticMember, extraData: i16 -3)
  static constexpr short SIDES = -3;
  int id;
};
// CHECK-DAG: ![[#SQUARE:]] = distinct !DICompositeType(tag: DW_TAG_class_type, name: "Square"
// CHECK-DAG: !DIDerivedType(tag: DW_TAG_inheritance, scope: ![[#SQUARE]], baseType: ![[#BASE]], flags: DIFlagPublic
class Square : public Base {
  // CHECK-DAG: name: "side", scope: ![[#SQUARE]], {{.*}}offset: 32, flags: DIFlagPrivate
  int side;

public:
  // CHECK-DAG: ![[#AREA:]] = !DISubprogram(name: "area", {{.*}}scope: ![[#SQUARE]], {{.*}}spFlags: 0
  // CHECK-DAG: distinct !DISubprogram(name: "area", {{.*}}declaration: ![[#AREA]]
  // CHECK-DAG: !DIDerivedType(tag: DW_TAG_reference_type
  int area(const int &scale) const { return side * side * scale; }
};
} // namespace shapes

// CHECK-DAG: !DIImportedEntity(tag: DW_TAG_imported_module, {{.*}}entity: ![[#SHAPES]], {{.*}}line: [[#@LINE+1]])
using namespace shapes;
// CHECK-DAG: !DIImportedEntity(tag: DW_TAG_imported_declaration, {{.*}}entity: ![[#BASE]], {{.*}}line: [[#@LINE+1]])
using shapes::Base;

global int origin;
template <class> struct Box {};
// CHECK-DAG: !DITemplateValueParameter(name: "N", type: ![[#]], value: i32 -7)
// CHECK-DAG: !DITemplateValueParameter(name: "P", type: ![[#]], value: ptr addrspace(1) @origin)
// CHECK-DAG: !DITemplateValueParameter(tag: DW_TAG_GNU_template_template_param, name: "W", value: !"Box")
// CHECK-DAG: !DITemplateValueParameter(tag: DW_TAG_GNU_template_parameter_pack, name: "Rest", value: ![[#PACK:]])
// CHECK-DAG: ![[#PACK]] = !{![[#]], ![[#]]}
template <int N, global int *P, template <class> class W, class... Rest> int pick() { return *P + N; }

kernel void k(global int *out) {
  Square square;
  *out = square.area(Base::SIDES) + pick<-7, &origin, Box, char, float>();
}
