// A stand-in for EFS. Files named secret.* are encrypted. A new file can be encrypted in a folder
// named efs. A folder named refusing rejects the attribute, and the others ignore it, as Wine does.
#include <stdbool.h>
#include <wchar.h>
#include <windows.h>

// A program calls the system through such pointers, which the linker wraps.
#define WRAP(function, wrapper)                                                                    \
    extern __typeof__(function) *real_##wrapper __asm__("__real___imp_" #function);                \
    static __typeof__(function) wrapper;                                                           \
    __typeof__(function) *wrapped_##wrapper __asm__("__wrap___imp_" #function) = wrapper

WRAP(CreateFileW, create);
WRAP(GetFileInformationByHandleEx, describe);

static _Atomic HANDLE created_encrypted;

static HANDLE create(LPCWSTR path, DWORD rights, DWORD sharing, LPSECURITY_ATTRIBUTES security,
                     DWORD disposition, DWORD attributes, HANDLE model) {
    const bool encrypts = attributes & FILE_ATTRIBUTE_ENCRYPTED;
    if (encrypts && wcsstr(path, L"\\refusing\\")) {
        SetLastError(ERROR_NOT_SUPPORTED);
        return INVALID_HANDLE_VALUE;
    }
    const HANDLE file =
        real_create(path, rights, sharing, security, disposition, attributes, model);
    if (encrypts && wcsstr(path, L"\\efs\\"))
        created_encrypted = file;
    return file;
}

static bool is_encrypted(HANDLE file) {
    wchar_t path[MAX_PATH] = {0};
    GetFinalPathNameByHandleW(file, path, MAX_PATH, 0);
    return file == created_encrypted || wcsstr(path, L"\\secret.");
}

static BOOL describe(HANDLE file, FILE_INFO_BY_HANDLE_CLASS kind, LPVOID answer, DWORD bytes) {
    const BOOL is_known = real_describe(file, kind, answer, bytes);
    if (is_known && kind == FileBasicInfo && is_encrypted(file))
        ((FILE_BASIC_INFO *)answer)->FileAttributes |= FILE_ATTRIBUTE_ENCRYPTED;
    return is_known;
}
