# Builds the libraries that a release holds, from the archives in SOURCES, and gathers their
# licences. tools/scripts/dependencies runs this.
cmake_minimum_required(VERSION 3.24)
project(flacuda_dependencies LANGUAGES C)
include(ExternalProject)

set(prefix ${CMAKE_INSTALL_PREFIX})

# dependency(name LICENCES file... [OPTIONS cmake-option...] [STEPS ExternalProject-argument...])
function(dependency name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LICENCES;OPTIONS;STEPS")
  file(GLOB archive ${SOURCES}/${name}_*.orig.tar.*)
  ExternalProject_Add(${name} URL ${archive} ${arg_STEPS}
    CMAKE_ARGS --toolchain ${CMAKE_TOOLCHAIN_FILE} -DCMAKE_INSTALL_PREFIX=${prefix}
               -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_BUILD_TYPE=Release "-DCMAKE_C_FLAGS_RELEASE=-O2 -DNDEBUG"
               -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DCMAKE_POLICY_VERSION_MINIMUM=3.5
               -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF -DBUILD_PROGRAMS=OFF -DBUILD_EXAMPLES=OFF
               ${arg_OPTIONS})
  ExternalProject_Add_Step(${name} licences DEPENDEES install WORKING_DIRECTORY <SOURCE_DIR>
    COMMAND ${CMAKE_COMMAND} -E make_directory ${prefix}/licenses/${name}
    COMMAND cp --parents ${arg_LICENCES} ${prefix}/licenses/${name})
endfunction()

# libFLAC alone is under Xiph's BSD licence. It sets the pace of verifying, so it gets -O3.
dependency(flac LICENCES COPYING.Xiph
  OPTIONS -DBUILD_CXXLIBS=OFF -DBUILD_DOCS=OFF -DINSTALL_MANPAGES=OFF -DWITH_OGG=OFF
          -DENABLE_MULTITHREADING=OFF "-DCMAKE_C_FLAGS_RELEASE=-O3 -DNDEBUG"
  STEPS BUILD_COMMAND ${CMAKE_COMMAND} --build . --target FLAC)
dependency(jansson LICENCES LICENSE
  OPTIONS -DJANSSON_BUILD_DOCS=OFF -DJANSSON_EXAMPLES=OFF -DJANSSON_WITHOUT_TESTS=ON)
dependency(libebur128 LICENCES COPYING OPTIONS -DWITH_STATIC_PIC=ON)
dependency(libogg LICENCES COPYING OPTIONS -DINSTALL_DOCS=OFF)

# libsndfile is under the LGPL, so it stays a shared library that users can replace. It has a name
# of its own, lest another part of the process that wants the codecs be given this one.
file(GLOB security_patches ${SOURCES}/libsndfile_*.debian.tar.xz)
dependency(libsndfile LICENCES COPYING src/ALAC/LICENSE src/GSM610/COPYRIGHT src/G72x/README.original
  OPTIONS -DBUILD_SHARED_LIBS=ON -DCMAKE_RELEASE_POSTFIX=-flacuda -DENABLE_EXTERNAL_LIBS=OFF
          -DENABLE_MPEG=OFF -DENABLE_CPACK=OFF
  STEPS PATCH_COMMAND tar -xf ${security_patches}
        COMMAND xargs -a debian/patches/series -I {} patch -p1 -i debian/patches/{}
        TEST_COMMAND sed -i s/-lsndfile$/-lsndfile-flacuda/ ${prefix}/lib/pkgconfig/sndfile.pc)

# zlib's CMake files need a folder that Debian leaves out.
dependency(zlib LICENCES LICENSE
  STEPS BUILD_IN_SOURCE ON
        CONFIGURE_COMMAND env CC=${CMAKE_C_COMPILER} AR=${CMAKE_AR} RANLIB=${CMAKE_RANLIB}
                          "CFLAGS=-O2 -fPIC" ./configure --static --prefix=${prefix}
        BUILD_COMMAND make libz.a
        INSTALL_COMMAND make install)
