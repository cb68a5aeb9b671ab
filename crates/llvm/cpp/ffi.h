// What crosses the boundary to Rust; `src/ffi.rs` holds the other half.
//
// Every function in this folder is total: given a live object of the wrong kind, it returns null,
// zero or an empty slice. That is what lets Rust declare it `safe`.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/raw_ostream.h"

#define RSPV extern "C"

template <typename T> struct Slice {
  const T *Data;
  size_t Size;
  llvm::ArrayRef<T> ref() const { return {Data, Size}; }
};
using Bytes = Slice<char>;

template <typename T> inline Slice<T> slice(llvm::ArrayRef<T> Items) {
  return {Items.data(), Items.size()};
}
inline Bytes bytes(llvm::StringRef Text) { return {Text.data(), Text.size()}; }
inline llvm::StringRef text(Bytes Text) { return {Text.Data, Text.Size}; }

// A Rust `Vec<u8>`, and the function that appends to it.
struct Sink {
  void *Buffer;
  void (*Append)(void *Buffer, Bytes Data);
};

class SinkStream final : public llvm::raw_ostream {
  Sink To;
  uint64_t Written = 0;

  void write_impl(const char *Data, size_t Size) override {
    To.Append(To.Buffer, {Data, Size});
    Written += Size;
  }
  uint64_t current_pos() const override { return Written; }

public:
  explicit SinkStream(Sink To) : To(To) {}
  ~SinkStream() override { flush(); }
};
