package backend

import "golang.org/x/sys/unix"

func mapZeros(size int) ([]byte, error) {
	mapping, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err == nil {
		_ = unix.Madvise(mapping, unix.MADV_HUGEPAGE) // a hint: small pages are only slower
	}
	return mapping, err
}

func unmap(mapping []byte) { _ = unix.Munmap(mapping) }
