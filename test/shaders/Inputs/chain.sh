# chain.sh COUNT TARGET: a shader of COUNT blocks, where TARGET is an expression of the block's number i.
buffer='target("spirv.VulkanBuffer", [0 x i32], 12, 1)'
cat <<END
target triple = "spirv-unknown-vulkan1.3-compute"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %handle = call $buffer @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %limit = call ptr addrspace(11) @llvm.spv.resource.getpointer($buffer %handle, i32 0)
  %sum = call ptr addrspace(11) @llvm.spv.resource.getpointer($buffer %handle, i32 1)
  br label %b0
END
for ((i = 0; i < $1; i++)); do
  echo "b$i:
  %old$i = load i32, ptr addrspace(11) %sum
  %new$i = add i32 %old$i, $i
  store i32 %new$i, ptr addrspace(11) %sum
  %limit$i = load i32, ptr addrspace(11) %limit
  %hit$i = icmp eq i32 %limit$i, $i
  %left$i = select i1 %hit$i, i32 -1, i32 %limit$i
  store i32 %left$i, ptr addrspace(11) %limit
  br i1 %hit$i, label %b$(($2)), label %b$((i + 1))"
done
echo "b$1: ret void }"
