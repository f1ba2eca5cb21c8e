# conda-forge's GCC, which links against glibc 2.28. `./dev package` fetches it, and names its folder in HOOKE_CONDA.
set(CMAKE_C_COMPILER "$ENV{HOOKE_CONDA}/bin/x86_64-conda-linux-gnu-gcc")
set(CMAKE_CXX_COMPILER "$ENV{HOOKE_CONDA}/bin/x86_64-conda-linux-gnu-g++")
set(ZLIB_INCLUDE_DIR "$ENV{HOOKE_CONDA}/include" CACHE PATH "")
set(ZLIB_LIBRARY "$ENV{HOOKE_CONDA}/lib/libz.a" CACHE FILEPATH "")
set(HOOKE_STATIC_ZLIB "${ZLIB_LIBRARY}" CACHE FILEPATH "")
set(HOOKE_BORROW_HEADERS ON)
# Those systems' C++ library is too old. Ours is hidden, so that it does not mix with one that Python has loaded.
# Conda's own specs would have each binary look for libraries in the compiler's folder.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-static-libstdc++ -static-libgcc -specs=builtin.specs")
set(CMAKE_MODULE_LINKER_FLAGS_INIT "${CMAKE_EXE_LINKER_FLAGS_INIT} -Wl,--exclude-libs,ALL")
