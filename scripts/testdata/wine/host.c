/* Usage: host GEOS_DLL GEOTOUR_DLL, with whole paths and neither on the PATH.
 * Loads GEOS, as QGIS does when it starts, then geotour with the flags that Python's ctypes passes. */
#include <stdio.h>
#include <windows.h>

int main(int count, char **paths) {
    HMODULE library = NULL;
    if (count == 3 && LoadLibraryA(paths[1]))
        library = LoadLibraryExA(paths[2], NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS | LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR);
    if (!library) {
        fprintf(stderr, "Windows error %lu\n", GetLastError());
        return 1;
    }
    const char *(*version)(void) = (const char *(*)(void))GetProcAddress(library, "geotour_version");
    printf("geotour %s\n", version());
    return 0;
}
