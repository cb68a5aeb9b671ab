#version 450
// What only the optimiser finds dead stays declared, and inputs and outputs stay in the interface.
// RUN: . %S/Inputs/glsl.sh; there_and_back %s %t; both %t %s
// CHECK: OpEntryPoint Fragment %main "main" {{%[a-z_A-Z0-9]+ %[a-z_A-Z0-9]+ %[a-z_A-Z0-9]+ %[a-z_A-Z0-9]+}}
// CHECK-DAG: Location 1
// CHECK-DAG: Location 3
// CHECK-DAG: BuiltIn SampleId
// CHECK-DAG: SpecId 7
// CHECK-DAG: Binding 2
// CHECK-DAG: OpSpecConstant %float 0.25
// CHECK-DAG: OpVariable {{.*}} PushConstant
layout(location = 3) in vec4 tint;
layout(location = 0) out vec4 colour;
layout(location = 1) out vec4 unwritten;
layout(constant_id = 7) const float GAIN = 0.25;
layout(binding = 2) uniform sampler2D picture;
layout(push_constant) uniform Push { float scale; };

void main() {
  uint never = 0;
  colour = vec4(1);
  if (never > 0) colour = texture(picture, tint.xy) * GAIN * scale * gl_SampleID;
}
