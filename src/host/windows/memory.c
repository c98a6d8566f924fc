/* Committed pages use no RAM until they are touched, but Windows counts all of them against a limit
 * that every program shares. So a block that would take much of that limit is instead a view of a
 * sparse temporary file, whose untouched parts cost nothing at all. */
#include "host/memory.h"

#include <malloc.h>

#include "host/windows/win32.h"

/* After windows.h. */
#include <winioctl.h>

enum { PAGE = 4096, COMMIT_SHARE = 4 };

/* The view keeps the file alive, and Windows deletes it afterwards, even after a crash. */
static void *map_sparse_file(uint64_t size)
{
    wchar_t folder[MAX_PATH + 1];
    wchar_t path[MAX_PATH];
    DWORD unused = 0;
    if (!GetTempPathW(MAX_PATH + 1, folder) || !GetTempFileNameW(folder, L"i4", 0, path))
        return NULL;
    HANDLE file = CreateFileW(path, GENERIC_READ | GENERIC_WRITE, 0, NULL, CREATE_ALWAYS,
                              FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return NULL;
    HANDLE mapping =
        DeviceIoControl(file, FSCTL_SET_SPARSE, NULL, 0, NULL, 0, &unused, NULL)
            ? CreateFileMappingW(file, NULL, PAGE_READWRITE, (DWORD)(size >> 32), (DWORD)size, NULL)
            : NULL;
    void *pages = mapping ? MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, 0) : NULL;
    if (mapping)
        CloseHandle(mapping);
    CloseHandle(file);
    return pages;
}

void *i4_pages_reserve(uint64_t size)
{
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    const bool is_large =
        GlobalMemoryStatusEx(&status) && size > status.ullAvailPageFile / COMMIT_SHARE;
    void *pages = is_large ? map_sparse_file(size) : NULL;
    return pages ? pages : VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void i4_pages_release(void *pages, uint64_t size)
{
    (void)size;
    if (pages && !VirtualFree(pages, 0, MEM_RELEASE))
        UnmapViewOfFile(pages);
}

bool i4_pages_make_executable(void *pages, size_t size)
{
    DWORD before = 0;
    return VirtualProtect(pages, size, PAGE_EXECUTE_READ, &before) &&
           FlushInstructionCache(GetCurrentProcess(), pages, size);
}

void *i4_aligned_alloc(size_t alignment, size_t size)
{
    return _aligned_malloc(size, alignment);
}

void i4_aligned_free(void *block)
{
    _aligned_free(block);
}

/* Large pages need a privilege that users lack. */
void i4_pages_expect(void *block, size_t size)
{
    (void)block, (void)size;
}

void i4_pages_discard(void *bytes, size_t size)
{
    const size_t skipped = (PAGE - (uintptr_t)bytes % PAGE) % PAGE;
    if (size >= skipped + PAGE)
        VirtualAlloc((char *)bytes + skipped, (size - skipped) / PAGE * PAGE, MEM_RESET,
                     PAGE_READWRITE);
}

/* The heap gives its free pages back by itself. */
void i4_pages_trim(void)
{
}
