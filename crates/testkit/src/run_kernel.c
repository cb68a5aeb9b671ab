// Runs one kernel of a SPIR-V module on an OpenCL runtime, and prints its buffers afterwards.
//
//   run-kernel MODULE.spv KERNEL [--items=N] [--group=N] [--spec=ID:TYPE:VALUE]... ARGUMENT...
//
//   TYPE:1,2,3     a buffer with these values; printed afterwards, on one line
//   TYPE*N         a buffer of N zeros; printed afterwards, on one line
//   TYPE=1[,2...]  a scalar or vector, passed by value
//   file:PATH      a buffer with the bytes of a file, which is rewritten afterwards
//   local:BYTES    local memory
//   image:W:1,2,3  a 2D image, W pixels wide, of RGBA floats
//
// TYPE is i8, i16, i32, i64, u8, u16, u32, u64, f32 or f64. $OCL_ICD_VENDORS picks the runtime.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  char kind;    // 'i', 'u' or 'f'
  size_t width; // of one element, in bytes
  size_t size;
  char *bytes;
  const char *file;
  cl_mem buffer;
} Data;

static void check(cl_int status, const char *what) {
  if (status != CL_SUCCESS) {
    fprintf(stderr, "run-kernel: %s failed (%d)\n", what, status);
    exit(1);
  }
}

static const char *after(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) ? NULL : text + strlen(prefix);
}

static Data read_file(const char *path) {
  FILE *file = fopen(path, "rb");
  check(!file, path);
  fseek(file, 0, SEEK_END);
  Data data = {.size = ftell(file), .file = path};
  rewind(file);
  data.bytes = malloc(data.size);
  check(fread(data.bytes, 1, data.size, file) != data.size, path);
  fclose(file);
  return data;
}

static void parse_values(Data *data, const char *list) {
  data->bytes = malloc(strlen(list) * data->width);
  for (char *end; *list; list = end + (*end == ',')) {
    union { uint64_t integer; float f32; double f64; } value;
    if (data->kind != 'f')
      value.integer = strtoull(list, &end, 0);
    else if (data->width == 4)
      value.f32 = strtof(list, &end);
    else
      value.f64 = strtod(list, &end);
    check(end == list, list);
    memcpy(data->bytes + data->size, &value, data->width);
    data->size += data->width;
  }
}

// Parses TYPE, one mark and what follows it.
static Data parse_typed(const char *text, char *mark) {
  char *rest;
  Data data = {.kind = text[0], .width = strtoul(text + 1, &rest, 10) / 8};
  check(!strchr("iuf", data.kind) || !data.width || data.width > 8 || !*rest, text);
  *mark = *rest++;
  if (*mark == '*')
    data.bytes = calloc(data.size = atoi(rest) * data.width, 1);
  else
    parse_values(&data, rest);
  return data;
}

static cl_mem make_image(cl_context context, const char *text) {
  char *rest;
  cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = strtoul(text, &rest, 10)};
  Data pixels = {.kind = 'f', .width = 4};
  parse_values(&pixels, rest + 1);
  shape.image_height = pixels.size / sizeof(cl_float4) / shape.image_width;
  cl_image_format format = {CL_RGBA, CL_FLOAT};
  cl_int status;
  cl_mem image = clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &shape, pixels.bytes, &status);
  check(status, text);
  return image;
}

static Data set_argument(cl_context context, cl_kernel kernel, cl_uint index, const char *text) {
  Data data = {0};
  const char *rest;
  char mark = ':';
  cl_int status;
  if ((rest = after(text, "local:"))) {
    status = clSetKernelArg(kernel, index, atoi(rest), NULL);
  } else if ((rest = after(text, "image:"))) {
    cl_mem image = make_image(context, rest);
    status = clSetKernelArg(kernel, index, sizeof image, &image);
  } else {
    data = (rest = after(text, "file:")) ? read_file(rest) : parse_typed(text, &mark);
    if (mark == '=') {
      status = clSetKernelArg(kernel, index, data.size, data.bytes);
    } else {
      data.buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, data.size, data.bytes, NULL);
      status = clSetKernelArg(kernel, index, sizeof data.buffer, &data.buffer);
    }
  }
  check(status, text);
  return data;
}

static void print_values(const Data *data) {
  for (size_t at = 0; at < data->size; at += data->width) {
    union { uint64_t integer; float f32; double f64; } value = {0};
    memcpy(&value, data->bytes + at, data->width);
    int spare_bits = 64 - 8 * data->width;
    if (data->kind == 'u')
      printf("%llu", (unsigned long long)value.integer);
    else if (data->kind == 'i')
      printf("%lld", (long long)(value.integer << spare_bits) >> spare_bits);
    else if (data->width == 4)
      printf("%.9g", value.f32);
    else
      printf("%.17g", value.f64);
    putchar(at + data->width < data->size ? ' ' : '\n');
  }
}

static void report(cl_command_queue queue, const Data *data) {
  check(clEnqueueReadBuffer(queue, data->buffer, CL_TRUE, 0, data->size, data->bytes, 0, NULL, NULL),
        "reading a buffer");
  if (data->file) {
    FILE *file = fopen(data->file, "wb");
    check(!file || fwrite(data->bytes, 1, data->size, file) != data->size || fclose(file), data->file);
  } else {
    print_values(data);
  }
}

static void specialise(cl_program program, const char *text) {
  char *rest, mark;
  cl_uint id = strtoul(text, &rest, 10);
  Data value = parse_typed(rest + 1, &mark);
  check(clSetProgramSpecializationConstant(program, id, value.size, value.bytes), text);
}

static void build(cl_program program, cl_device_id device) {
  cl_int status = clBuildProgram(program, 1, &device, "", NULL, NULL);
  static char log[1 << 16];
  if (status != CL_SUCCESS) {
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    fputs(log, stderr);
  }
  check(status, "building the program");
}

int main(int argc, char **argv) {
  check(argc < 3, "reading MODULE.spv and KERNEL from the command line");
  setenv("OCL_ICD_VENDORS", DEFAULT_VENDORS, 0);
  cl_int status;
  cl_platform_id platform;
  cl_device_id device;
  check(clGetPlatformIDs(1, &platform, NULL), "finding a platform");
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "finding a device");
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  Data module = read_file(argv[1]);
  cl_program program = clCreateProgramWithIL(context, module.bytes, module.size, &status);
  check(status, "loading the module");

  size_t items = 1, group = 0;
  int first = 3;
  for (const char *value; first < argc && after(argv[first], "--"); first++) {
    if ((value = after(argv[first], "--items=")))
      items = atoi(value);
    else if ((value = after(argv[first], "--group=")))
      group = atoi(value);
    else if ((value = after(argv[first], "--spec=")))
      specialise(program, value);
    else
      check(CL_INVALID_VALUE, argv[first]);
  }
  build(program, device);
  cl_kernel kernel = clCreateKernel(program, argv[2], &status);
  check(status, "finding the kernel");

  Data *arguments = calloc(argc, sizeof(Data));
  for (int i = first; i < argc; i++)
    arguments[i] = set_argument(context, kernel, i - first, argv[i]);
  check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, group ? &group : NULL, 0, NULL, NULL),
        "starting the kernel");
  check(clFinish(queue), "running the kernel");
  for (int i = first; i < argc; i++)
    if (arguments[i].buffer)
      report(queue, &arguments[i]);
  return 0;
}
