! How far the tour of savings can be from the optimum, and then the optimum with its proof.
program proof
  use, intrinsic :: iso_fortran_env, only: error_unit, real64
  use geotour
  implicit none

  integer, parameter :: n = 40
  type(geotour_job) :: job
  integer :: k

  call job%set_points('stops', [(real(mod(k*k, 41), real64), k=0, n - 1)], [(real(mod(k*17, 43), real64), k=0, n - 1)])
  call plan('--metric plane --method savings --bound')
  call plan('--metric plane --method exact --seconds 60')
  call job%free()

contains

  subroutine plan(flags)
    character(*), intent(in) :: flags
    real(real64) :: cost, bound, gap
    integer :: optimal

    call job%set_flags(flags)
    call job%run('solve')
    call job%get('summary', 'cost', cost)
    call job%get('summary', 'lower_bound', bound)
    call job%get('summary', 'gap', gap)
    call job%get('summary', 'optimal', optimal)
    if (job%failed()) then
      write (error_unit, '(a)') job%message
      stop 1
    end if
    print '(2(a, f0.1), a, f4.1, 2a)', 'cost ', cost, ', bound ', bound, ', gap ', gap, '%, ', &
      trim(merge('optimal   ', 'not proven', optimal == 1))
  end subroutine
end program
