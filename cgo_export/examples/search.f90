! Watches a search, stops it once the plan is good enough, and goes on from that plan.
program search
  use, intrinsic :: iso_fortran_env, only: error_unit, real64
  use geotour
  implicit none

  integer, parameter :: side = 10 ! of a grid, whose shortest tour is side**2 long
  type(geotour_job) :: job
  integer, allocatable :: rows(:)
  real(real64) :: cost
  logical :: ended
  integer :: i, j

  call job%set_points('stops', [((1d0*i, i=1, side), j=1, side)], [((1d0*j, i=1, side), j=1, side)])
  call job%set_flags('--metric plane --seconds 60')
  call job%start('solve')
  do
    call job%wait(0.02d0, ended, cost=cost) ! NaN until there is a plan
    if (ended) exit
    if (cost <= side**2 + 0.5d0) call job%cancel()
  end do
  call show()

  call job%get('stops', 'row', rows)
  call job%set_column('initial', 'row', rows)
  call job%set_option('seconds', '')
  call job%set_flags('--seed 2 --iterations 10')
  call job%run('solve')
  call show()
  call job%free()

contains

  subroutine show()
    integer :: seed, cancelled
    call job%get('summary', 'cost', cost)
    call job%get('summary', 'seed', seed)
    call job%get('summary', 'cancelled', cancelled)
    if (job%failed()) then
      write (error_unit, '(a)') job%message
      stop 1
    end if
    print '(a, i0, a, f0.1, a)', 'seed ', seed, ': ', cost, repeat(', the best so far', cancelled)
  end subroutine
end program
