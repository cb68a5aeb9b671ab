# links.sh COUNT step|choice: stores 77 through the last of COUNT pointers. If word 0 is 2, that is word 2.
echo 'define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %p0 = call ptr addrspace(11) @word(i32 0)
  %n = load i32, ptr addrspace(11) %p0'
for ((i = 1; i <= $1; i++)); do
  echo "  %hit$i = icmp ule i32 $i, %n"
  if [ "$2" = step ]; then
    echo "  %by$i = zext i1 %hit$i to i32
  %p$i = getelementptr i32, ptr addrspace(11) %p$((i - 1)), i32 %by$i"
  else
    echo "  %next$i = getelementptr i32, ptr addrspace(11) %p$((i - 1)), i32 1
  %p$i = select i1 %hit$i, ptr addrspace(11) %next$i, ptr addrspace(11) %p$((i - 1))"
  fi
done
echo "  store i32 77, ptr addrspace(11) %p$1
  ret void
}"
