! The distances among three airports into a Fortran array, then each one's nearest neighbour.
program matrix
  use, intrinsic :: iso_fortran_env, only: error_unit, real32, real64
  use geotour
  implicit none

  character(4), parameter :: ids(*) = ['EDDF', 'EDDM', 'EDDS']
  real(real64), parameter :: lon(*) = [8.55835d0, 11.7861d0, 9.222d0], lat(*) = [50.026706d0, 48.353802d0, 48.690d0]

  type(geotour_job) :: job
  real(real32) :: km(size(ids), size(ids))
  integer, allocatable :: nearest(:)
  integer :: k

  call job%set_points('stops', lon, lat)
  call job%run('matrix')
  call job%fill(km)

  call job%set_option('nearest', '1')
  call job%run('matrix')
  call job%list_rows()
  call job%get('pairs', 'target_row', nearest)
  call job%free()
  if (job%failed()) then
    write (error_unit, '(a)') job%message
    stop 1
  end if
  print '(4a, f0.1, a)', ids(1), ' to ', ids(2), ': ', km(1, 2), ' km'
  print '(4a)', ('nearest to ', ids(k), ': ', ids(nearest(k)), k=1, size(ids))
end program
