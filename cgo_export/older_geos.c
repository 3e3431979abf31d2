/* go-geos refers to one function of GEOS 3.11, which geotour never calls. With this stand-in, a library built
 * against 3.11 also loads in a QGIS that has 3.10, as on Ubuntu 22.04. It is weak because go-geos has its own
 * when it is built against 3.10. */
#ifdef __ELF__
__attribute__((weak, visibility("hidden"))) void *GEOSConcaveHull_r(void) { return 0; }
#endif
