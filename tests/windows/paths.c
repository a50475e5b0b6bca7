// How paths are spelled on Windows.
#include <string.h>

#include "check.h"
#include "os/path.h"
#include "os/windows/native_path.h"
#include "os/windows/wide.h"

static void check_root(const char *root, const char *rest) {
    char path[64];
    snprintf(path, sizeof path, "%s%s", root, rest);
    CHECK_THAT(root_length(path) == strlen(root), "the root of %s is %s", path, root);
}

static void test_roots(void) {
    check_root("", "a\\b");
    check_root("", "ab:c");
    check_root("\\", "a");
    check_root("C:", "a");
    check_root("c:/", "a");
    check_root("\\\\server\\share", "");
    check_root("//server/share/", "a/b");
    check_root("\\\\?\\C:\\", "a");
    check_root("\\\\?\\unc\\server\\share\\", "a");
}

static void test_comparing(void) {
    CHECK(compare_paths("Ólöf\\Песня.WAV", "óLÖF/пЕСНЯ.wav") == 0);
    CHECK(compare_paths("a", "B") < 0 && compare_paths("B", "a") > 0);
    CHECK(compare_paths("a", "ab") < 0 && compare_paths("e", "é") != 0);
    CHECK(compare_paths("\xE8", "\xE9") < 0);
}

static void check_native(const char *path, const wchar_t *expected) {
    wchar_t *native = native_path(path);
    CHECK_THAT(expected ? native && wcscmp(native, expected) == 0 : !native, "%s", path);
    free(native);
}

static void test_native_paths(void) {
    check_native("C:/a/../b\\.\\é", L"\\\\?\\C:\\b\\é");
    check_native("//server/share/a", L"\\\\?\\UNC\\server\\share\\a");
    check_native("\\\\?\\C:\\R.E.M./a", L"\\\\?\\C:\\R.E.M.\\a");
    check_native("\\\\.\\pipe\\a", L"\\\\.\\pipe\\a");
    check_native("C:\\a.flac:stream", NULL);
    check_native("C:\\\xE9", NULL);
    check_native("", NULL);
}

static void test_every_name_comes_back(void) {
    static const wchar_t name[] = {'a', 0xE9, 0x8868, 0xD834, 0xDD1E, 0xDD1E, 0xD834, 'b', 0};
    char *utf8 = narrow(name);
    CHECK(strcmp(utf8, "aé表𝄞\xED\xB4\x9E\xED\xA0\xB4"
                       "b") == 0);
    wchar_t *wide = widen(utf8);
    CHECK(wcscmp(wide, name) == 0);
    free(wide);
    free(utf8);
    CHECK(!widen("\xC0\xAF") && !widen("\xE8\xA1") && !widen("\xF4\x90\x80\x80") && !widen("\x80"));
}

int main(void) {
    test_roots();
    test_comparing();
    test_native_paths();
    test_every_name_comes_back();
    return 0;
}
