// What clang makes of plain C at -O3 has types that SPIR-V lacks. With and without debug info, it
// becomes the same code, which computes what the unoptimised kernel does.
// RUN: for flags in -O0 -O3 '-O3 -g'; do \
// RUN:   clang --target=spir64 $flags -c -emit-llvm %s -o %t.bc && rspv %t.bc -o "%t$flags.spv" \
// RUN:   && spirv-val "%t$flags.spv" && run-kernel "%t$flags.spv" k 'u64*3' u32=100000 | FileCheck %s || exit 1; done
// RUN: for flags in -O3 '-O3 -g'; do spirv-dis "%t$flags.spv" | sed -n '/OpFunction /,$p' \
// RUN:   | grep -v 'Debug\|Line' | grep -o 'Op[A-Za-z]*' > "%t$flags.ops"; done
// RUN: diff %t-O3.ops '%t-O3 -g.ops'
// CHECK: 704982704 71455081051 2

kernel void k(global ulong *out, uint n) {
  uint sum = 0;
  for (uint i = 0; i < n; i++)
    sum += i;
  out[0] = sum;
  unsigned _BitInt(128) limit = (unsigned _BitInt(128))1 << 100;
  unsigned _BitInt(128) power = (unsigned _BitInt(128))n * n * n * n * n * n * n * n / ((ulong)n * n);
  _BitInt(128) scaled = power < limit ? power * 100 : 0;
  out[1] = scaled >> 64;
  switch (n & 3) {
  case 0: out[2] += 2; break;
  case 1: out[1] += 3; break;
  case 2: out[0] += 5; break;
  }
}
