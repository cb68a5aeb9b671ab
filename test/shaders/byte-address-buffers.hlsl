// Any type at any offset. Neighbours that store the halves of one word do not undo each other.
// RUN: . %S/Inputs/hlsl.sh; FLAGS='-fnative-half-type -fnative-int16-type' \
// RUN:   everywhere %s 0=buffer=u16:1,2,3,4,5,6,7,8 '1=buffer=u16*14'
// CHECK:      1 2 3 4 5 6 7 8
// CHECK-NEXT: 40 30 20 10 3 4 5 6 0 2 3 0 16 0

struct Pair { unsigned short low, high; };
ByteAddressBuffer source : register(t0);
RWByteAddressBuffer result : register(u1);

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  result.Store<unsigned short>(6 - 2 * i, source.Load<unsigned short>(2 * i) * 10);
  if (i == 1) {
    result.Store<unsigned long>(8 * i, source.Load<unsigned long>(4 * i));
    result.Store<Pair>(18 * i, source.Load<Pair>(2 * i));
    uint bytes;
    source.GetDimensions(bytes);
    result.Store(24, bytes);
  }
}
