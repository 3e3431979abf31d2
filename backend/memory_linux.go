package backend

import "golang.org/x/sys/unix"

func mapZeros(size int) ([]byte, error) {
	return unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
}

func unmap(mapping []byte) { _ = unix.Munmap(mapping) }
