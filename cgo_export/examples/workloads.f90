! The three calibration workloads, with the wave checked against a plain Fortran loop.
program workloads
  use, intrinsic :: iso_fortran_env, only: error_unit, int64, real32, real64
  use geotour
  implicit none

  integer, parameter :: n = 64, steps = 100
  real(real64), parameter :: spacing = 1, time_step = 0.001d0
  complex(real64) :: phi(n, n), plain(n, n), laplacian(n, n)
  complex(real32) :: single(n, n)
  real(real64) :: energy(n, n), integral, norm
  real(real32) :: rough, rough_norm
  integer(int64) :: sieved, tried
  character(:), allocatable :: message
  integer :: status, step

  call geotour_sieve(100000_int64, sieved, status, message=message)
  call check()
  call geotour_trial(100000_int64, tried, status, '--backend cpu', message)
  call check()
  print '(a, i0, a, i0, a)', 'primes: ', sieved, ' by sieve, ', tried, ' by trial'

  call geotour_trapezoid(2d0, 1000d0, 1000000_int64, integral, status, message=message)
  call check()
  call geotour_trapezoid(2.0, 1000.0, 1000000_int64, rough, status, message=message)
  call check()
  print '(a, f0.5, a, f0.3, a)', 'integral: ', integral, ', and ', rough, ' in single precision'

  call random_number(energy)
  energy = 3*energy - 1.5d0
  energy(1, 2) = 0
  phi = 0
  phi(1, 2) = 1 ! on the edge, where the grid wraps round
  plain = phi
  single = cmplx(phi, kind=real32)
  do step = 1, steps
    laplacian = (cshift(plain, 1, 1) + cshift(plain, -1, 1) + cshift(plain, 1, 2) + cshift(plain, -1, 2) - 4*plain)/spacing**2
    plain = plain - (0, 1)*time_step*(-laplacian + energy*plain)
  end do
  call geotour_schroedinger(phi, energy, spacing, time_step, steps, norm, status, message=message)
  call check()
  call geotour_schroedinger(single, real(energy), real(spacing), real(time_step), steps, rough_norm, status, message=message)
  call check()
  if (.not. (all(abs(phi - plain) < 1d-13) .and. all(abs(single - plain) < 1d-5))) error stop 'the plain loop differs'
  print '(a, f0.4)', 'norm: ', norm

contains

  subroutine check()
    if (status == geotour_ok) return
    write (error_unit, '(a)') message
    stop 1
  end subroutine
end program
