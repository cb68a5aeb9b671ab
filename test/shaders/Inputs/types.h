// The short type names of HLSL, for a clang that comes without hlsl.h.
typedef unsigned uint;
#define NAMES(T) typedef vector<T, 2> T##2; typedef vector<T, 3> T##3; typedef vector<T, 4> T##4;
NAMES(bool) NAMES(int) NAMES(uint) NAMES(float) NAMES(double)
