cmake_minimum_required(VERSION 3.20)
project(client CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(Threads REQUIRED)
find_package(LLVMSPIRVLib ${MAJOR} REQUIRED)
execute_process(COMMAND llvm-config-${MAJOR} --prefix OUTPUT_VARIABLE llvm OUTPUT_STRIP_TRAILING_WHITESPACE)

add_library(client OBJECT client.cpp)
target_include_directories(client PRIVATE ${llvm}/include ${LLVMSPIRVLib_INCLUDE_DIRS})
add_executable(shared_client $<TARGET_OBJECTS:client>)
add_executable(static_client $<TARGET_OBJECTS:client>)
target_link_libraries(shared_client LLVMSPIRVLib ${llvm}/lib/libLLVM.so Threads::Threads)
target_link_libraries(static_client LLVMSPIRVLib::static ${llvm}/lib/libLLVM.so Threads::Threads)
